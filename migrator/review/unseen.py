"""What cannot be seen on one side or both, and whether it has changed."""

import os
from collections.abc import Iterator
from contextlib import suppress

from migrator.effective.site import Site
from migrator.errors import FileError
from migrator.inventory.gaps import Gap
from migrator.inventory.settings import read_settings
from migrator.inventory.tree import Disk
from migrator.paths import ancestors, is_within, moved
from migrator.review.disks import TRUST
from migrator.review.result import Unchecked
from migrator.review.sides import OlderSide, Side

_IGNORED = "git ignores it, so it was taken as it is now on both sides"
# Those that decide what a host gets.
_SETTINGS = (
    "ANSIBLE_CONFIG",
    "ANSIBLE_HASH_BEHAVIOUR",
    "ANSIBLE_INVENTORY",
    "ANSIBLE_INVENTORY_IGNORE",
    "ANSIBLE_INVENTORY_IGNORE_REGEX",
    "ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS",
    "ANSIBLE_VARS_ENABLED",
)


class Twins:
    """An inventory at the revision and in the work tree."""

    def __init__(self, older: OlderSide, before: Site, newer: Side, after: Site) -> None:
        self._older, self._newer = older, newer
        self.before, self.after = before, after
        self._old_home = older.in_work_tree(_home(before))
        self._new_home = _home(after)

    def _now(self, path: str) -> str:
        """The work tree's name for a file of the revision, in a folder that may have been renamed."""
        return moved(self._older.in_work_tree(path), self._old_home, self._new_home)

    def _then(self, path: str) -> str:
        return self._older.own(moved(path, self._new_home, self._old_home))

    def hide_alike(self) -> None:
        """The values of a file that only one side shows would seem to come or go, and may be secret."""
        unreadable = self._older.replica.unreadable
        for_older = {self._older.own(path): gap for path, gap in unreadable.items()}
        for_older |= {self._then(path): gap for path, gap in _unread(self.after).items()}
        for_newer = {self._now(path): gap for path, gap in _unread(self.before).items()} | unreadable
        self.before = _without(self._older, self.before, for_older)
        self.after = _without(self._newer, self.after, for_newer)

    def unchecked(self) -> list[Unchecked]:
        older, after = self._older, self.after
        reasons = {self._now(path): older.worded(why) for path, why in _unchecked(self.before).items()}
        for path in list(reasons):  # to the replica, a submodule that was not fetched is just not checked out
            real = os.path.realpath(path)
            if gap := next(filter(None, map(older.replica.unreadable.get, ancestors(real))), None):
                del reasons[path]
                reasons[real] = gap.reason
        reasons |= _unchecked(after)
        found = [Unchecked(_name(after, path), why, self._has_changed(path)) for path, why in reasons.items()]
        ignored = (path for path in self.before.cluster.paths() if older.disk.is_ignored(path) and os.path.isfile(path))
        return found + [
            Unchecked(_name(after, path), _IGNORED, None) for path in sorted(ignored) if path not in reasons
        ]

    def _has_changed(self, path: str) -> bool | None:
        older, earlier = self._older, self._then(path)
        if not os.path.isabs(path):
            return None
        if not (self._newer.disk.allows(path) and older.disk.allows(earlier)):
            return True if self._link(path) != self._link(earlier) else None
        real = os.path.realpath(path)
        if not is_within(real, self._newer.root) or older.disk.is_ignored(real):
            return None
        is_staged = not older.replica.changed.isdisjoint(ancestors(real))
        if not older.replica.unreadable.keys().isdisjoint(ancestors(real)):
            return True if is_staged or real in older.replica.unreadable else None
        old, new = _contents(older.disk, earlier), _contents(self._newer.disk, path)
        if old or new:
            return old != new
        return is_staged or self._link(path) != self._link(earlier)

    def _link(self, path: str) -> str | None:
        return self._older.in_work_tree(os.path.realpath(path)) if os.path.islink(path) else None


def _home(site: Site) -> str:
    path = site.target.path
    return path if os.path.isdir(path) else os.path.dirname(path)


def _name(site: Site, path: str) -> str:
    return site.target.relative(path) if os.path.isabs(path) else path


def _unchecked(site: Site) -> dict[str, str]:
    """A saved list speaks for a dynamic inventory only as that was when the list was saved."""
    dynamic = dict.fromkeys(site.cluster.hosts.dynamic, "is never run, and a saved list stood in for it")
    return dynamic | site.cluster.unchecked()


def _unread(site: Site) -> dict[str, Gap]:
    cluster = site.cluster
    paths = {layer.path for layer in (*cluster.shared_layers, *cluster.own.protected) if layer.is_unread}
    reasons = cluster.unchecked()
    found = {}
    for path in (*paths, *cluster.hosts.encrypted):
        cause, _, remedy = reasons.get(path, "unreadable: look at it by hand").partition(": ")
        found[path] = Gap(cause, remedy)
    return found


def _without(side: Side, site: Site, gaps: dict[str, Gap]) -> Site:
    """Read again, if it shows any of these files or folders."""
    if not gaps:
        return site
    gaps = {os.path.realpath(path): gap for path, gap in gaps.items()}
    tree, unread = site.cluster.tree, _unread(site)
    shown = (path for path in site.cluster.paths() if path not in unread and tree.text(path) is not None)
    withheld = {path: gaps[place] for path in shown for place in ancestors(path) if place in gaps}
    if not withheld:
        return site
    side.disk.withhold(withheld)
    with side.entered():
        return Site.read(site.target, site.release, tree, site.cluster.reader)


def _contents(disk: Disk, path: str) -> dict[str, str]:
    """Of a file, or of those in a folder."""
    if not os.path.isdir(path):
        return {"": text} if (text := disk.text_or_empty(os.path.realpath(path))) else {}
    files = (os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names)
    return {os.path.relpath(file, path): disk.text_or_empty(file) for file in files if "__pycache__" not in file}


def unchecked_alone(side: Side, site: Site, has_changed: bool | None) -> list[Unchecked]:
    """Of an inventory that has no earlier or later self."""
    return [Unchecked(_name(site, path), side.worded(why), has_changed) for path, why in _unchecked(site).items()]


def settings_left_out(side: Side, site: Site) -> Iterator[Unchecked]:
    """What Ansible would take from this machine. Only the names are said."""
    if side.is_trusted:
        return
    reason = f"comes from outside the repository, and was left out: {TRUST}"
    yield from (Unchecked(name, reason, None) for name in _SETTINGS if os.environ.get(name))
    for name in () if site.target.sources.settings.path else ("~/.ansible.cfg", "/etc/ansible/ansible.cfg"):
        with suppress(FileError):
            settings = read_settings(Disk(), os.path.expanduser(name), None)
            if settings.merge_hashes or settings.other_vars_plugins or settings.forces_valid_group_names:
                yield Unchecked(name, reason, None)
