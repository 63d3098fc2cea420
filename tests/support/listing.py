"""The real ansible-inventory command, which follows the ansible.cfg of the folder that it starts in."""

import json
import os
import subprocess
from pathlib import Path

from tests.support import program


def printed(*arguments, cwd="."):
    return _run(arguments, cwd, check=True).stdout


def is_refused(*arguments):
    return _run(arguments, ".", ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED="true").returncode != 0


def host_vars(*arguments, cwd="."):
    return json.loads(printed(*arguments, cwd=cwd))["_meta"]["hostvars"]


def _run(arguments, cwd, check=False, **variables):
    # Without --playbook-dir, the group_vars of the current folder would count.
    command = [program("ansible-inventory"), "--list", "--playbook-dir", Path(__file__).parent, *arguments]
    environment = {**os.environ, "LC_ALL": "C.UTF-8", **variables}
    return subprocess.run(
        command, cwd=cwd, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=check
    )
