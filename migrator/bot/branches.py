"""The names of our branches. Every later release must recognise them, as docs/bot-reference.md describes."""

import hashlib
import re
from dataclasses import dataclass
from typing import NamedTuple

from migrator.catalog.release import Release
from migrator.encoding import encode

NAMESPACE = "kubespray-migrator"
TUNE, UPGRADE, SET = "tune", "upgrade", "set"
_SLUG_WIDTH = 48
_SLUG = r"[a-z0-9-]+-[0-9a-f]{6}"


def digest(text: str, length: int) -> str:
    return hashlib.sha256(encode(text)).hexdigest()[:length]


def slug(name: str) -> str:
    """Readable, and by its digest different for `a/b` and `a-b`."""
    words = re.sub(r"[^a-z0-9]+", "-", name.lower())[-_SLUG_WIDTH:].strip("-")
    return f"{words or 'root'}-{digest(name, 6)}"


def setting_topic(name: object) -> str:
    return f"{SET}-{slug(str(name))}"


class Work(NamedTuple):
    """What a branch's name says."""

    topic: str
    """The kind of work, and for a setting its name too, so that runs which set other names leave it alone."""
    release: str | None
    """As text, since a later kubespray-migrator may have named one that we do not know."""
    slug: str

    @property
    def kind(self) -> str:
        return self.topic.partition("-")[0]


@dataclass(frozen=True)
class Branches:
    """For one base branch, so that runs on different bases leave each other alone."""

    base: str | None
    """None for the default branch."""

    @property
    def prefix(self) -> str:
        return f"{NAMESPACE}/onto-{slug(self.base)}/" if self.base else f"{NAMESPACE}/"

    def name(self, inventory: str, release: Release | None, topic: str = TUNE) -> str:
        return f"{self.prefix}{f'{UPGRADE}-{release}' if release else topic}/{slug(inventory)}"

    def parse(self, branch: str) -> Work | None:
        """None for a branch that is not ours, or is for another base."""
        pattern = rf"{re.escape(self.prefix)}(?:({TUNE}|{SET}-{_SLUG})|{UPGRADE}-(\d+\.\d+))/({_SLUG})"
        match = re.fullmatch(pattern, branch)
        return Work(match[1] or UPGRADE, match[2], match[3]) if match else None
