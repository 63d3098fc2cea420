"""Which inventory at the revision is which of the work tree."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from migrator.effective.site import Site
from migrator.errors import MigratorError
from migrator.paths import folder_of
from migrator.project.selection import Selection
from migrator.project.targets import Candidate, Project
from migrator.review.sides import OlderSide, located
from migrator.review.values.membership import real_hosts

_LEAST_SHARED = 0.5


def earlier_candidates(side: OlderSide, selection: Selection) -> list[Candidate]:
    """What the same command line would have found at the revision."""
    asked = selection.paths or (() if selection.inventories else (os.curdir,))
    paths = [path for path in (side.own(located(path)) for path in asked) if _was_there(side, path)]
    given = [side.own(located(path)) for path in selection.inventories]
    with side.entered():
        sources = tuple(filter(None, (path if os.path.exists(path) else _former_name(side, path) for path in given)))
        if not sources:
            return [item for path in paths for item in side.project.candidates_at(located(path), bool(selection.paths))]
        earlier = side.project.selection._replace(paths=tuple(paths), inventories=sources)
        return Project(earlier, side.disk, side.project.reader).candidates


def _was_there(side: OlderSide, path: str) -> bool:
    """A folder that git ignores is only linked in."""
    return os.path.exists(path) and not (os.path.isdir(path) and side.disk.is_ignored(os.path.realpath(path)))


def _former_name(side: OlderSide, source: str) -> str | None:
    """The only hosts file beside it that is gone now."""
    folder = os.path.dirname(source)
    found = side.project.finder.in_folder(folder, is_named=True) if os.path.isdir(folder) else []
    gone = {path for item in found for path in item.sources if not os.path.lexists(side.in_work_tree(path))}
    return gone.pop() if len(gone) == 1 else None


def is_gone(side: OlderSide, candidate: Candidate) -> bool:
    return not all(os.path.lexists(side.in_work_tree(path)) for path in candidate.found.sources)


def gone_anywhere(side: OlderSide) -> Iterator[Candidate]:
    """An inventory may have come from a folder that was not asked for."""
    with suppress(MigratorError), side.entered():  # what was not asked for does not fail the run
        found = list(side.project.candidates_at(side.root))
        yield from (candidate for candidate in found if is_gone(side, candidate))


def renamed(side: OlderSide, new: Sequence[Site], old: Sequence[Site]) -> dict[Site, Site]:
    """For each new inventory, the old one that was in its folder or had most of its hosts."""
    merits = []
    for after in new:
        for before in old:
            is_same_folder = side.in_work_tree(folder_of(before.target.path)) == folder_of(after.target.path)
            ours, theirs = (real_hosts(site.cluster) for site in (before, after))
            share = len(ours & theirs) / max(len(ours), len(theirs), 1)
            if is_same_folder or share >= _LEAST_SHARED:
                merits.append(((is_same_folder, share, _same_files(before, after)), before, after))
    found: dict[Site, Site] = {}
    for _, before, after in sorted(merits, key=lambda item: item[0], reverse=True):
        if after not in found and before not in found.values():
            found[after] = before
    return found


def _same_files(before: Site, after: Site) -> int:
    """Clusters often have the same names for their hosts."""
    old, new = ({site.cluster.tree.text(path) for path in site.cluster.paths()} for site in (before, after))
    return len(old & new)
