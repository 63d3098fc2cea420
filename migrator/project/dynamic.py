"""Pair a dynamic inventory's script or plugin with the saved list of its hosts."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress

from migrator.errors import FileError
from migrator.inventory import saved_lists
from migrator.inventory.hosts_files import is_script
from migrator.inventory.tree import Tree
from migrator.regex import Regex

# `constructed` and `generator` only make groups of the hosts that other sources give.
_PLUGIN_WITH_HOSTS = Regex(r"""(?<![^\r\n\ufeff])plugin:(?!\s*["']?[\w.]*(?:constructed|generator)\b)""")
_RUNS_ANSIBLE = Regex(r"^[^#\n]*\bansible-(?:inventory|playbook)\b", re.MULTILINE)
_ANSWERS_FOR_A_HOST = Regex(r"--host\b")


def text_of(tree: Tree, source: str) -> str:
    """Empty for a folder, and for a file whose fault is reported once it is read as a source."""
    with suppress(FileError):
        return "" if os.path.isdir(source) else tree.text(os.path.realpath(source)) or ""
    return ""


def is_generator(tree: Tree, source: str) -> bool:
    text = text_of(tree, source)
    return is_script(source, text) or ("plugin:" in text and bool(_PLUGIN_WITH_HOSTS.search(text)))


def runs_ansible(tree: Tree, source: str) -> bool:
    """As the script does that saves the list, or that deploys. Ansible must never be told to run it for hosts."""
    text = text_of(tree, source)
    return text.startswith("#!") and bool(_RUNS_ANSIBLE.search(text)) and not _ANSWERS_FOR_A_HOST.search(text)


def saved_among(tree: Tree, sources: Sequence[str], has_generator: bool) -> list[str]:
    """The output of `--list --yaml` is a hosts file like any other, unless a generator stands beside it."""
    texts = {source: text_of(tree, source) for source in sources}
    return [
        source
        for source, text in texts.items()
        if saved_lists.is_in_text(text) or (has_generator and saved_lists.is_yaml_listing(text))
    ]
