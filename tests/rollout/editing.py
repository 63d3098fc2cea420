"""The note and the rollout for an inventory whose variables are edited."""

import re
import shutil

import yaml

from migrator.effective.estate import Estate
from migrator.pipeline.opening import read_site
from migrator.project.selection import Selection
from migrator.project.targets import Project
from migrator.rollout.applying import applying
from tests.support import write

HOSTS = """\
[kube_control_plane]
cp[1:2]
[etcd]
e1
[kube_node]
w[1:3]
[gpu]
w[2:3]
[k8s_cluster:children]
kube_control_plane
kube_node
"""


def estate(files, release):
    shutil.rmtree("prod", ignore_errors=True)
    write("prod", files)
    project = Project(Selection(paths=("prod",), release=release))
    found = Estate([read_site(project, project.candidates[0])])
    assert found.names is not None  # read the files before they change
    return found


def applied(new, old=None, release="v2.31.0", group="all", hosts=HOSTS):
    """`old` is set for all hosts, and `new` is laid over it for the group. None unsets a variable."""
    old = old or {}
    files = {"hosts.ini": hosts, "group_vars/all.yml": yaml.safe_dump(old)}
    values = {**old, **new} if group == "all" else new
    text = yaml.safe_dump({name: value for name, value in values.items() if value is not None})
    return applying(estate(files, release), estate({**files, f"group_vars/{group}.yml": text}, release), list(new))


def commands(application):
    return [command for step in application.steps for command in step.commands]


def runs(application):
    """Each playbook with its options, but not the gathering of facts."""
    found = (re.search(r"hosts\.ini (.*?)\)?$", line) for line in commands(application) if "ansible-playbook" in line)
    return [match[1] for match in found if "facts" not in match[1]]


def words(application):
    return " ".join(step.text for step in application.steps)
