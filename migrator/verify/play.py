"""The playbook that verify runs.

Its only actions are debug and set_fact, which run inside ansible-playbook: no module is sent anywhere, and the
rendered files, which may hold secrets, come back through a pipe and never touch the disk.
"""

import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from migrator.catalog.playbook import (
    CLUSTER,
    CONTROL_PLANE,
    FIRST_WITH_NEW_NAMES,
    OLD_NAMES,
    STANDARD_GROUPS,
    Kubespray,
)
from migrator.catalog.release import Release
from migrator.inventory.cluster import Cluster
from migrator.inventory.layer import Tier
from migrator.verify.roles import KUBEADM, KUBELET, Checkout, Template
from migrator.verify.wrapping import wrapped

ADDRESS = "192.0.2.1"
_OWN_ADDRESS = f"{{{{ ip | default('{ADDRESS}') }}}}"
_ACCESS_ADDRESS = "{{ access_ip | default(main_ip) }}"
# What a real play gathers from the hosts, or works out in tasks.
STAND_INS = {
    "ansible_architecture": "x86_64",
    "ansible_system": "Linux",
    "ansible_os_family": "Debian",
    "ansible_distribution": "Debian",
    "ansible_distribution_version": "12",
    "ansible_distribution_major_version": "12",
    "ansible_hostname": "{{ inventory_hostname_short }}",
    "ansible_fqdn": "{{ inventory_hostname }}",
    "ansible_default_ipv4": {"address": ADDRESS},
    "is_fedora_coreos": False,
    "fallback_ip": ADDRESS,
    "fallback_ips": f"{{{{ dict(groups.all | product(['{ADDRESS}'])) }}}}",
    "main_ip": _OWN_ADDRESS,
    "main_ips": [_OWN_ADDRESS],
    "main_access_ip": _ACCESS_ADDRESS,
    "main_access_ips": [_ACCESS_ADDRESS],
    "apiserver_sans": ["localhost"],
}
# Kubespray reads facts by their short names from 2.32 on. Only an extra variable can fill this mapping.
_FACTS = [name for name in STAND_INS if name.startswith("ansible_")]
FACT_MAPPING = {"ansible_facts": {name.removeprefix("ansible_"): f"{{{{ {name} }}}}" for name in _FACTS}}
# The last extra variables, which nothing in an inventory can outrank. Ansible evaluates connection settings for every
# task, so the passwords are blanked; the kubeadm secrets are usually lookups that would write a credentials file.
FORCED = {
    "ansible_connection": "local",
    "ansible_become": False,
    "ansible_become_method": "sudo",
    "ansible_shell_type": "sh",
    **dict.fromkeys(("ansible_password", "ansible_ssh_pass", "ansible_ssh_password"), ""),
    **dict.fromkeys(("ansible_become_password", "ansible_become_pass", "ansible_sudo_pass"), ""),
    "kubeadm_certificate_key": "0" * 64,
}
_CGROUP_DRIVER = (
    "{{ 'cgroupfs' if container_manager | default('') == 'containerd'"
    " and not containerd_use_systemd_cgroup | default(true) else 'systemd' }}"
)


def group_name(group: str, release: Release) -> str:
    return OLD_NAMES[group] if release < FIRST_WITH_NEW_NAMES else group


def write_play(
    folder: Path, checkout: Checkout, hosts: Sequence[str], names: Sequence[str], marker: str, cluster: Cluster
) -> tuple[Path, list[Path]]:
    """The playbook, and the inventory sources that go after the user's."""
    play, sources = folder / "play", folder / "inventory"
    (play / "roles").mkdir(parents=True)
    sources.mkdir()
    vars_folder = cluster.sources.playbook_folder
    for kind in ("group_vars", "host_vars"):
        if vars_folder and Path(vars_folder, kind).is_dir():
            (play / kind).symlink_to(Path(vars_folder, kind))
    for template in checkout.templates:
        (play / template.kind).symlink_to(template.role / "templates")
        for role in template.variable_roles:
            _link_variables(role, play / "roles" / _role_name(checkout, role))
    imports = [layer for layer in cluster.shared_layers if layer.tier is Tier.IMPORT]
    imported = [name for name in names if any(name in layer.values for layer in imports)]
    plays = [_survey(hosts, marker, imported)]
    plays += [_rendering(checkout, item, hosts, names, imported, marker) for item in checkout.templates]
    files = {
        sources / "facts.yml": {"all": {"vars": STAND_INS}},
        sources / "groups.yml": _run_time_groups(checkout.release, cluster.graph.groups),
        play / "verify.yml": plays,
    }
    for path, content in files.items():
        path.write_text(json.dumps(content, indent=1))
    return wrapped(play / "verify.yml", cluster, hosts, _pattern), [sources / "facts.yml", sources / "groups.yml"]


def _role_name(checkout: Checkout, role: Path) -> str:
    return "-".join(role.relative_to(Path(checkout.folder, "roles")).parts)


def _link_variables(role: Path, copy: Path) -> None:
    """A role with the original's variables, and none of its tasks, handlers, plugins or dependencies."""
    if not copy.exists():
        copy.mkdir()
        for part in ("defaults", "vars"):
            if (role / part).is_dir():
                (copy / part).symlink_to(role / part)


def _run_time_groups(release: Release, declared: Collection[str]) -> dict[str, Any]:
    """Like Kubespray's group_by, this plugin makes one pass and adds children of `all`, but forks for no host."""
    implied_by: dict[str, list[str]] = {}
    for group in sorted(STANDARD_GROUPS.intersection(declared)):  # each rule costs a template for every host
        for added in sorted(Kubespray(release).groups_added(frozenset([group]))):
            implied_by.setdefault(added, []).append(group)
    groups = {name: f"group_names | intersect({members}) | length > 0" for name, members in implied_by.items()}
    return {"plugin": "ansible.builtin.constructed", "strict": True, "groups": groups}


def _pattern(hosts: Sequence[str]) -> str:
    """Escaped, so that no character of a name means anything to Ansible's patterns or to Jinja."""
    escaped = ("".join(c if c.isalnum() else f"\\U{ord(c):08x}" for c in host) for host in hosts)
    return f"~({'|'.join(escaped)})$"


def _report(marker: str, kind: str, expression: str, **keywords: Any) -> dict[str, Any]:
    """Encoded, so that it reads the same whatever Ansible's version does to the text around it."""
    message = f"{marker}:{{{{ [inventory_hostname, '{kind}', {expression}] | to_json | b64encode }}}}:"
    return {"name": f"Report {kind}", "ansible.builtin.debug": {"msg": message}, **keywords}


def _play(hosts: Sequence[str], tasks: list[dict[str, Any]], roles: Sequence[str] = ()) -> dict[str, Any]:
    return {"hosts": _pattern(hosts), "connection": "local", "gather_facts": False, "roles": roles, "tasks": tasks}


def _survey(hosts: Sequence[str], marker: str, imported: list[str]) -> dict[str, Any]:
    """`hostvars` lacks the variables of an import."""
    in_play = f"query('ansible.builtin.varnames', '.') | intersect({imported})" if imported else "[]"
    return _play(
        hosts,
        [
            _report(marker, "version", "ansible_version.full", run_once=True),
            _report(marker, "hosts", "groups.all", run_once=True),
            _report(marker, "groups", "group_names"),
            _report(marker, "defined", f"hostvars[inventory_hostname].keys() | list + {in_play}"),
        ],
    )


def _rendering(
    checkout: Checkout, template: Template, hosts: Sequence[str], names: Sequence[str], imported: list[str], marker: str
) -> dict[str, Any]:
    values = _report(
        marker,
        "value",
        "[verify_name, lookup('ansible.builtin.vars', verify_name)]",
        loop=list(names),
        loop_control={"loop_var": "verify_name"},
        when=f"verify_name in hostvars[inventory_hostname] or verify_name in {imported}",
        ignore_errors=True,
    )
    text = f"lookup('ansible.builtin.template', playbook_dir ~ '/{template.kind}/' ~ verify_template)"
    group = group_name(CONTROL_PLANE if template.kind == KUBEADM else CLUSTER, checkout.release)
    render = {
        "when": f"'{group}' in group_names",
        "vars": {"verify_template": template.name},
        "block": [*_facts(template), _report(marker, template.kind, f"[verify_template, {text}]")],
        "rescue": [_report(marker, "error", f"['{template.kind}', ansible_failed_result.msg | default('')]")],
    }
    roles = [_role_name(checkout, role) for role in template.variable_roles]
    return _play(hosts, [values, render] if template.kind == KUBELET else [render], roles)


def _facts(template: Template) -> list[dict[str, Any]]:
    """The effect of those tasks of Kubespray that change what the templates see."""
    if template.kind == KUBEADM:
        name = "{{ apiserver_loadbalancer_domain_name | default('localhost') }}"
        return [
            {"ansible.builtin.set_fact": {"kubeadm_config_api_fqdn": name}, "when": "loadbalancer_apiserver is defined"}
        ]
    overlay = "{{ kubelet_config_extra_args | combine(kubelet_config_extra_args_cgroupfs) }}"
    return [
        {
            "ansible.builtin.set_fact": {"kubelet_cgroup_driver": _CGROUP_DRIVER},
            "when": "kubelet_cgroup_driver is undefined",
        },
        {
            "ansible.builtin.set_fact": {"kubelet_config_extra_args": overlay},
            "when": ["kubelet_cgroup_driver == 'cgroupfs'", "kubelet_config_extra_args_cgroupfs is defined"],
        },
        {
            "ansible.builtin.set_fact": {"kubelet_kubelet_cgroups": "{{ kubelet_kubelet_cgroups_cgroupfs }}"},
            "when": ["kubelet_cgroup_driver == 'cgroupfs'", "kubelet_kubelet_cgroups_cgroupfs is defined"],
        },
    ]
