"""The settings of the ansible.cfg in force that decide what a host gets."""

import configparser
import os
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from migrator.errors import FileError
from migrator.inventory.tree import Disk

# ansible-core 2.18's defaults. 2.19 reads .ini files too, but Kubespray's own ansible.cfg never does.
IGNORED_SUFFIXES = (
    *(".pyc", ".pyo", ".swp", ".bak", "~", ".rpm", ".md"),
    *(".txt", ".rst", ".orig", ".ini", ".cfg", ".retry"),
)
STANDARD_VARS_PLUGINS = {"host_group_vars", "ansible.builtin.host_group_vars", "community.sops.sops"}


class AnsibleSettings(NamedTuple):
    path: str | None = None
    merge_hashes: bool = False
    ignored_suffixes: tuple[str, ...] = IGNORED_SUFFIXES
    ignored_patterns: tuple[str, ...] = ()
    other_vars_plugins: tuple[str, ...] = ()
    inventory: tuple[str, ...] = ()
    roles_path: tuple[str, ...] = ()
    caches_facts: bool = False
    has_vault_password: bool = False

    def ignores(self, name: str) -> bool:
        """Whether Ansible passes over this name when a folder is given as the inventory."""
        if name.startswith(".") or name in ("group_vars", "host_vars", "vars_plugins"):
            return True
        return name.endswith(self.ignored_suffixes) or any(re.search(item, name) for item in self.ignored_patterns)


def find_settings(disk: Disk, near: Iterable[str], environ: Mapping[str, str] | None) -> AnsibleSettings:
    """Ansible's own search, with the folders `near` the inventory standing in for where the play will be run.

    Without an environment, as for a repository that is not ours, only those folders count.
    """
    candidates = [os.path.join(folder, "ansible.cfg") for folder in near]
    if environ is not None:
        named = os.path.expanduser(environ.get("ANSIBLE_CONFIG", ""))
        first = [named, os.path.join(named, "ansible.cfg")] if named else []
        last = [os.path.expanduser("~/.ansible.cfg"), "/etc/ansible/ansible.cfg"]
        candidates = [*first, os.path.abspath("ansible.cfg"), *candidates, *last]
    path = next((os.path.abspath(path) for path in candidates if os.path.isfile(path)), None)
    parser = configparser.ConfigParser(inline_comment_prefixes=(";",), interpolation=None)
    try:
        parser.read_string(disk.text(path) or "" if path else "")
    except configparser.Error as error:
        raise FileError(str(path), "is not an INI file that Ansible can read", getattr(error, "lineno", None)) from None

    def setting(variable: str, *keys: tuple[str, str]) -> tuple[str, ...]:
        found = [(environ or {}).get(variable), *(parser.get(*key, fallback=None) for key in keys)]
        value = next((value for value in found if value), "")
        return tuple(item.strip().strip("\"'") for item in value.split(",") if item.strip())

    suffixes = setting(
        "ANSIBLE_INVENTORY_IGNORE", ("inventory", "ignore_extensions"), ("defaults", "inventory_ignore_extensions")
    )
    patterns = setting(
        "ANSIBLE_INVENTORY_IGNORE_REGEX", ("inventory", "ignore_patterns"), ("defaults", "inventory_ignore_patterns")
    )
    for pattern in patterns:
        try:
            re.compile(pattern)
        except re.error:
            raise FileError(path or "the environment", "has an ignore pattern that is no regular expression") from None
    plugins = setting("ANSIBLE_VARS_ENABLED", ("defaults", "vars_plugins_enabled"))
    sources = setting("ANSIBLE_INVENTORY", ("defaults", "inventory"))
    roles = [item for items in setting("ANSIBLE_ROLES_PATH", ("defaults", "roles_path")) for item in items.split(":")]
    cache = setting("ANSIBLE_CACHE_PLUGIN", ("defaults", "fact_caching"))
    passwords = setting("ANSIBLE_VAULT_PASSWORD_FILE", ("defaults", "vault_password_file"))
    passwords += setting("ANSIBLE_VAULT_IDENTITY_LIST", ("defaults", "vault_identity_list"))

    def absolute(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(os.path.realpath(os.path.join(os.path.dirname(path or ""), name)) for name in names)

    return AnsibleSettings(
        path,
        setting("ANSIBLE_HASH_BEHAVIOUR", ("defaults", "hash_behaviour")) == ("merge",),
        suffixes or IGNORED_SUFFIXES,
        patterns,
        tuple(name for name in plugins if name not in STANDARD_VARS_PLUGINS),
        absolute(sources),
        absolute(roles),
        any(not name.endswith("memory") for name in cache),
        bool(passwords),
    )
