"""Over generated inventories, real Ansible judges what `set` and `unset` leave each host with."""

import contextlib
import copy
import json
import os
import re
import tempfile

import yaml
from hypothesis import given
from hypothesis import strategies as st

from migrator.values import same
from tests.support import findings, read, run, write
from tests.support.ansible import host_groups, host_vars
from tests.support.templated import templated_vars

HOSTS = ["n1", "n2", "n3", "n4", "n5", "n6"]
GROUPS = ["kube_control_plane", "kube_node", "etcd", "bastion", "gpu", "zone", "Rack"]
IN_CLUSTER = {"k8s_cluster", "kube_control_plane", "kube_node", "etcd"}
NAMES = {"plain": (), "table": (), "table.a": ("a",), 'table["x.y/z"]': ("x.y/z",), "table.deep.b": ("deep", "b")}
VALUES = [7, 0.5, True, None, "", "yes", "two words", "a: b # c", "it's", "é", "007", [1, "x"], {"k": {"l": 1}}]
TEMPLATES = ["{{ base }}", "{{ base | combine({'a': 0}) }}", "{{ base if 'gpu' in group_names else {} }}"]


class Author:
    def __init__(self, random, with_jinja):
        self.random, self.with_jinja, self.count = random, with_jinja, 100

    def some(self, items, chance):
        return [item for item in items if self.random.random() < chance]

    def number(self):
        self.count += 1
        return self.count

    def table(self):
        if self.with_jinja and self.random.random() < 0.4:
            return self.random.choice(TEMPLATES)
        found = {key: self.number() for key in self.some(["a", "b", "x.y/z"], 0.5)}
        if self.random.random() < 0.4:
            found["deep"] = {key: self.number() for key in self.some("bc", 0.6)}
        return found

    def variables(self):
        makers = {"plain": self.number, "table": self.table, "other": self.number}
        return {name: makers[name]() for name in self.some(makers, 0.3)}

    def vars_text(self, variables):
        text = yaml.safe_dump(variables, default_flow_style=self.random.choice([False, False, None]), width=500)
        return "".join(f"{line}  # note {self.number()}\n" for line in text.splitlines()) if variables else "# empty\n"

    def hosts_file(self):
        members = {group: self.some(HOSTS, 0.15 if group == "bastion" else 0.4) for group in GROUPS}
        members["kube_control_plane"] = sorted({"n1", *members["kube_control_plane"]})
        members["kube_node"] = sorted({"n2", *members["kube_node"]})
        members["etcd"] = [self.random.choice(["n1", "n3"])]
        children = {"k8s_cluster": ["kube_control_plane", "kube_node"], "zone": self.some(["gpu"], 0.3)}
        inline = {name: self.variables() for name in self.some(["all", "k8s_cluster", *GROUPS, *HOSTS], 0.3)}
        if self.random.random() < 0.5:
            tree = {"all": {"hosts": {host: inline.get(host) for host in HOSTS}, "vars": inline.get("all")}}
            for group in ("k8s_cluster", *GROUPS):
                tree[group] = {"hosts": dict.fromkeys(members.get(group, [])), "vars": inline.get(group)}
                tree[group]["children"] = dict.fromkeys(children.get(group, []))
            return "hosts.yml", yaml.safe_dump(tree)
        lines = []
        for host in HOSTS:
            words = (f'{name}="{value!r}"' for name, value in inline.get(host, {}).items() if '"' not in repr(value))
            lines.append(" ".join([host, *words]))
        for group in ("all", "k8s_cluster", *GROUPS):
            lines += [f"[{group}]", *members.get(group, []), f"[{group}:children]", *children.get(group, [])]
            lines += [f"[{group}:vars]", *(f"{name}={value!r}" for name, value in inline.get(group, {}).items())]
        return "hosts.ini", "\n".join(lines) + "\n"

    def write(self):
        source, text = self.hosts_file()
        files = {source: text, "group_vars/all/base.yml": "base: {a: 1, c: 2}\n"}
        for group in self.some(["all", "k8s_cluster", *GROUPS], 0.5):
            stems = ["/main", "/z"] if group == "all" else self.random.choice([[""], ["/main", "/z"]])
            files |= {f"group_vars/{group}{stem}.yml": self.vars_text(self.variables()) for stem in stems}
        for host in self.some(HOSTS, 0.4):
            is_json = self.random.random() < 0.2
            name = f"host_vars/{host}.{'json' if is_json else 'yml'}"
            files[name] = json.dumps(self.variables()) if is_json else self.vars_text(self.variables())
        write(".", files)
        return source


class Case:
    def __init__(self, random, with_jinja=False, merge=False):
        self.source, self.with_jinja, self.merge = Author(random, with_jinja).write(), with_jinja, merge
        if merge:
            write(".", {"ansible.cfg": "[defaults]\nhash_behaviour = merge\n"})
        self.release = random.choice(["2.26", "2.31"])
        self.name = random.choice(list(NAMES))
        self.route = (re.match(r"\w+", self.name)[0], *NAMES[self.name])
        groups = host_groups(self.source, self.release)
        group, host = random.choice(sorted(set().union(*groups.values()))), random.choice(HOSTS)
        self.options, self.scope = random.choice(
            [
                ([], {name for name in HOSTS if groups[name] & IN_CLUSTER}),
                (["--group", group], {name for name in HOSTS if group in groups[name]}),
                (["--host", host], {host}),
            ]
        )
        self.files, self.before = read("."), self.values()

    def values(self):
        if self.with_jinja:
            return templated_vars(self.source, self.release, ["plain", "table", "other", "base"])
        return host_vars(self.source, self.release, merge=self.merge)

    def run(self, *arguments):
        """The findings that say why it made no edit."""
        options = ["-i", self.source, "--release", self.release, *self.options, "--write", "--format", "json"]
        return findings(json.loads(run(*arguments, *options).stdout)["inventories"][0], "cannot-edit")

    def expected(self, change):
        values = copy.deepcopy(self.before)
        for host in self.scope:
            values[host] = json.loads(json.dumps(values[host]))  # hosts may share one mapping
            change(values[host])
        return values

    def assert_comments_kept(self):
        notes = [sorted(re.findall(r"# note \d+", "".join(files.values()))) for files in (self.files, read("."))]
        assert notes[0] == notes[1]


@contextlib.contextmanager
def fresh_folder():
    start = os.getcwd()
    os.chdir(tempfile.mkdtemp(dir=start))
    try:
        yield
    finally:
        os.chdir(start)


KINDS = st.sampled_from([{}, {}, {"with_jinja": True}, {"merge": True}])


@given(st.randoms(use_true_random=True), KINDS, st.sampled_from(VALUES))
def test_set_gives_the_scope_the_value_and_changes_nothing_else(random, kind, value):
    def give(values):
        for key in case.route[:-1]:
            values = values.setdefault(key, {})
        values[case.route[-1]] = value

    with fresh_folder():
        case = Case(random, **kind)
        assignment = f"{case.name}={json.dumps(value)}"
        if case.run("set", assignment):
            assert case.merge and isinstance(value, dict), "only a merged mapping cannot be replaced"
            assert read(".") == case.files
            return
        assert same(case.values(), case.expected(give))
        case.assert_comments_kept()
        once = read(".")
        assert not case.run("set", assignment)
        assert read(".") == once


@given(st.randoms(use_true_random=True), KINDS)
def test_unset_takes_it_from_the_scope_alone_or_does_nothing(random, kind):
    def take(values):
        for key in case.route[:-1]:
            values = values.get(key, {})
        values.pop(case.route[-1], None)

    with fresh_folder():
        case = Case(random, **kind)
        if refusals := case.run("unset", case.name):
            assert read(".") == case.files
            assert not same(case.before, case.expected(take)), "there was nothing to refuse"
            assert case.options != ["--group", "all"] or "comes from Jinja" in refusals[0]["message"]
            return
        assert same(case.values(), case.expected(take))
        case.assert_comments_kept()
        once = read(".")
        assert not case.run("unset", case.name)
        assert read(".") == once
