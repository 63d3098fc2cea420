"""The files of a repository in which a pin may stand."""

import enum
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from migrator.errors import FileError
from migrator.inventory.tree import Disk
from migrator.project.checkout import is_checkout, is_upstreams
from migrator.project.discovery import SEARCH_DEPTH

_PASSED_OVER = {"node_modules", "__pycache__", "site-packages", "ansible_collections", "host_vars"}
_FORKED = {"roles", "playbooks"}
_HIDDEN_WITH_AUTOMATION = re.compile(
    r"\.(github|gitlab(-ci)?|gitea|forgejo|circleci|woodpecker|buildkite|tekton|semaphore|azure.*|devcontainer|ci|bin)"
)
# A virtual environment, an installed collection, and another repository.
_SIGNS_OF_OTHERS_FILES = {"pyvenv.cfg", "MANIFEST.json", ".git"}
_AUTOMATION = re.compile(
    r"(.*\.)?((docker|container|earth|jenkins|vagrant|just|(gnu)?make)file|env|envrc)([.-].*)?"
    r"|.*\.(ya?ml|sh|bash|zsh|ps1|mk|just|groovy|tf|tfvars|hcl|toml|conf|cfg|properties|vars|j2|tpl|tftpl)"
    r"|(?!test_|conftest).*\.py|\.?devcontainer\.json",
    re.IGNORECASE,
)
_PYTHON_REQUIREMENTS = re.compile(r".*(requirements|constraints).*\.(txt|in)|pyproject\.toml|Pipfile")
_PROSE = re.compile(r"readme.*|.*\.(md|markdown|rst|adoc)", re.IGNORECASE)
_HISTORY = re.compile(r"(change(log|s)|history|news|release[-_]?notes).*", re.IGNORECASE)
_VERSION_VARIABLE = re.compile(
    r"kubespray[_-]?(?:(?:image|git|docker)[_-]?)?(?:ver|version|tag|ref|branch|release)", re.IGNORECASE
)
_ASSIGNMENT = re.compile(r"^(?:export +)?kubespray\w*=", re.IGNORECASE | re.MULTILINE)
# Larger files are generated, such as manifests and dumps, and would take seconds each.
_LARGEST = 256 << 10


def is_version_variable(name: str) -> bool:
    return bool(_VERSION_VARIABLE.fullmatch(name))


def _is_version_file(name: str) -> bool:
    """As .kubespray-version, which holds nothing else."""
    return is_version_variable(name.removeprefix(".").removesuffix(".txt"))


class Role(enum.Enum):
    AUTOMATION = enum.auto()
    PYTHON_REQUIREMENTS = enum.auto()
    VARIABLES = enum.auto()
    """A file of group_vars."""
    PROSE = enum.auto()


@dataclass(eq=False)
class Source:
    path: str
    role: Role
    text: str

    @cached_property
    def names_kubespray(self) -> bool:
        return "kubespray" in self.text.lower() or self.is_version_file

    @property
    def is_version_file(self) -> bool:
        return _is_version_file(os.path.basename(self.path))

    @property
    def is_readme(self) -> bool:
        return os.path.basename(self.path).lower().startswith("readme")

    @property
    def is_yaml(self) -> bool:
        return self.path.endswith((".yml", ".yaml"))


@dataclass
class Files:
    sources: list[Source] = field(default_factory=list)
    copies: list[str] = field(default_factory=list)
    """Folders that hold Kubespray itself, and are no repository of their own."""


def files_below(disk: Disk, top: str) -> Files:
    found = Files()
    _add_folder(found, disk, top, SEARCH_DEPTH, is_in_group_vars=False)
    return found


def _add_folder(found: Files, disk: Disk, folder: str, depth: int, is_in_group_vars: bool) -> None:
    is_fork = is_checkout(folder)
    for name, entry in sorted(disk.entries(folder).items()):
        # In a fork, the files at the top and the CI files come with each merge.
        is_merged = is_fork and (not entry.is_folder or name in _FORKED or name[0] == "." or is_upstreams(folder, name))
        if entry.is_link or is_merged:
            continue
        with suppress(FileError, OSError):  # what the user cannot read holds no pin of theirs
            if not entry.is_folder:
                _add_file(found, disk, entry.path, is_in_group_vars)
            elif depth and _is_searched(disk, entry.path):
                if is_checkout(entry.path):
                    found.copies.append(entry.path)
                else:
                    _add_folder(found, disk, entry.path, depth - 1, is_in_group_vars or name == "group_vars")


def _is_searched(disk: Disk, folder: str) -> bool:
    name = os.path.basename(folder)
    if name in _PASSED_OVER or (name.startswith(".") and not _HIDDEN_WITH_AUTOMATION.fullmatch(name)):
        return False
    return _SIGNS_OF_OTHERS_FILES.isdisjoint(disk.entries(folder))


def _add_file(found: Files, disk: Disk, path: str, is_in_group_vars: bool) -> None:
    name = os.path.basename(path)
    if name.startswith(".kubespray-migrator") or _HISTORY.fullmatch(name) or os.path.getsize(path) > _LARGEST:
        return
    if is_in_group_vars:
        role = Role.VARIABLES
    elif _PYTHON_REQUIREMENTS.fullmatch(name):
        role = Role.PYTHON_REQUIREMENTS
    elif _PROSE.fullmatch(name):
        role = Role.PROSE
    elif _AUTOMATION.fullmatch(name) or _is_version_file(name) or _is_script(disk, path):
        role = Role.AUTOMATION
    else:
        return
    found.sources.append(Source(path, role, disk.text(path) or ""))


def _is_script(disk: Disk, path: str) -> bool:
    """One that is run, or that another loads for its variables."""
    text = disk.text(path) or "" if os.path.splitext(path)[1] in ("", ".rb", ".pl") else ""
    return text.startswith("#!") or bool(_ASSIGNMENT.search(text))
