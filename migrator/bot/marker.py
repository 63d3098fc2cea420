"""The hidden line that ends our part of a pull request's body.

It is a stored format, described in docs/bot-reference.md: every later release must still read version 1.
"""

import re
from dataclasses import dataclass

VERSION = 1
_LINE = re.compile(r"^<!-- kubespray-migrator v=(\d{1,6})((?: [^\s>]+)*) -->[ \t\r]*$", re.MULTILINE)


@dataclass(frozen=True)
class Marker:
    text: str = ""
    """A digest of the title and body that we wrote. People's ticks and the forge's trimming do not change it."""
    asked: frozenset[str] = frozenset()
    """A digest of each label and reviewer that we have added, so that none is added twice."""
    is_closed_by_us: bool = False
    version: int = VERSION

    def __str__(self) -> str:
        fields = {"text": self.text, "asked": ",".join(sorted(self.asked)), "closed": "bot" * self.is_closed_by_us}
        words = "".join(f" {name}={value}" for name, value in fields.items() if value)
        return f"<!-- kubespray-migrator v={self.version}{words} -->"


def split_body(body: str) -> tuple[str, Marker, str]:
    """What stands before the marker, the marker, and what others have written after it."""
    if not (found := _LINE.search(body)):
        return body, Marker(), ""
    fields = {name: value for name, _, value in (word.partition("=") for word in found[2].split())}
    asked = frozenset(filter(None, fields.get("asked", "").split(",")))
    marker = Marker(fields.get("text", ""), asked, fields.get("closed") == "bot", int(found[1]))
    return body[: found.start()], marker, body[found.end() :].strip()


def join_body(ours: str, marker: Marker, theirs: str = "") -> str:
    return "\n\n".join(filter(None, (ours.rstrip(), str(marker), theirs)))
