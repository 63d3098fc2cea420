"""The commands in a script that pass files with -e, read as text. Nothing is run.

Shell, make, CI and Python each write a command their own way, so no grammar is followed: lines that belong together
are joined and split into words. A variable of any of them becomes `«NAME»`.
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

VARIABLE = re.compile(r"«([^«»]*)»")
_QUOTED_OR_COMMENT = re.compile(r"""(?P<quoted>"[^"]*"|'[^']*')|(?<!\S)(?:@?#|//\s).*""")
# Its output is most often a folder, as of $(dirname "$0"). One with an @ in it may be our command.
_SUBSTITUTION = re.compile(r"\$\((?:pwd|[^()@\s]+\s[^()@\n]*)\)|`[^`@\n]*`")
_REFERENCE = re.compile(
    r"\$?\{\{\s*(?:[\w-]*\.){0,4}(?P<templated>[\w-]+)(?![\w-])[^{}]*\}\}"
    r"|\$\$?\{(?:\w+\.)?(?P<braced>\w+)\b(?::?[-=](?P<default>[^{}]*)|[^{}]*)\}"
    r"|\$\((?P<made>[\w-]+)\)|\$\$?(?P<plain>[A-Za-z_]\w*|[\d*])"
)
_DEFINITION = re.compile(
    r"(?:^|[;)]|\b(?:export|local|readonly|override|def|ENV|ARG|then|else)\s)\s*"
    r"""(?P<name>[A-Za-z_][\w-]*)\s*(?P<sign>[:?+]?=|:\s)\s*(?P<value>"[^"]*"|'[^']*'|[^\s;]+)"""
)
_GOES_ON = re.compile(r"[\\,(\[]\s*$")
# An option on a line of its own, as in folded YAML, or a bare word, as in a list of arguments.
_BELONGS_ABOVE = re.compile(r"""\s*(?:- +)?["']?(?:--?[a-zA-Z]|[^\s:=]+(?<![\\)])\s*$)""")
_WORD = re.compile(r"""&&|\|+|;|(?:«[^«»]*»|[^\s;&|,()\[\]\\=])+""")
_EXTRA_VARS = re.compile(r"-[bvkKCD]*e|--extra(?:-v(?:a(?:rs?)?)?)?|extra[-_]vars:?")
_INVENTORY = {"-i", "--inventory", "--inventory-file", "ANSIBLE_INVENTORY", "ANSIBLE_INVENTORY:", "inventory:"}
_FOLDER = {"cd", "pushd", "working-directory:", "working_dir:", "dir:", "chdir:"}
_STARTS_COMMAND = re.compile(r"(?:.*/)?ansible-playbook")
_SEPARATORS = {"&&", "||", "|", ";"}
# What may stand before a program: a keyword, a key of a CI file, or a step of a Jenkinsfile.
_LEADS_TO_PROGRAM = {*_SEPARATORS, "if", "then", "else", "do", "{", "sudo", "sh", "run:", "script:", "command:", "cmd:"}
_STARTS_TEXT = {"echo", "printf", "print", "usage:", "name:", "description:"}
# Each has an -e or an -i of its own.
_OTHER_PROGRAMS = {
    *("ansible", "ansible-console", "ansible-inventory", "ansible-lint"),
    *("curl", "docker", "grep", "perl", "podman", "rsync", "scp", "sed", "ssh"),
}
_MOST_READINGS, _DEEPEST, _LONGEST = 32, 12, 4000


class Word(NamedTuple):
    text: str
    line: int


class Command(NamedTuple):
    """With the variables that could be followed filled in."""

    files: Sequence[Word]
    inventories: Sequence[str]
    playbooks: Sequence[str]
    folder: str
    """Where the script last went before it."""
    inline: Sequence[Word] = ()
    """The names and values that it gives with -e itself."""


class Script:
    def __init__(self, text: str) -> None:
        self.values: dict[str, list[str]] = {}
        """All that each variable may hold. `«?NAME»` is whatever the caller gives it."""
        lines = (line[:_LONGEST] for line in text.removeprefix("\ufeff").split("\n"))
        self._lines = [self._with_marked_variables(_QUOTED_OR_COMMENT.sub(r"\g<quoted>", line)) for line in lines]
        for line in self._lines:
            for found in _DEFINITION.finditer(line):
                self._define(found["name"], found["value"], is_default=found["sign"] == "?=")

    def _with_marked_variables(self, line: str) -> str:
        def mark(found: re.Match[str]) -> str:
            name = found["templated"] or found["braced"] or found["made"] or found["plain"]
            if found["default"]:
                self._define(name, _REFERENCE.sub(mark, found["default"]), is_default=True)
            return f"«{name}»"

        # Twice, for one inside another.
        line = _SUBSTITUTION.sub("«»", _SUBSTITUTION.sub("«»", line))
        return _REFERENCE.sub(mark, _REFERENCE.sub(mark, line))

    def _define(self, name: str, value: str, is_default: bool) -> None:
        value = re.sub("[\"']", "", value)
        if f"«{name}»" not in value and not re.search(r"\s", value):
            self.values.setdefault(name, []).extend([value, f"«?{name}»"] if is_default else [value])

    def commands(self, inherited: Mapping[str, list[str]]) -> Iterator[Command]:
        """`inherited` has the variables of the files that it loads."""
        values = {**inherited, **self.values}
        statements = list(self._statements())
        # For a command that gets its -i from a variable or the environment.
        elsewhere = list({name for words in statements for name in _inventories(words) if _is_for_ansible(words)})
        folder = ""
        for words in statements:
            folder = next((after.text for word, after in pairwise(words) if word.text in _FOLDER), folder)
            files, inline = _files(words), _inline(words)
            if not (files or inline) or not _is_for_ansible(words):
                continue
            inventories = _inventories(words) or (elsewhere if len(elsewhere) == 1 else [])
            playbooks = _playbooks(words)
            texts = [folder, *inventories, *(file.text for file in files)]
            for reading in dict.fromkeys(islice(_readings("\n".join(texts), values, _DEEPEST), _MOST_READINGS)):
                where, *names = reading.split("\n")
                given = zip(names[len(inventories) :], files, strict=True)
                passed = [Word(name[1:], file.line) for name, file in given if name.startswith("@")]
                yield Command(passed, names[: len(inventories)], playbooks, where, inline)

    def _statements(self) -> Iterator[list[Word]]:
        words: list[Word] = []
        previous = ""
        for number, line in enumerate(self._lines, 1):
            belongs_above = _BELONGS_ABOVE.match(line) and not _STARTS_COMMAND.fullmatch(line.strip())
            if not (_GOES_ON.search(previous) or belongs_above):
                yield words
                words = []
            for text in _split(line):
                has_command = _STARTS_COMMAND.fullmatch(text) and any(_STARTS_COMMAND.fullmatch(w.text) for w in words)
                if has_command or text in _SEPARATORS:
                    yield words
                    words = []
                words.append(Word(text, number))
            previous = line
        yield words


def _split(line: str) -> Iterator[str]:
    for text in _WORD.findall(re.sub("[\"']", "", line).rstrip("} \r")):
        if joined := re.fullmatch(r"(-[bvkKCD]*e)([@«].*)|(-i)(.*[/.].*)", text):
            yield from filter(None, joined.groups())
        elif text != "-":
            yield text


def _is_for_ansible(words: Sequence[Word]) -> bool:
    """Or may be: a program that we do not know may hand its options on, and so may a container."""
    first = next((word.text for word in words if word.text not in _LEADS_TO_PROGRAM), "")
    program = os.path.basename(first.lstrip("@")).lower()
    if program in _STARTS_TEXT:
        return False
    if program in ("docker", "podman") and _playbooks(words):
        return True
    return program not in _OTHER_PROGRAMS or any(_STARTS_COMMAND.fullmatch(word.text) for word in words)


def _of_ansible(words: Sequence[Word]) -> Sequence[Word]:
    start = next((index for index, word in enumerate(words) if _STARTS_COMMAND.fullmatch(word.text)), 0)
    return words[start:]


def _files(words: Sequence[Word]) -> list[Word]:
    return [after for word, after in pairwise(words) if after.text[0] in "@«" and _EXTRA_VARS.fullmatch(word.text)]


def _inline(words: Sequence[Word]) -> list[Word]:
    """As in `-e a=1`, `-e "a=1 b=2"` or `-e '{"a": 1}'`. Quotes are gone, so this reads up to the next option."""
    found, is_inline = [], False
    for word in _of_ansible(words):
        if _EXTRA_VARS.fullmatch(word.text):
            is_inline = True
        elif word.text.startswith(("-", "@")):
            is_inline = False
        elif is_inline:
            found.append(Word(word.text.strip("{:").partition(":")[0], word.line))
    return found


def _inventories(words: Sequence[Word]) -> list[str]:
    options = [after.text for word, after in pairwise(_of_ansible(words)) if word.text in _INVENTORY]
    return options or [after.text for word, after in pairwise(words) if word.text == "ANSIBLE_INVENTORY"]


def _playbooks(words: Sequence[Word]) -> list[str]:
    plain = (after.text for word, after in pairwise(_of_ansible(words)) if word.text not in _INVENTORY)
    return [text for text in plain if text.endswith((".yml", ".yaml")) and "@" not in text]


def _readings(text: str, values: Mapping[str, list[str]], depth: int) -> Iterator[str]:
    """A variable has one value throughout each."""
    name = next((name for name in VARIABLE.findall(text) if name in values), None)
    if name is None or not depth or len(text) > _LONGEST:
        yield text
        return
    for value in dict.fromkeys(values[name]):
        yield from _readings(text.replace(f"«{name}»", value), values, depth - 1)
