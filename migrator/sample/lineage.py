"""Each file of the sample through the tags, under whatever names it had."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import yaml

from migrator.sample.clone import Clone, Sample, Tag
from migrator.sample.entries import Entry, has_words, parse

_VARS_FOLDERS = ("group_vars/", "host_vars/")


@dataclass(eq=False)
class Lineage:
    paths: dict[Tag, str] = field(default_factory=dict)
    texts: dict[Tag, str] = field(default_factory=dict)
    drafts: list[str] = field(default_factory=list)
    """Its texts between the tags, as far as the route has come."""

    @property
    def path(self) -> str:
        """The last that it had."""
        return self.paths[max(self.paths)]

    @property
    def holds_variables(self) -> bool:
        return self.path.startswith(_VARS_FOLDERS)

    @cached_property
    def stems(self) -> set[str]:
        return {stem(path) for path in self.paths.values()}

    @cached_property
    def comment_lines(self) -> set[str]:
        return {line for text in set(self.texts.values()) for line in lines_of(text) if line.startswith("#")}

    def is_gone_at(self, tag: Tag) -> bool:
        return tag not in self.paths and min(self.paths) < tag

    def entries(self, tag: Tag) -> tuple[Entry, ...]:
        return _entries(self.texts.get(tag, ""))

    def drafts_with(self, lines: set[str]) -> Iterator[Entry]:
        """The entries of just enough drafts to account for those of the lines that any draft has."""
        for text in self.drafts if lines else ():
            if shared := lines & lines_of(text):
                lines = lines - shared
                yield from _entries(text)


def _entries(text: str) -> tuple[Entry, ...]:
    try:
        return parse(text)
    except yaml.YAMLError:  # nobody can have used that version as it was
        return ()


def stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0].replace("-", "_")


@lru_cache(maxsize=2048)
def lines_of(text: str) -> frozenset[str]:
    return frozenset(filter(has_words, map(str.strip, text.splitlines())))


def lineages(clone: Clone) -> list[Lineage]:
    by_path: dict[str, Lineage] = {}
    previous: Sample = {}
    for tag in clone.tags:
        sample = clone.sample(tag)
        vanished = {path: text for path, text in previous.items() if path not in sample}
        for path, text in sample.items():
            if path not in by_path and (origin := _renamed_from(path, text, vanished)):
                by_path[path] = by_path[origin]
                del vanished[origin]
            lineage = by_path.setdefault(path, Lineage())
            lineage.paths[tag], lineage.texts[tag] = path, text
        previous = sample
    return list(dict.fromkeys(by_path.values()))


def _renamed_from(path: str, text: str, vanished: Sample) -> str | None:
    """A file of the same name, or else one that has over half of its lines in common with it."""

    def likeness(other: str) -> float:
        old, new = lines_of(vanished[other]), lines_of(text)
        return (stem(other) == stem(path)) + len(old & new) / max(len(old), len(new), 1)

    return max((other for other in vanished if likeness(other) > 0.5), key=likeness, default=None)
