"""The settings of the ansible.cfg in force that decide what a host gets."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from msgspec import Struct

from migrator.errors import FileError
from migrator.inventory.tree import Disk
from migrator.regex import Regex
from migrator.syntax.document import BOM, check_is_text
from migrator.syntax.line_ends import LONE_CR, line_at, with_line_feeds

# ansible-core 2.18's defaults. 2.19 reads .ini files too, but Kubespray's own ansible.cfg never does.
IGNORED_SUFFIXES = (
    *(".pyc", ".pyo", ".swp", ".bak", "~", ".rpm", ".md"),
    *(".txt", ".rst", ".orig", ".ini", ".cfg", ".retry"),
)
STANDARD_VARS_PLUGINS = {"host_group_vars", "ansible.builtin.host_group_vars", "community.sops.sops"}
_FORCES_VALID_NAMES = {"always": True, "silently": True, "never": False, "ignore": False}
_VARIABLE = Regex(r"\$(?:(\w+)|\{([^}]*)\})")


class AnsibleSettings(Struct, frozen=True):
    path: str | None = None
    merge_hashes: bool = False
    ignored_suffixes: tuple[str, ...] = IGNORED_SUFFIXES
    ignored_patterns: tuple[str, ...] = ()
    other_vars_plugins: tuple[str, ...] = ()
    inventory: tuple[str, ...] = ()
    """Absolute paths, links not followed. One with a `~` or variable that we could not expand is as written."""
    roles_path: tuple[str, ...] = ()
    caches_facts: bool = False
    has_vault_password: bool = False
    forces_valid_group_names: bool = False
    is_inventory_from_environment: bool = False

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
    path = next((os.path.abspath(path) for path in candidates if os.path.isfile(path) and not disk.gap(path)), None)
    return read_settings(disk, path, environ)


def read_settings(disk: Disk, path: str | None, environ: Mapping[str, str] | None) -> AnsibleSettings:
    text = disk.text(path) or "" if path else ""
    check_is_text(str(path), text)
    if text.startswith(BOM):
        raise FileError(str(path), "starts with a byte order mark (BOM), which Ansible refuses; save it without", 1)
    settings = _parse(path, with_line_feeds(text), environ)
    if lone := LONE_CR.search(text):
        with suppress(FileError):
            if _parse(path, text, environ) == settings:
                return settings
        cause = "has a line that ends in CR alone, so Ansible misses the settings after it; save it with LF or CRLF"
        raise FileError(str(path), cause, line_at(text, lone.start()))
    return settings


def _options(path: str | None, text: str) -> dict[tuple[str, str], str]:
    """By section and name."""
    import configparser

    parser = configparser.ConfigParser(inline_comment_prefixes=(";",), interpolation=None)
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise FileError(str(path), "is not an INI file that Ansible can read", getattr(error, "lineno", None)) from None
    return {(section, name): value for section in parser.sections() for name, value in parser.items(section)}


def _parse(path: str | None, text: str, environ: Mapping[str, str] | None) -> AnsibleSettings:
    options = _options(path, text) if text else {}

    def setting(variable: str, *keys: tuple[str, str]) -> tuple[str, ...]:
        found = [(environ or {}).get(variable), *map(options.get, keys)]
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
    forcing = ",".join(setting("ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS", ("defaults", "force_valid_group_names")))
    if forcing and forcing not in _FORCES_VALID_NAMES:
        variable = "ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS"
        origin, name = (
            ("the environment", variable) if (environ or {}).get(variable) else (path, "force_valid_group_names")
        )
        raise FileError(str(origin), f"{name} must be always, silently, never or ignore, or Ansible does not start")
    is_from_environment = bool((environ or {}).get("ANSIBLE_INVENTORY"))
    start = os.getcwd() if is_from_environment else os.path.dirname(path or "")

    def absolute(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(os.path.realpath(os.path.join(os.path.dirname(path or ""), name)) for name in names)

    return AnsibleSettings(
        path,
        setting("ANSIBLE_HASH_BEHAVIOUR", ("defaults", "hash_behaviour")) == ("merge",),
        suffixes or IGNORED_SUFFIXES,
        patterns,
        tuple(name for name in plugins if name not in STANDARD_VARS_PLUGINS),
        tuple(_source_path(name, start, environ) for name in sources),
        absolute(roles),
        any(not name.endswith("memory") for name in cache),
        bool(passwords),
        _FORCES_VALID_NAMES.get(forcing, False),
        is_from_environment,
    )


def _source_path(written: str, start: str, environ: Mapping[str, str] | None) -> str:
    known = environ or {}
    name = written.replace("{{CWD}}", start if environ is None else os.getcwd())
    name = _VARIABLE.sub(lambda found: known.get(found[1] or found[2], found[0]), name)
    if environ is not None and "\0" not in name:
        name = os.path.expanduser(name)
    if name.startswith("~") or "\0" in name or _VARIABLE.search(name):
        return os.path.join(".", written.lstrip(os.sep)) if os.path.isabs(written) else written
    return os.path.normpath(os.path.join(start, name))
