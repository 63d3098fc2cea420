"""Tuning and then removing restores the original bytes, and keeps what people added in between."""

import os
import re
from collections import Counter

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tests.pipeline.test_properties import FEWER, PLACES, scratch
from tests.support import FIXTURES, findings, read, write
from tests.support.ansible import host_vars
from tests.support.inventories import CONTROLLER, KUBELET, MIXED_HOSTS, inventory, tune

FORMS = sorted(path for path in (FIXTURES / "yaml-forms").iterdir() if not path.name.startswith(("bad-", "vault-")))
VALUES = [
    *("", " {}", " { }", " null", " ~  # none yet", " []", "\n  # v: 1"),
    *("\n  v: 1", "\n    v: 1  # why\n    # w: 2", "\n  v: |\n    text", "\n  v: |+\n    text\n"),
    *(" {v: 1}", " { v: 1 }  # why", " {v: 1,}", " {\n  v: 1,\n}", " {\n  v: 1\n}"),
    *(' "{{ base }}"', " '{{ base }}'", ' "{{ nothing }}"', ' "{{ base | default({}, true) }}"', ' "{{ (base) }}"'),
    *(' "{{ base if true else {} }}"', ' "{{nothing if true else base}}"', " >-\n  {{ base\n     | combine({}) }}"),
]
SHARING = [
    "_NAME: &NAME\n  v: 1\nNAME: *NAME",
    "_NAME: &NAME {}\nNAME: *NAME  # shared",
    "_NAME: &NAME {v: 1}\nNAME:\n  <<: *NAME",
    "NAME: &NAME\n  v: 1\n  # why\n  w: 2\n_NAME: *NAME",
    "NAME: &NAME {v: 1}\n_NAME: *NAME",
    "# NAME:\n#   v: 1",
]
OTHER_LINES = [
    st.sampled_from(["kubelet_status_report_frequency: 2m", "# Ours.\nkubelet_status_report_frequency:  '3m'  # why"]),
    st.sampled_from(["kube_controller_concurrent_cron_job_syncs: 7", "# kube_controller_api_qps: 1"]),
    st.sampled_from(["kubelet_status_update_frequency: 15s", "kubelet_max_pods: 110", "kubelet_x: |\n  text"]),
    st.sampled_from(["kube_controller_x: 1\n  # deeper", "# A remark.", "dns_mode: coredns"]),
]
INLINE = [
    "",
    f"[kube_node:vars]\n{KUBELET}={{'v': 1}}\nkubelet_status_report_frequency = 2m\n",
    f'[all:vars]\n{CONTROLLER}={{"v": 1}}  # why\n{KUBELET}=None\n',
    f"[k8s_cluster:vars]\n{CONTROLLER}={{}}\n{KUBELET}='{{{{ base }}}}'\n",
    f"""[zone]\ncp1 {CONTROLLER}="{{'v': 1}}" kube_controller_api_qps=25 {KUBELET}={{}}  # why\nw1 {KUBELET}=[]\n""",
]
OPTIONS = [
    (),
    ("--component", "kubelet"),
    ("--component", "controller-manager", "--concurrent", "cron-job=20"),
    ("--status-report-frequency", "4m", "--status-update-frequency", "20s", "--api-qps", "50"),
]


def mapping(name):
    return st.sampled_from([f"NAME:{value}" for value in VALUES] + SHARING).map(lambda text: text.replace("NAME", name))


@st.composite
def vars_file(draw):
    kinds = draw(st.lists(st.sampled_from([mapping(KUBELET), mapping(CONTROLLER), *OTHER_LINES]), unique_by=id))
    body = "".join(draw(kind) + draw(st.sampled_from(["\n", "\n", "\n\n", "\n\n\n"])) for kind in kinds)
    body = body or draw(st.sampled_from(["", "{}\n", "null  # nothing\n", "\n"]))
    text = draw(st.sampled_from(["", "---\n", "# Header.\n", "---\n# Header.\n\n", "---\n\n"])) + body
    text += draw(st.sampled_from(["", "", "...\n"])) if kinds and "---" in text else ""
    text = text.rstrip("\n") if draw(st.integers(0, 4)) == 4 else text
    return draw(st.sampled_from(["", "", "\ufeff"])) + text.replace("\n", draw(st.sampled_from(["\n", "\n", "\r\n"])))


@st.composite
def inventories(draw):
    places = st.sampled_from([*PLACES[:5], *PLACES[6:], "extra.yml"])
    return {
        "hosts.ini": MIXED_HOSTS + draw(st.sampled_from(INLINE)) + "[all:vars]\nbase={'w': 2}\nnothing=None\n",
        "ansible.cfg": f"[defaults]\nhash_behaviour = {draw(st.sampled_from(['replace', 'replace', 'merge']))}\n",
        "extra.yml": "",
        **draw(st.dictionaries(places, vars_file(), max_size=3)),
    }


def run_tune(*options):
    return tune("-e", "@extra.yml", *options)


def folders():
    return {folder for folder, _, _ in os.walk(".")}


@FEWER
@given(inventories(), st.lists(st.sampled_from(OPTIONS), min_size=1, max_size=2), st.sampled_from([None, 1, 2]))
def test_the_original_bytes_come_back(files, runs, first):
    with scratch():
        write(".", files)
        before = folders()
        for options in runs:
            run_tune(*options)
        if first:
            run_tune("--remove", *OPTIONS[first][:2])
        assert not findings(run_tune("--remove"), "cannot-edit")
        assert (read("."), folders()) == (files, before)


def additions(text, number):
    """What a person could put into the file: a comment, a variable or an entry, at any line where it is valid."""
    lines, data = text.removeprefix("\ufeff").splitlines(keepends=True), loaded(text)
    new_lines = [f"# Added {number}.", f"  # Added {number}.", f"added_{number}: 1", f"  added_{number}: 1"]
    for index in range(len(lines) + text.endswith("\n")):
        for line in new_lines:
            edited = "".join([*lines[:index], line, "\r\n" if "\r" in text else "\n", *lines[index:]])
            if loaded(edited) is not None and without_added(loaded(edited)) == without_added(data):
                yield line.strip(), "\ufeff" * text.startswith("\ufeff") + edited


def loaded(text):
    try:
        return yaml.load(text, yaml.CSafeLoader) or {}
    except yaml.YAMLError:
        return None


def without_added(value):
    if not isinstance(value, dict):
        return value
    return {key: without_added(item) for key, item in value.items() if not key.startswith("added_")}


def added(value):
    items = value.items() if isinstance(value, dict) else ()
    return {(key, *rest) for key, item in items for rest in ([()] if key.startswith("added_") else added(item))}


def comments(files):
    return Counter(comment.strip() for text in files.values() for comment in re.findall(r"# .*", text))


@FEWER
@given(inventories(), st.sampled_from(OPTIONS), st.data())
def test_what_people_added_in_between_stays(files, options, data):
    merge = "merge" in files["ansible.cfg"]

    def resolved():
        """With the file of extra variables as one more host."""
        return {**host_vars("hosts.ini", merge=merge), "extra": loaded(read(".")["extra.yml"])}

    with scratch():
        write(".", files)
        original = resolved()
        run_tune(*options)
        tuned, lines = read("."), []
        edited = sorted(name for name in tuned if name.endswith(".yml") and tuned[name] != files.get(name))
        for number in range(3 if edited else 0):
            name = data.draw(st.sampled_from(edited))
            line, tuned[name] = data.draw(st.sampled_from(list(additions(tuned[name], number))))
            lines.append(line)
        write(".", tuned)
        meanwhile = resolved()

        assert not findings(run_tune("--remove"), "cannot-edit")

        left = read(".")
        assert comments(left) == comments(files) + Counter(line for line in lines if line.startswith("#"))
        assert all(line in "".join(left.values()) for line in lines)
        for host, variables in resolved().items():
            assert added(variables) == added(meanwhile[host])
            assert without_empty(without_added(variables)) == without_empty(original[host])
        assert run_tune("--remove")["changes"] == []


def without_empty(variables):
    return {name: value for name, value in variables.items() if value}


@pytest.mark.parametrize("form", FORMS, ids=lambda path: path.name)
def test_every_form_of_yaml_comes_back(form):
    inventory({f"group_vars/k8s_cluster{form.suffix}": form.read_bytes()})
    before = read(".")
    assert tune()["changes"]
    tune("--remove")
    assert read(".") == before


@pytest.mark.parametrize("text", ["---", "--- {}", "{}", "# a\r\nnull  # b", "--- ~  # a\n", "\n---\n\n", "---\r{}\r"])
def test_an_empty_document_comes_back(text):
    inventory(text)
    tune()
    tune("--remove")
    assert read(".")["group_vars/k8s_cluster.yml"] == text
