"""The names of our branches. They are a stored format: every later release must recognise them (docs/bot.md)."""

import hashlib
import re
from dataclasses import dataclass
from typing import NamedTuple

from migrator.catalog.release import Release
from migrator.encoding import encode

NAMESPACE = "kubespray-migrator"
TUNE, UPGRADE = "tune", "upgrade"
_SLUG_WIDTH = 48


def digest(text: str, length: int) -> str:
    return hashlib.sha256(encode(text)).hexdigest()[:length]


def slug(name: str) -> str:
    """Readable, and by its digest different for `a/b` and `a-b`."""
    words = re.sub(r"[^a-z0-9]+", "-", name.lower())[-_SLUG_WIDTH:].strip("-")
    return f"{words or 'root'}-{digest(name, 6)}"


class Work(NamedTuple):
    """What a branch's name says."""

    kind: str
    release: str | None
    """As text, since a later kubespray-migrator may have named one that we do not know."""
    slug: str


@dataclass(frozen=True)
class Branches:
    """For one base branch, so that runs on different bases leave each other alone."""

    base: str | None
    """None for the default branch."""

    @property
    def prefix(self) -> str:
        return f"{NAMESPACE}/onto-{slug(self.base)}/" if self.base else f"{NAMESPACE}/"

    def name(self, inventory: str, release: Release | None) -> str:
        return f"{self.prefix}{f'{UPGRADE}-{release}' if release else TUNE}/{slug(inventory)}"

    def parse(self, branch: str) -> Work | None:
        """None for a branch that is not ours, or is for another base."""
        pattern = rf"{re.escape(self.prefix)}(?:{TUNE}|{UPGRADE}-(\d+\.\d+))/([a-z0-9-]+-[0-9a-f]{{6}})"
        match = re.fullmatch(pattern, branch)
        return Work(UPGRADE if match[1] else TUNE, match[1], match[2]) if match else None
