"""The submodules that may be Kubespray, as .gitmodules declares them."""

import os
import shlex

from msgspec import Struct

from migrator.git.repository import Repository
from migrator.inventory.tree import Disk
from migrator.syntax import document


class Declared(Struct, frozen=True):
    folder: str
    """That of .gitmodules."""
    section: str
    path: str
    url: str
    branch: str
    start: int
    """Of the section, in the text."""
    line: int

    @property
    def place(self) -> str:
        return os.path.normpath(os.path.join(self.folder, self.path))

    @property
    def origin(self) -> str:
        return f"the submodule {self.path}"

    @property
    def file(self) -> str:
        return os.path.join(self.folder, ".gitmodules")

    @property
    def update_command(self) -> str:
        return f"git submodule update --init -- {shlex.quote(self.path)}"


def declared_in(folder: str, disk: Disk) -> list[Declared]:
    path = os.path.join(folder, ".gitmodules")
    text = disk.text(path) or "" if os.path.isfile(path) else ""
    found = []
    for section, settings in Repository(folder).submodules().items() if "kubespray" in text.lower() else ():
        name, url = settings.get("path", ""), settings.get("url", "")
        if "kubespray" in f"{os.path.basename(url.rstrip('/'))} {os.path.basename(name)}".lower():
            start = max(text.find(f'"{section}"'), 0)
            line = document.line_at(text, start)
            found.append(Declared(folder, section, name, url, settings.get("branch", ""), start, line))
    return found
