"""Read the required actions in a pull request's body, and what people have ticked off."""

import re
from typing import NamedTuple

from migrator.bot.marker import split_body

_ITEM = re.compile(r"^- \[([ xX])\] (.*?)\r?$", re.MULTILINE)
_RULE = re.compile(r"\(\[?([a-z0-9-]+)(?:\]\((\S+)\))?\)$")
_OLD_NAME = re.compile(r"still has the old name `([^`]+)`")
_LINE_NUMBER = re.compile(r":\d+`")
# Which version to go to follows what we know of the tags, while the thing to do stays the same.
_CHOICE_OF_VERSION = re.compile(r"(?<= For 2\.\d\d, set it to ).*?(?= On `| \(\[?version-pin)")
_PLACE = re.compile(r"^(\*\*[\d.]+\*\* )?`[^`]+`: ")


class Item(NamedTuple):
    text: str
    is_ticked: bool

    @property
    def rule(self) -> str:
        found = _RULE.search(self.text)
        return found[1] if found else ""

    @property
    def source(self) -> str:
        found = _RULE.search(self.text)
        return found[2] or "" if found else ""

    @property
    def old_name(self) -> str:
        found = _OLD_NAME.search(self.text)
        return found[1] if found else ""


def checklist_of(body: str) -> list[Item]:
    """Ours, not one that people have added below the marker."""
    return [Item(text, tick != " ") for tick, text in _ITEM.findall(split_body(body)[0])]


def with_ticks_of(old: str, new: str) -> str:
    """What people have ticked off stays ticked, even if its line in the file has moved."""
    ticked = {_identity(item.text) for item in checklist_of(old) if item.is_ticked}
    # Earlier versions put a finding that has no place of its own on the hosts file.
    ticked |= {_PLACE.sub(r"\1", item) for item in ticked}
    return _ITEM.sub(lambda item: f"- [x] {item[2]}" if _identity(item[2]) in ticked else item[0], new)


def _identity(item: str) -> str:
    return _CHOICE_OF_VERSION.sub("", _LINE_NUMBER.sub("`", item))
