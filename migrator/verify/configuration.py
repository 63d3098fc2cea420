"""The Ansible settings for verify: those of the operator's that decide values, and nothing that acts.

Callbacks, strategies, logs, fact caches and inventory plugins are left behind, because each could send or store
something.
"""

import configparser
import os
from collections.abc import Mapping
from pathlib import Path

from migrator.inventory.settings import AnsibleSettings
from migrator.inventory.tree import Disk

_PATH_SETTINGS = (
    "collections_path",
    "collections_paths",
    "filter_plugins",
    "lookup_plugins",
    "test_plugins",
    "vars_plugins",
)
_VALUE_SETTINGS = (
    "duplicate_dict_key",
    "hash_behaviour",
    "jinja2_extensions",
    "jinja2_native",
    "precedence",
    "private_role_vars",
    "vars_plugins_enabled",
    "yaml_valid_extensions",
)
_KEPT_VARIABLES = {
    *(f"ANSIBLE_{name.upper()}" for name in (*_PATH_SETTINGS, *_VALUE_SETTINGS)),
    "ANSIBLE_HOME",
    "ANSIBLE_VARS_ENABLED",
}
# Settings of lookups and vars plugins, which the inventory's expressions may need.
_KEPT_PREFIXES = ("ANSIBLE_HASHI_VAULT_", "ANSIBLE_SOPS_", "ANSIBLE_VARS_SOPS_")
_KEPT_SECTIONS = ("community.sops", "hashi_vault_collection")


def environment(folder: Path, settings: AnsibleSettings, environ: Mapping[str, str]) -> dict[str, str]:
    """Write an ansible.cfg into the folder, and give the environment that selects it."""
    theirs = configparser.ConfigParser(inline_comment_prefixes=(";",), interpolation=None)
    theirs.read_string(Disk().text(settings.path) or "" if settings.path else "")
    defaults = dict(theirs["defaults"]) if theirs.has_section("defaults") else {}
    ours = configparser.ConfigParser(interpolation=None)
    ours.read_dict({name: theirs[name] for name in _KEPT_SECTIONS if theirs.has_section(name)})
    ours["defaults"] = {
        **{name: defaults[name] for name in _VALUE_SETTINGS if name in defaults},
        **{name: _anchored(defaults[name], settings.path or "") for name in _PATH_SETTINGS if name in defaults},
        "force_valid_group_names": "silently" if settings.forces_valid_group_names else "ignore",
        "callback_plugins": str(folder / "no-plugins"),
        "local_tmp": str(folder / "tmp"),
        "nocolor": "true",
        "nocows": "true",
        "inventory_ignore_extensions": ", ".join(settings.ignored_suffixes),
    }
    # ini comes last, because it makes hosts of whatever lines it is given.
    ours["inventory"] = {"enable_plugins": "ansible.builtin.yaml, ansible.builtin.constructed, ansible.builtin.ini"}
    if settings.ignored_patterns:
        ours["inventory"]["ignore_patterns"] = ", ".join(settings.ignored_patterns)
    with open(folder / "ansible.cfg", "w", encoding="utf-8", errors="surrogateescape") as file:
        ours.write(file)
    kept = {
        name: value
        for name, value in environ.items()
        if not name.lstrip("_").startswith("ANSIBLE_") or name in _KEPT_VARIABLES or name.startswith(_KEPT_PREFIXES)
    }
    return {**kept, "ANSIBLE_CONFIG": str(folder / "ansible.cfg"), "LC_ALL": "C.UTF-8"}


def _anchored(paths: str, config: str) -> str:
    """Relative paths start from the file that holds them."""
    items = (os.path.expanduser(os.path.expandvars(item.strip())) for item in paths.split(os.pathsep))
    return os.pathsep.join(os.path.join(os.path.dirname(config), item) for item in items)
