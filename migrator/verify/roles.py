"""The parts of a Kubespray checkout that a rendering needs: two templates, and the variables of their roles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from migrator.catalog.release import Release
from migrator.errors import UsageError
from migrator.inventory.tree import Disk
from migrator.syntax import document

KUBELET, KUBEADM = "kubelet", "kubeadm"
_DEFAULTS_ROLES = ("kubespray_defaults", "kubespray-defaults")
_ROLES = {KUBELET: ("kubernetes/node",), KUBEADM: ("kubernetes/control-plane", "kubernetes/master")}


@dataclass(frozen=True)
class Template:
    kind: str
    role: Path
    name: str
    """As the role's task spells it, so it may hold an expression for Ansible."""
    variable_roles: tuple[Path, ...]
    """The roles whose defaults and vars are loaded when it is rendered, by rising precedence."""

    def files(self) -> list[Path]:
        return sorted((self.role / "templates").glob(f"{self.kind}-config*"))


@dataclass(frozen=True)
class Checkout:
    folder: str
    release: Release
    templates: tuple[Template, ...]

    @cached_property
    def template_words(self) -> frozenset[str]:
        return _words([path for template in self.templates for path in template.files()])

    @cached_property
    def words(self) -> frozenset[str]:
        """A superset of the inventory variables that can enter a rendered file."""
        roles = {role for template in self.templates for role in template.variable_roles}
        paths = [path for role in roles for part in ("defaults", "vars") for path in (role / part).rglob("*")]
        return self.template_words | _words(paths)


def read_checkout(folder: str, release: Release) -> Checkout:
    roles = Path(folder, "roles")
    defaults = _first_role(roles, _DEFAULTS_ROLES)
    templates = []
    for kind, names in _ROLES.items():
        role = _first_role(roles, names)
        loaded = dict.fromkeys(item for start in (defaults, role) for item in _with_dependencies(roles, start, ()))
        templates.append(Template(kind, role, _template_name(role, kind), tuple(loaded)))
    return Checkout(folder, release, tuple(templates))


def _text(path: Path) -> str:
    return Disk().text(str(path)) or "" if path.is_file() else ""


def _words(paths: list[Path]) -> frozenset[str]:
    return frozenset(word for path in paths for word in re.findall(r"[A-Za-z_]\w*", _text(path)))


def _first_role(roles: Path, names: tuple[str, ...]) -> Path:
    for name in names:
        if (roles / name).is_dir():
            return roles / name
    raise UsageError(f"{roles.parent} is no Kubespray checkout: it has no roles/{names[0]}")


def _with_dependencies(roles: Path, role: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """A dependency's defaults are loaded even when its `when` is false."""
    for path in (role / "meta/main.yml", role / "meta/main.yaml"):
        meta = document.load(str(path), _text(path))
        for item in meta.get("dependencies") or () if isinstance(meta, dict) else ():
            other = roles / str(item.get("role", item.get("name")) if isinstance(item, dict) else item)
            if other.is_dir() and other not in (*above, role):
                yield from _with_dependencies(roles, other, (*above, role))
    yield role


def _template_name(role: Path, kind: str) -> str:
    """Read from the role's tasks, because releases choose by a literal, by a fact or by kube_version."""
    tasks = "\n".join(_text(path) for path in sorted((role / "tasks").rglob("*.y*ml")))
    found = re.search(rf"^\s*src:\s*[\"']?({kind}-config\b.*?\.j2)", tasks, re.MULTILINE)
    if not found:
        raise UsageError(f"no task of {role} renders a {kind}-config template, so verify cannot tell which to use")

    def fact(reference: re.Match[str]) -> str:
        value = re.search(rf"^\s*{reference[1]}:\s*[\"']?(v\w+)[\"']?\s*$", tasks, re.MULTILINE)
        return value[1] if value else reference[0]

    return re.sub(r"\{\{\s*(\w+)\s*\}\}", fact, found[1])
