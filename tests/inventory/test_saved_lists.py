"""A saved list as the hosts of a dynamic inventory. The real ansible-inventory makes the lists, and is the judge."""

import json
import os
from pathlib import Path

import pytest

from tests.support import findings, listing, read, report, run, write

RELEASE = ("--release", "2.31")
MAPPING = "kubelet_config_extra_args"
OUTPUT = {
    "kube_control_plane": ["cp1"],
    "etcd": ["cp1"],
    "kube_node": {"hosts": ["w1", "w2"], "vars": {"zone": "a"}},
    "k8s_cluster": {"children": ["kube_control_plane", "kube_node"]},
    "_meta": {"hostvars": {"w1": {"ip": "192.0.2.2"}}},
}
VARS = {
    "group_vars/k8s_cluster.yml": f"kube_version: v1.31.4\nkrew_enabled: false\n{MAPPING}:\n  maxPods: 50\n",
    "group_vars/all.yml": "raw: !unsafe '{{ x }}'\nday: 2020-01-01\n"
    "key: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  3132\n",
    "host_vars/w2.yml": f"{MAPPING}:\n  maxPods: 50\n  maxOpenFiles: 9\n",
}
FORMS = {"flat": (), "export": ("--export",), "yaml": ("--yaml",), "script": None}


def dynamic(form, output=OUTPUT, place="inv"):
    """Returns the saved list."""
    write("inv", {**VARS, "cloud.sh": f"#!/bin/sh\n# --list\necho '{json.dumps(output)}'\n"})
    os.chmod("inv/cloud.sh", 0o755)
    text = json.dumps(output) if FORMS[form] is None else listing.printed("-i", "inv/cloud.sh", *FORMS[form])
    name = "saved.yml" if form == "yaml" else "saved.json"
    return write(place, {name: text}) / name


def alarms(entry):
    return [item["rule"] for item in entry["findings"] if item["level"] != "info"]


def with_own_mapping():
    return {**OUTPUT, "_meta": {"hostvars": {"w1": {MAPPING: {"maxPods": 7}}}}}


@pytest.mark.parametrize("form", FORMS)
def test_a_list_beside_the_script_never_goes_stale(form):
    saved = dynamic(form)
    text = saved.read_text()
    entry = report("upgrade", "inv", "--from", "2.27", "--to", "2.28", "--write", code=None)
    assert not {"cannot-edit", "assumed-groups"} & set(alarms(entry))
    assert entry["sources"] == ["inv/cloud.sh", str(saved)]
    assert not alarms(report("tune", "inv", "--release", "2.28", "--write"))
    assert not alarms(report("check", "inv", "--release", "2.28"))
    run("tune", "inv", "--release", "2.28", "--check")
    assert saved.read_text() == text
    for values in listing.host_vars("-i", "inv/cloud.sh").values():
        assert values["kube_version"] == "1.31.4"
        assert "krew_enabled" not in values
        assert {"maxPods", "nodeStatusReportFrequency"} <= values[MAPPING].keys()


@pytest.mark.parametrize("form", FORMS)
def test_a_value_of_the_generator_outranks_the_files_and_is_not_edited(form):
    saved = dynamic(form, with_own_mapping())
    text = saved.read_text()
    entry = report("tune", "inv", *RELEASE, "--write", code=None)
    real = listing.host_vars("-i", "inv/cloud.sh")["w1"][MAPPING]
    refusals = [item for item in findings(entry, "cannot-edit") if item["file"] == str(saved)]
    # host_vars outranks the generator, so that is a place for the edit.
    assert real["maxPods"] == 7
    assert ("nodeStatusReportFrequency" in real) != bool(refusals)
    assert saved.read_text() == text


def test_an_edit_that_the_list_needs_points_at_the_generator():
    dynamic("script", {**OUTPUT, "_meta": {"hostvars": {"w1": {"kube_version": "v1.31.4"}}}})
    (refusal,) = findings(report("upgrade", "inv", "--from", "2.27", "--to", "2.28", code=None), "cannot-edit")
    assert refusal["file"] == "inv/saved.json"
    assert "belongs in what generates" in refusal["message"]


def test_old_group_names_are_the_generators_to_change():
    old = {"kube-master": ["a"], "etcd": ["a"], "kube-node": ["b"], "k8s-cluster": {"children": ["kube-node"]}}
    before = read(write("inv", {"saved.json": json.dumps(old), "group_vars/k8s-cluster.yml": "a: 1\n"}))
    entry = report("upgrade", "inv", "--from", "2.26", "--to", "2.27", "--write", code=None)
    assert "inv/saved.json" in [item["file"] for item in findings(entry, "cannot-edit")]
    assert before.items() <= read("inv").items()


def test_what_was_set_aside_is_said():
    dynamic("flat")
    assert (
        "set aside" not in findings(report("check", "inv", "--release", "2.27", code=None), "saved-hosts")[0]["message"]
    )
    write("inv", {"group_vars/k8s_cluster.yml": VARS["group_vars/k8s_cluster.yml"].replace("31.4", "31.3")})
    (note,) = findings(report("check", "inv", "--release", "2.27", code=None), "saved-hosts")
    assert "for `kube_version` was" in note["message"]


def test_a_list_kept_elsewhere_brings_no_folder_and_is_in_no_command():
    dynamic("script", place="cache")
    write("cache", {"group_vars/all.yml": "not: [read"})
    arguments = ("tune", "-i", "inv/cloud.sh", "-i", "cache/saved.json", *RELEASE)
    assert findings(report("tune", "inv", *RELEASE), "assumed-groups")
    assert not findings(report(*arguments), "assumed-groups")
    commands = [
        line for line in run(*arguments, "--format", "markdown").stdout.split("\n") if "ansible-playbook" in line
    ]
    assert commands
    assert all("inv/cloud.sh" in line and "saved.json" not in line for line in commands)


@pytest.mark.parametrize("path", ["inv", "inv/cloud.sh", "variables only", "ansible.cfg"])
def test_a_list_given_with_a_path_is_the_hosts_of_that_inventory(path):
    dynamic("flat", place="cache")
    if path == "variables only":
        os.remove("inv/cloud.sh")
    if path == "ansible.cfg":
        write(".", {"ansible.cfg": "[defaults]\ninventory = inv/cloud.sh\n"})
    arguments = (path if path.startswith("inv") else "inv", "-i", "cache/saved.json", "--release", "2.27")
    assert not alarms(report("tune", *arguments))
    said = run("tune", *arguments, "--write").stderr
    assert list(read("cache")) == ["saved.json"]
    (way_back,) = [line.split()[1:] for line in said.splitlines() if "--remove" in line]
    assert not alarms(report(*way_back))
    assert read("inv")["host_vars/w2.yml"] == VARS["host_vars/w2.yml"]


def test_a_script_given_with_i_gets_the_list_beside_it():
    dynamic("export")
    assert not alarms(report("tune", "-i", "inv/cloud.sh", "--release", "2.27"))


def test_a_list_alone_says_that_new_files_may_reach_no_host():
    dynamic("script", place="cache")
    (warning,) = findings(report("tune", "-i", "cache/saved.json", *RELEASE), "saved-hosts")
    assert (warning["level"], "each with -i" in warning["action"]) == ("warning", True)
    assert not alarms(report("tune", "-i", "cache/saved.json", "-i", "inv", "--release", "2.27"))


def test_without_the_script_the_commands_ask_for_it():
    dynamic("script")
    Path("inv/cloud.sh").unlink()
    write("inv", {"refresh.sh": "#!/bin/sh\nansible-inventory -i $1 --list > saved.json\n"})
    for arguments in (["inv"], ["-i", "inv/saved.json"]):
        text = run("tune", *arguments, *RELEASE, "--format", "markdown").stdout
        assert 'ansible-playbook -b -i "${INVENTORY:?}" --' in text
        assert "script or plugin file" in text


def test_what_ansible_decrypted_for_the_list_is_not_shown():
    dynamic("script")
    assert "192.0.2.2" in run("explain", "ip", "inv", *RELEASE).stdout
    write("inv", {"host_vars/w1.yml": "$ANSIBLE_VAULT;1.1;AES256\n3132\n"})
    assert "192.0.2.2" not in run("explain", "ip", "inv", *RELEASE).stdout


def test_a_stray_list_is_no_inventory():
    write(".", {"out/inventory.json": json.dumps(OUTPUT), "inv/group_vars/k8s_cluster.yml": ""})
    run("tune", *RELEASE, "--write")
    assert list(read("out")) == ["inventory.json"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"etcd": {"hosts": "cp1"}}, "must be a list of names"),
        ({"_meta": {"hostvars": {"w1": 1}}}, "must be a mapping"),
    ],
)
def test_a_broken_list(change, cause):
    write(".", {"saved.json": json.dumps(OUTPUT | change)})
    assert cause in run("check", "saved.json", *RELEASE, code=3).stderr
