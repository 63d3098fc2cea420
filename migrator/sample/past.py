"""What the samples say about one of the user's files: which lines are theirs, and which version it was copied from."""

from collections.abc import Sequence
from functools import cached_property

import yaml

from migrator.sample.clone import Tag
from migrator.sample.entries import Entry, Lines, comment_lines
from migrator.sample.lineage import Lineage
from migrator.syntax import outline


class Past:
    def __init__(self, ours: Sequence[Entry], origins: Sequence[Lineage], old: Tag, new: Tag) -> None:
        """A file may have been put together from several of the sample's."""
        self.ours, self._origins, self._old, self._new = ours, origins, old, new
        tags = sorted({old, new, *(tag for origin in origins for tag in origin.paths)})
        self._versions = {tag: [entry for origin in origins for entry in origin.entries(tag)] for tag in tags}
        self._our_lines = comment_lines(ours)
        self.our_names = {entry.name for entry in ours if entry.name}
        self.new = self._versions[new]

    @cached_property
    def _copied_at(self) -> Tag:
        """The version that has most of the file's comments. People delete comments, so a lack proves little."""
        lines = {tag: comment_lines(entries) for tag, entries in self._versions.items()}

        def is_plausible(tag: Tag) -> bool:
            """One block that was pasted from a later sample does not make the file a copy of that."""
            added = lines[tag] - lines[self._old]
            return tag <= self._old or len(added & self._our_lines) * 2 > len(added)

        def likeness(tag: Tag) -> tuple[int, bool, bool, int, Tag]:
            shared, lacking = len(lines[tag] & self._our_lines), len(self._lacking(self._versions[tag]))
            return shared, bool(shared) and not lacking, tag == self._old, -lacking, tag

        return max(filter(is_plausible, self._versions), key=likeness)

    def _lacking(self, version: Sequence[Entry]) -> set[str]:
        taken_over = {line for entry in version if entry.name in self.our_names for line in entry.setting}
        return comment_lines(version) - self._our_lines - taken_over

    @property
    def is_ahead(self) -> bool:
        """Whether the file comes from a later sample than the one to go to."""
        return self._copied_at > self._new

    @property
    def base(self) -> list[Entry]:
        return self._versions[self._copied_at]

    @cached_property
    def keeps_comments(self) -> bool:
        """False for a file that was stripped or cut down, whose author wants no new paragraphs."""
        return len(self._lacking(self.base)) * 2 <= len(comment_lines(self.base))

    @cached_property
    def earlier(self) -> list[Entry]:
        """The entries of every sample up to the new one, tagged or not."""
        versions = (entries for tag, entries in self._versions.items() if tag <= self._new)
        tagged = list(dict.fromkeys(entry for entries in versions for entry in entries))
        unknown = {line.strip() for line in self._our_lines - comment_lines(tagged)}
        return tagged + [entry for origin in self._origins for entry in origin.drafts_with(unknown)]

    @cached_property
    def _by_name(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for entry in self.earlier:
            found.setdefault(entry.name, []).append(entry)
        return found

    def versions_of(self, name: str) -> list[Entry]:
        return self._by_name.get(name, []) if name else []

    @cached_property
    def subjects(self) -> dict[str, set[str]]:
        """For each line of prose in some sample, the variables that it has described."""
        found: dict[str, set[str]] = {}
        for entry in self.earlier:
            # The comments inside a variable become lines of their own when an upgrade removes it.
            inner = inner_comments(entry) if entry.name not in self.our_names else ()
            for line in (*entry.words, *inner):
                found.setdefault(line, set()).add(entry.name)
        return found

    def is_stock(self, entry: Entry) -> bool:
        """Whether its setting is written as some sample has it."""
        return any(other.setting == entry.setting for other in self.versions_of(entry.name))

    def is_all_stock(self) -> bool:
        are_stock = (self.is_stock(entry) for entry in self.ours if entry.is_commented_out or inner_comments(entry))
        return all(are_stock) and all(line in self.subjects for entry in self.ours for line in entry.words)


def inner_comments(entry: Entry) -> Lines:
    """Those among and after the lines of a variable that is set."""
    try:
        return tuple(outline.comments("".join(entry.body))) if entry.is_set else ()
    except yaml.YAMLError:
        return ()
