"""Paste the printed commands into a shell, with real Ansible and playbooks that only say what they were given."""

import json
import os
import re
import subprocess

from tests.support import program, report

_PLAY = """\
- hosts: all
  gather_facts: false
  tags: always
  tasks:
    - debug: {msg: "RAN %s {{ inventory_hostname }} {{ layered | default('-') }}{{ extra | default('') }}"}
  roles: [kubespray_defaults]
"""


def kubespray(folder, version="2.31.0"):
    """A checkout with upstream's layout, whose roles are found only through its ansible.cfg."""
    files = {
        "galaxy.yml": f"namespace: kubernetes_sigs\nname: kubespray\nversion: {version}\n",
        "ansible.cfg": "[defaults]\nroles_path = roles\nfact_caching = jsonfile\nfact_caching_connection = .facts\n",
        "roles/kubespray_defaults/tasks/main.yml": "[]\n",
        "cluster.yml": "- import_playbook: playbooks/cluster.yml\n",
        "upgrade-cluster.yml": "- import_playbook: playbooks/upgrade_cluster.yml\n",
        **{f"playbooks/{name}.yml": _PLAY % name for name in ("cluster", "upgrade_cluster", "facts")},
    }
    return {f"{folder}/{name}": text for name, text in files.items()}


def instructions(*arguments):
    return report(*arguments)["steps"][-1]["rollout"]


def commands(steps, word=""):
    return [command for step in steps for command in step["commands"] if word in command]


def words(steps):
    return " ".join(step["text"] for step in steps)


def paste(lines, **environment):
    """For each playbook that ran, its hosts with the values that they saw."""
    path = os.pathsep.join([os.path.dirname(program("ansible-playbook")), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path, "TMPDIR": os.getcwd(), **environment}
    script = "\n".join(["set -e", *lines])
    done = subprocess.run(
        ["sh", "-c", script], env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    ran = {}
    for message in re.findall(r'"RAN [^"]*"', done.stdout):
        _, playbook, host, value = json.loads(message).split()
        ran.setdefault(playbook, {})[host] = value
    return ran
