"""The step that follows a release's own: copies of the sample get that release's comments."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from migrator.catalog import history
from migrator.catalog.release import Release
from migrator.catalog.rules import INFO, WARNING
from migrator.effective.comparison import differences
from migrator.effective.estate import Estate
from migrator.errors import FileError
from migrator.inventory.layer import Definition, Layer
from migrator.plan.draft import Draft
from migrator.plan.findings import Finding, all_quoted
from migrator.plan.model import Kind, Step, Story
from migrator.plan.proof import comments_in
from migrator.sample.clone import SAMPLE, UPSTREAM, Tag, open_clone
from migrator.sample.copies import Copy, copies, is_linked_to, is_named_by_user, may_be_read, other_copies
from migrator.sample.entries import Entry, parse
from migrator.sample.layout import merged_text
from migrator.sample.lineage import lineages
from migrator.sample.merging import Merge
from migrator.sample.past import Past, inner_comments
from migrator.syntax.document import BOM, line_break, load
from migrator.values import same

REFRESH, DELETION = "sample-comments", "sample-file-deleted"
CONFLICT, NOT_REFRESHED, NEW_FILES = "sample-conflict", "sample-not-refreshed", "new-sample-files"


class Refresher:
    """Follows one estate along its route, and says each thing once."""

    def __init__(self, folder: str, estate: Estate, releases: list[Release]) -> None:
        """`releases` begins with the one that the estate is on. A tag that is missing stops the run here."""
        self._clone = open_clone(folder)
        target = estate.targets[0]
        self._tags = {release: self._clone.tag_of(release, target.patch_of(release)) for release in releases}
        self._lineages = lineages(self._clone)
        self._first = self._old = self._new = self._tags[releases[0]] or max(self._clone.tags, default=(0, 0))
        self._drafts_read_to: Tag | None = None
        self._said: set[object] = set()

    def step(self, estate: Estate, release: Release) -> Step:
        draft = Draft(estate)
        if tag := self._tags[release]:
            self._old, self._new = self._new, tag
            self._read_drafts()
            self._refresh(draft, release)
        else:
            message = f"The clone has no tag of Kubespray {release} yet, so nothing was refreshed from its sample."
            action = "Fetch the tag once it exists, and run this again."
            draft.findings.append(Finding(NOT_REFRESHED, INFO, message, action))
        story = Story(
            Kind.SAMPLE,
            title=f"Refresh the sample's comments for {release}",
            note=f"Comments copied from Kubespray's sample follow that of {release}.",
            deadline="merging the refreshed comments",
            values=list,
            reasons=["No value that is read changes."],
        )
        return draft.finish(story)

    def new_files(self, estate: Estate) -> Iterator[Finding]:
        """One note for the whole route, once it has been walked."""
        copied = {origin for copy in copies(estate, self._lineages, self._clone.folder) for origin in copy.origins}
        homes = [home for target in estate.targets for home in target.sources.folders()]
        new = (item for item in self._lineages if self._new in item.paths and self._first not in item.paths)
        paths = [item.paths[self._new] for item in new if item not in copied]
        if paths := [path for path in paths if all(estate.tree.text(f"{home}/{path}") is None for home in homes)]:
            message = f"Kubespray's sample has new files, which were not added: {all_quoted(sorted(paths))}."
            action = "Copy one only if you want what it sets."
            yield Finding(NEW_FILES, INFO, message, action, source=self._link(self._new))

    def _read_drafts(self) -> None:
        drafts = self._clone.drafts(self._drafts_read_to, self._new)
        self._drafts_read_to = self._new
        for lineage in self._lineages:
            lineage.drafts += [text for path in sorted(set(lineage.paths.values())) for text in drafts.get(path, ())]

    def _link(self, tag: Tag, path: str = "") -> str:
        return f"{UPSTREAM}/tree/{self._clone.name_of(tag)}/{SAMPLE}/{path}".rstrip("/")

    def _refresh(self, draft: Draft, release: Release) -> None:
        texts: dict[str, str | None] = {}
        deletions: dict[str, list[Definition]] = {}
        stock: set[str] = set()
        for copy in copies(draft.estate, self._lineages, self._clone.folder):
            past = Past(parse(_with_line_feeds(copy.layer.text or "")), copy.origins, self._old, self._new)
            if past.is_ahead:
                continue
            if all(origin.is_gone_at(self._new) for origin in copy.origins):
                if self._can_go(draft, copy, past, release):
                    deletions[copy.layer.path] = [Definition(copy.layer, name) for name in copy.layer.values]
            elif (text := self._merged(draft, copy, past, release)) != copy.layer.text:
                texts[copy.layer.path] = text
            stock |= _comments_of(past.earlier)
        for lineage in self._lineages:
            if not lineage.holds_variables and lineage.is_gone_at(self._new):
                paths = other_copies(draft.estate, lineage, self._clone.folder)
                deletions |= {path: [] for path in paths if not may_be_read(draft.estate, path)}
                stock.update(comment for text in set(lineage.texts.values()) for comment in comments_in(text))
        name = self._clone.name_of(self._new)
        message = f"Comments and commented-out defaults follow the sample of {name}."
        with draft.change(Finding(REFRESH, INFO, message, source=self._link(self._new))):
            draft.change_comments(texts, stock)
        for path, unread in deletions.items():
            self._delete(draft, path, unread, stock)

    def _delete(self, draft: Draft, path: str, unread: list[Definition], stock: set[str]) -> None:
        """Unless that would let Ansible read another file of the same name, or break a link."""
        estate, names = draft.estate, {item.name for item in unread}
        changed = {item.name for item in differences(estate, estate.reread(estate.tree.with_texts({path: None})))}
        if is_linked_to(estate, path) or changed - names:
            return
        name = all_quoted([draft.estate.targets[0].relative(path)])
        message = f"Delete {name}: the sample no longer has it, and nothing in it is read."
        with draft.change(Finding(DELETION, INFO, message, source=self._link(self._new)), fragile=names):
            draft.remove(unread)
            draft.change_comments({path: None}, stock)

    def _is_read(self, estate: Estate, name: str, release: Release) -> bool:
        if name.startswith("ansible_") or history.is_read(name, release) or history.next_reader(name, release):
            return True
        return is_named_by_user(estate, name) or self._clone.has_word(self._new, name)

    def _can_go(self, draft: Draft, copy: Copy, past: Past, release: Release) -> bool:
        if copy.obstacle:
            reason = copy.obstacle
        elif any(self._is_read(draft.estate, str(name), release) for name in copy.layer.values):
            reason = "it sets variables that may still be read"
        elif not all(past.is_stock(entry) for entry in past.ours if entry.is_set):
            reason = "it has values of your own"
        elif not past.is_all_stock():
            reason = "it has comments of your own"
        else:
            return True
        if past.keeps_comments and any(self._old in origin.paths for origin in copy.origins):
            message = f"Kubespray's sample no longer has this file. It was left as it is, because {reason}."
            self._say(draft, copy, Finding(NOT_REFRESHED, INFO, message, "Delete what you no longer need of it."))
        return False

    def _merged(self, draft: Draft, copy: Copy, past: Past, release: Release) -> str:
        old = copy.layer.text or ""
        merge = Merge(past, partial(history.is_retired, release=release))
        new = _saved_like(old, merged_text(_with_line_feeds(old), merge))
        path = next((origin.paths[self._new] for origin in copy.origins if self._new in origin.paths), "")
        source = self._link(self._new, path)
        reason = copy.obstacle
        if new != old and not reason and not _has_values_of(copy.layer, new):
            reason = "in this layout a comment would become part of a value"
        if reason and new != old:
            message = f"This file has comments of an older sample. They were left, because {reason}."
            self._say(draft, copy, Finding(NOT_REFRESHED, INFO, message, "Refresh them by hand.", source=source))
        if reason:
            return old
        for entry in merge.conflicts:
            subject = f"The comments on `{entry.name}`" if entry.name.isidentifier() else "These comments"
            message = f"{subject} were changed both here and in Kubespray's sample, so they were left."
            finding = Finding(CONFLICT, WARNING, message, "Compare them with the new sample.", source=source)
            self._say(draft, copy, finding, entry)
        return new

    def _say(self, draft: Draft, copy: Copy, finding: Finding, entry: Entry | None = None) -> None:
        # A later release may rename the file's group, which turns dashes into underscores.
        key = (finding.rule, copy.layer.path.replace("-", "_"), entry and (entry.name or entry.words))
        if key not in self._said:
            self._said.add(key)
            text = None if copy.layer.protection else copy.layer.text
            draft.findings.append(replace(finding, file=copy.layer.path, line=entry.line if entry else 1, text=text))


def _has_values_of(layer: Layer, text: str) -> bool:
    try:
        return same(load(layer.path, text) or {}, layer.values)
    except FileError:
        return False


def _comments_of(entries: list[Entry]) -> set[str]:
    return {comment for entry in entries for comment in (*map(str.strip, entry.comment_lines), *inner_comments(entry))}


def _with_line_feeds(text: str) -> str:
    return text.removeprefix(BOM).replace("\r", "\n") if line_break(text) == "\r" else text.removeprefix(BOM)


def _saved_like(old: str, new: str) -> str:
    bom = BOM if old.startswith(BOM) else ""
    return bom + (new.replace("\n", "\r") if line_break(old) == "\r" else new)
