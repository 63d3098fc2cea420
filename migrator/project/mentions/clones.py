"""The git commands of a script that choose Kubespray's version, told from those for other repositories."""

import re
from collections.abc import Iterator, Sequence

from migrator.catalog.release import split_release
from migrator.project.mentions.forms import CLONE, VERSION, Use, is_upstream, may_be_kubespray
from migrator.project.mentions.traced import Traced

_COMMAND = re.compile(
    r"(?<![\w./])(?<!\w-)(?:(?P<move>cd|pushd|popd|WORKDIR)"
    r"|(?:(?:/usr/bin/)?git|gh repo|\$[({]?GIT[)}]?)"
    r"""(?:\s+-C\s+(?P<folder>"[^"]*"|[^"\s]\S*)|\s+-c\s+\S+|\s+--[\w-]+)*"""
    r"\s+(?P<verb>clone|submodule add|remote add origin|checkout|switch|reset|fetch|pull))(?!\S)(?P<arguments>[^;&|>]*)"
)
_MAKE_TARGET = re.compile(r"(\S+):(?!=)")
_WORD = re.compile(r"""[^\s"'`,\[\]]+""")
_REMOTE = re.compile(r".*(?:://|@.*:|\.git$)|\$.*kubespray|kubernetes-sigs/kubespray$", re.IGNORECASE)
_BRANCH = re.compile(rf"""\s(?:--branch[=\s]|--revision[=\s]|-q?b)\s*["']?(?:refs/tags/)?{VERSION}""")
_REVISION = re.compile(rf"""(?<!\s-[bBcC])\s["']?(?:refs/)?(?:tags/|heads/|origin/)?{VERSION}""")
_FOLDER = re.compile(r"kubespray(?:[-_]?(?:dir|folder|home|path|root|src))?", re.IGNORECASE)
# For a folder that is named for Kubespray, and was not cloned in this file.
_UPSTREAM = "kubernetes-sigs/kubespray"
# A `cd` or a clone says nothing about a command further down, which may be another function's or job's.
_REACH = 8


def uses_in_commands(lines: Sequence[Sequence[Traced]]) -> list[Use]:
    """Each line comes in all its readings."""
    script = _Script()
    uses = [use for number, readings in enumerate(lines) for line in readings for use in script.follow(line, number)]
    # As in `git checkout master && git pull && git checkout v2.27.0`.
    passed_over = ("HEAD", "master", "main") if any(map(_names_release, uses)) else ("HEAD",)
    return [use for use in uses if use.version.text not in passed_over]


def _names_release(use: Use) -> bool:
    return bool(split_release(use.version.text))


class _Script:
    """Repositories go by their address. That of one which is not Kubespray is empty."""

    def __init__(self) -> None:
        self._cloned: dict[str, str] = {}
        """By the name of the folder."""
        self._current, self._current_since = "", 0
        self._make_target = ""

    def follow(self, line: Traced, number: int) -> Iterator[Use]:
        if target := _MAKE_TARGET.match(line.text):
            self._make_target = target[1]
        for command in _COMMAND.finditer(line.text):
            span = command.span("arguments")
            if command["move"]:
                self._current, self._current_since = self._repository_in(command["arguments"]), number
            elif command["verb"] in ("clone", "submodule add", "remote add origin"):
                self._current, self._current_since = self._clone(command["arguments"]), number
                yield from _uses(self._current, line, _BRANCH.finditer(line.text, *span))
            else:
                address = self._current if number - self._current_since < _REACH else ""
                address = self._repository_in(command["folder"]) if command["folder"] else address
                uses = _uses(address, line, _REVISION.finditer(line.text, *span))
                yield from filter(_names_release, uses) if command["verb"] in ("fetch", "pull") else uses

    def _clone(self, arguments: str) -> str:
        """The folder to clone into may be called kubespray, whatever is cloned."""
        words: list[str] = _WORD.findall(arguments)
        remote = next((word for word in words if _REMOTE.match(word)), None)
        if not remote:
            self._cloned.update(dict.fromkeys(map(_folder_name, words), ""))
            return ""
        address = remote.rstrip(")")
        if not (may_be_kubespray(address) or re.fullmatch(r"\$[({]?kubespray\w*\}?", address, re.IGNORECASE)):
            address = ""
        folders = [remote.removesuffix(".git"), *words[words.index(remote) + 1 :], "$_"]
        folders += [self._make_target] if "$@" in words else []
        self._cloned.update(dict.fromkeys(map(_folder_name, folders), address))
        return address

    def _repository_in(self, path: str) -> str:
        name = _folder_name(path)
        return self._cloned.get(name, _UPSTREAM if _FOLDER.fullmatch(name) else "") if name else ""


def _folder_name(path: str) -> str:
    """The last part, the same with or without quotes and a variable's braces."""
    names: list[str] = re.findall(r"[\w.@-]+", path.removesuffix(" 2"))  # of 2>/dev/null
    return names[-1] if names else ""


def _uses(address: str, line: Traced, matches: Iterator[re.Match[str]]) -> Iterator[Use]:
    for match in matches if address else ():
        yield Use(CLONE, line.part(*match.span("version")), is_upstream(address), line=line.text)
