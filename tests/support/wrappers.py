"""Wrapper playbooks around a mock Kubespray, whose play reports what it is given. Real ansible-playbook runs them."""

import base64
import json
import os
import re
import subprocess

from tests.support import HOSTS, program, write

COLLECTION = "collections/ansible_collections/kubernetes_sigs/kubespray"
CLUSTER, UPGRADE, SCALE, RESET = (
    f"kubernetes_sigs.kubespray.{name}" for name in ("cluster", "upgrade_cluster", "scale", "reset")
)
_PLAY = """\
- hosts: all
  gather_facts: false
  tags: always
  tasks:
    - debug:
        msg: "GOT {{ [inventory_hostname, dict(known | zip(query('vars', *known)))] | to_json | b64encode }}"
      vars:
        known: "{{ query('varnames', '.') | intersect(asked) }}"
"""


def repository(files, hosts=HOSTS):
    """With the collection installed, and an inventory in inventory/prod."""
    mock = {f"{COLLECTION}/playbooks/{name}.yml": _PLAY for name in ("cluster", "upgrade_cluster", "scale", "facts")}
    settings = {"ansible.cfg": "[defaults]\ncollections_path = collections\n"}
    write(".", {**mock, **settings, "inventory/prod/hosts.ini": hosts, **files})


def importing(playbook=CLUSTER, *variables):
    block = "  vars:\n" + "".join(f"    {line}\n" for line in variables) if variables else ""
    return f"- import_playbook: {playbook}\n{block}"


def play(*tasks, hosts="all"):
    return f"- hosts: {hosts}\n  gather_facts: false\n  tasks:\n" + "".join(f"    - {task}\n" for task in tasks)


def got(output):
    return dict(json.loads(base64.b64decode(item)) for item in re.findall(r'"GOT ([\w+/=]+)"', output))


def played(wrapper, names, *options, inventory="inventory/prod/hosts.ini", **environment):
    """{host: those of the variables that the mock's play has, expanded}"""
    extra = json.dumps({"asked": list(names), "ansible_connection": "local"})
    done = subprocess.run(
        [program("ansible-playbook"), "-i", inventory, "-e", extra, *options, wrapper],
        env={**os.environ, **environment},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return got(done.stdout)
