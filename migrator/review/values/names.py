"""The names and addresses of two clusters, which say nothing of how they are set up."""

import re
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import groupby
from typing import Any

from migrator.catalog.identity import identity
from migrator.regex import Regex
from migrator.review.values.entries import at
from migrator.values import Route, leaves

_NAME = "\0"
_WORD = Regex(r"(?<![\w:])[0-9a-fA-F]{0,4}(?::[0-9a-fA-F]{0,4}){2,7}(?![\w.])|[\w.-]+")  # an IPv6 address is one too
_JOINT = Regex(r"([._-])")
_MOST_PIECES = 20
_SEPARATOR = Regex(r"[,;\s]+")


def is_identity(variable: str, route: Route = ()) -> bool:
    path, data = ".".join(map(str, (variable, *route))), identity()
    patterns = (*data.of_hosts, *data.of_cluster, *data.others)
    return any(fnmatchcase(path, pattern) or fnmatchcase(path, f"{pattern}.*") for pattern in patterns)


class Names:
    def __init__(self, hosts: Iterable[str], values_of: Callable[[str], Iterable[Any]]) -> None:
        """`values_of` gives what a variable comes to on the hosts of either cluster."""

        def texts(paths: Sequence[str]) -> set[str]:
            routes = [path.split(".") for path in paths]
            found = [at(value, keys) for name, *keys in routes for value in values_of(name)]
            return {leaf for leaf in leaves(found) if isinstance(leaf, str) and leaf}

        self._words = {*hosts, *texts(identity().of_hosts)}
        longest_first = sorted(texts(identity().of_cluster), key=len, reverse=True)
        self._parts = re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?![^\W_])")

    def is_one(self, key: Any) -> bool:
        return isinstance(key, str) and self.without(key) == _NAME

    def without(self, value: Any) -> Any:
        """The value with one mark for every name. Three hosts in a row count as one, since clusters differ in size."""
        if isinstance(value, dict):
            return {key: self.without(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return _without_repeats(map(self.without, value))
        if not isinstance(value, str):
            return value
        text = self._parts.sub(_NAME, _WORD.sub(self._word, value))
        return " ".join(_without_repeats(_SEPARATOR.split(text))) if _NAME in text else value

    def _word(self, match: re.Match[str]) -> str:
        """Also the names between the dots and dashes of a word, as in `node1-data.example.org`."""
        if match[0] in self._words:
            return _NAME
        pieces, kept, start = _JOINT.split(match[0]), [], 0
        while start < len(pieces):
            ends = range(min(len(pieces), start + _MOST_PIECES), start, -1)
            end = next((end for end in ends if "".join(pieces[start:end]) in self._words), None)
            kept.append(_NAME if end else pieces[start])
            start = end or start + 1
        return "".join(kept)


def _without_repeats(items: Iterable[Any]) -> list[Any]:
    kept: list[Any] = []
    for _, equal in groupby(items, repr):
        run = list(equal)
        kept += run[:1] if any(isinstance(leaf, str) and _NAME in leaf for leaf in leaves(run[0])) else run
    return kept
