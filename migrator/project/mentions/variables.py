"""Follow the variables of shell scripts, Makefiles, Dockerfiles and CI files. Nothing is run."""

import os
import re
from collections.abc import Sequence
from functools import cache
from itertools import islice, product

from migrator.project.mentions.files import Role, Source
from migrator.project.mentions.traced import Traced, lines, mappings

_NAME = r"[A-Za-z_][\w-]*"
_VALUE = r"""(?P<quote>["']?)(?P<value>(?:\{\{[^{}]*\}\}|(?!\{\{)[^\s"';,])+)(?P=quote)"""
_ASSIGNMENTS = [
    re.compile(rf"(?<![\w$-])(?P<name>{_NAME})={_VALUE}"),  # shell, ARG, --build-arg
    re.compile(rf"^\s*(?:(?:export|override|def)\s+)*\$?(?P<name>{_NAME})\s*(?::{{1,2}}|\?)?=\s*{_VALUE}\s*$"),  # make
    re.compile(rf"^\s*ENV\s+(?P<name>{_NAME})\s+{_VALUE}\s*$"),
    re.compile(rf"\$\{{(?P<name>{_NAME}):?={_VALUE}\}}"),
]
_TERRAFORM = re.compile(
    rf'^variable\s+"(?P<name>{_NAME})"\s*\{{[^{{}}]*?\bdefault\s*=\s*"(?P<value>[^"\n]+)"', re.MULTILINE
)
_REFERENCE = re.compile(
    rf"\$?\{{\{{\s*(?:(?:env|inputs|vars|github\.event\.inputs)?\.)?(?P<templated>{_NAME})\s*"
    r"""(?:(?:\|\||\|\s*d(?:efault)?\s*\(?)\s*["'](?P<fallback>[^"']*)["']\s*\)?\s*)?\}\}"""
    r"|\$\$?\{(?:(?:env|params|var|local)\.)?(?P<braced>\w+)(?::?[-=](?P<default>[^{}]*)|(?P<bare>#v)|:?\?[^{}]*)?\}"
    rf"|\$\((?P<made>{_NAME})\)"
    r"|\$\$?(?P<plain>[A-Za-z_]\w*)"
)
_LOADING = re.compile(r"(?:\b(?:source|include|env[-_]file|local:)|(?<!\S)\.\s)(.*)")
# GitLab's variables and GitHub's inputs keep their value one level down.
_VALUE_KEYS = ("value", "default")
_MOST_READINGS, _DEEPEST, _LONGEST_VALUE, _MOST_REFERENCES = 32, 8, 300, 50


def is_named_for_kubespray(name: str) -> bool:
    return "kubespray" in name.lower()


class Variables:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = [source for source in sources if source.role in (Role.AUTOMATION, Role.VARIABLES)]
        self.defined_in = cache(_definitions)
        self._loaded_by = cache(self._find_loaded)
        self._values: dict[tuple[Source, str], list[Traced]] = {}

    def readings(self, text: Traced, depth: int = 0) -> list[Traced]:
        """What the text may come to, with each value that its variables are given. Unknown ones stay as they are."""
        heads, position = [Traced()], 0
        for match in islice(_REFERENCE.finditer(text.text), _MOST_REFERENCES):
            literal = text.part(position, match.start())
            values = self._choices(text, match, depth) or [text.part(*match.span())]
            heads = [head.then(literal).then(value) for head, value in islice(product(heads, values), _MOST_READINGS)]
            position = match.end()
        return [head.then(text.part(position, len(text.text))) for head in heads]

    def _choices(self, text: Traced, match: re.Match[str], depth: int) -> list[Traced]:
        name = match["templated"] or match["braced"] or match["made"] or match["plain"]
        choices = []
        for value in self._expanded(text.origins[match.start()][0], name, depth):
            skipped = 1 if match["bare"] and value.text.startswith("v") else 0
            choices.append(value.part(skipped, len(value.text)))
        for group in ("default", "fallback"):
            if match[group]:
                choices += self.readings(text.part(*match.span(group)), depth + 1)
        return choices

    def _expanded(self, user: Source, name: str, depth: int) -> list[Traced]:
        if (user, name) not in self._values and depth < _DEEPEST:
            self._values[user, name] = []  # for a variable that refers to itself
            readings = (item for value in self._find_values(user, name) for item in self.readings(value, depth + 1))
            self._values[user, name] = [item for item in readings if len(item.text) <= _LONGEST_VALUE][:_MOST_READINGS]
        return self._values.get((user, name), [])

    def _find_values(self, user: Source, name: str) -> list[Traced]:
        """A name that says Kubespray is one variable everywhere. Any other must be the file's own, or one it loads."""
        own = self.defined_in(user).get(name, [])
        if is_named_for_kubespray(name):
            others = [source for source in self._sources if not _are_twins(source, user)]
        else:
            others = self._loaded_by(user)
        others = [source for source in others if source is not user and name in source.text]
        return [*own, *(value for source in others for value in self.defined_in(source).get(name, ()))]

    def _find_loaded(self, user: Source) -> list[Source]:
        names, beside = _names_loaded_by(user), os.path.join(os.path.dirname(user.path), ".env")
        return [item for item in self._sources if os.path.basename(item.path) in names or item.path == beside]


def _are_twins(source: Source, user: Source) -> bool:
    """Files of one name, as for two clusters, each have their own variables."""
    return os.path.basename(source.path) == os.path.basename(user.path)


def _names_loaded_by(user: Source) -> set[str]:
    return {name for rest in _LOADING.findall(user.text) for name in re.findall(r"[\w.-]+", rest)}


def _definitions(source: Source) -> dict[str, list[Traced]]:
    found: dict[str, dict[Traced, None]] = {}
    for line in lines(source):
        for pattern in _ASSIGNMENTS if "=" in line.text or "ENV" in line.text else ():
            for match in pattern.finditer(line.text):
                found.setdefault(match["name"], {})[line.part(*match.span("value"))] = None
    for match in _TERRAFORM.finditer(source.text):
        found.setdefault(match["name"], {})[Traced.at(source, match.start("value"), match["value"])] = None
    for route, entries in mappings(source).items():
        for key, value in entries.items():
            name = str(route[-1]) if key in _VALUE_KEYS and route else key
            found.setdefault(name, {})[value] = None
    return {name: list(values) for name, values in found.items()}
