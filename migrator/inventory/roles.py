"""Find the roles that a wrapper's own plays run.

https://docs.ansible.com/ansible/latest/playbook_guide/playbooks_reuse_roles.html#storing-and-finding-roles
"""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from migrator.inventory.tree import Disk
from migrator.paths import ancestors
from migrator.regex import Regex
from migrator.values import is_template

_IN_COLLECTION = Regex(r"(\w+)\.(\w+)\.([\w.]+)")
# Most roles prepare a machine, and set only variables of their own. Those that are there to load ours are called so.
_ABOUT_VARIABLES = Regex(r"(?:\b|_)(?:vars|variables|settings|facts|kubelet|(?:k8s|kube\w*|cluster)[-_]config)(?:\b|_)")


def role_name(entry: Any) -> str:
    return str(entry.get("role") or entry.get("name") if isinstance(entry, dict) else entry)


def is_in_collection(name: str) -> bool:
    return bool(_IN_COLLECTION.fullmatch(name))


def may_load_variables(name: str) -> bool:
    """For a role that is not here."""
    return is_template(name) or bool(_ABOUT_VARIABLES.search(name))


class Roles(NamedTuple):
    disk: Disk
    top: str
    roles_path: Sequence[str]
    is_upstreams: Callable[[str], bool]
    """Whether the role with this name or path comes with the imported playbook."""

    def find(self, name: str, playbook_folder: str, caller: str | None) -> str | None:
        """`caller` is the role that asks for it."""
        found = (path for path in self._places(name, playbook_folder, caller) if os.path.isdir(path))
        return next(filter(self.disk.allows, map(os.path.realpath, found)), None)

    def _places(self, name: str, playbook_folder: str, caller: str | None) -> Iterator[str]:
        here, *above = [*ancestors(playbook_folder, self.top)] or [playbook_folder]
        if parts := _IN_COLLECTION.fullmatch(name):
            inside = ("collections", "ansible_collections", parts[1], parts[2], "roles", *parts[3].split("."))
            yield from (os.path.join(folder, *inside) for folder in (here, *above))
            return
        beside_caller = [os.path.dirname(caller)] if caller else []
        # Those above are on the roles path of most repositories, even if only the environment says so.
        usual = [os.path.join(folder, "roles") for folder in above]
        for folder in (os.path.join(here, "roles"), *self.roles_path, *beside_caller, *usual, here):
            yield os.path.join(folder, name)

    def file(self, role: str, part: str, name: str = "main") -> str | None:
        paths = (os.path.realpath(os.path.join(role, part, name + suffix)) for suffix in (".yml", ".yaml", ""))
        return next((path for path in paths if self.disk.allows(path) and os.path.isfile(path)), None)
