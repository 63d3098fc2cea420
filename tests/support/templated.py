"""Real ansible-core as the judge of what variables come to once their Jinja is expanded.

This runs an inventory's lookups, so it is only for inventories that the tests write themselves.
"""

import os
import re

# First, so that Ansible is imported without this machine's configuration.
from tests.support.ansible import HAS_STRICT_TYPES, plain, play

# isort: split
from ansible.errors import AnsibleError
from ansible.template import Templar
from ansible.vars.hostvars import HostVars
from ansible.vars.manager import VariableManager

ERROR = "<cannot be templated>"
_KUBESPRAY_GROUPS = {"k8s_cluster", "etcd"}


def templated_vars(source, release, names, extra_vars=None, role_defaults=None, merge=False):
    """{host: {name: its value, or ERROR}} during a play, for those of the names that the host has.

    `extra_vars` is a path, as for -e. None of Kubespray's role defaults is known, unless it is in `role_defaults`.
    As in a play, those reach only Kubespray's hosts, and are not in `hostvars`.
    """
    with play(source, release, merge) as (loader, inventory):
        manager = VariableManager(loader, inventory)
        manager._extra_vars = _load_extra_vars(loader, extra_vars)
        hostvars = HostVars(inventory, manager, loader)
        found = {}
        for host in inventory.hosts.values():
            variables = manager.get_vars(host=host)
            if role_defaults and _KUBESPRAY_GROUPS.intersection(variables["group_names"]):
                variables = {**_trusted(role_defaults), **variables}
            variables["hostvars"] = hostvars
            variables["vars"] = dict(variables)  # Ansible adds this only for a task or a play
            templar = Templar(loader, variables)
            found[plain(host.name)] = {name: _expand(templar, variables[name]) for name in names if name in variables}
        return found


def _trusted(defaults):
    """From 2.19 on, Ansible expands only text that it has read from a trusted file."""
    if not HAS_STRICT_TYPES:
        return defaults
    from ansible.template import trust_as_template

    return {name: trust_as_template(value) if isinstance(value, str) else value for name, value in defaults.items()}


def _load_extra_vars(loader, path):
    if path is None:
        return {}
    if HAS_STRICT_TYPES:
        return loader.load_from_file(os.path.abspath(path), trusted_as_template=True)
    return loader.load_from_file(os.path.abspath(path))


def _expand(templar, written):
    try:
        value = plain(templar.template(written))
    except (AnsibleError, TypeError):  # before 2.19, a filter's TypeError can come through as it is
        return ERROR
    # Before 2.19, `hostvars` hands out the text of a template that it could not expand.
    if re.search(r"\{\{|\{%|AnsibleUndefined", repr(value)):
        return ERROR
    return value
