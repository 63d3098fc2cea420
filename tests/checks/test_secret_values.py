"""No finding gives away a secret, and none lets the inventory's text act in a report."""

import re

import pytest

from tests.support import commit_all, findings, git, run, write
from tests.support.inventories import CLUSTER_VARS, MIXED_HOSTS, check, encrypted, inventory

# Long, because reports name commits, and a hash can hold a short number by chance.
NUMBER = "7654321098"
MARKER = re.compile(f"hunter2|{NUMBER}", re.IGNORECASE)
HIDDEN = "group_vars/all/hidden.yml"
PASSWORD = ("--vault-password-file", "password")
# Each variable with a value that holds a marker, and the finding that it causes in 2.32.
WRONG = {
    "dns_mode": ("hunter2", "assertion-fails"),
    "metrics_server_enabled": ("hunter2", "boolean-as-text"),
    "kubelet_feature_gates": ("[Hunter2=true]", "unknown-name"),
    "kube_apiserver_feature_gates": ("[hunter2]", "bad-value"),
    "kubelet_custom_flags": ("[--hunter2=1]", "unknown-flag"),
    "kubelet_config_extra_args": ("{hunter2: 1}", "unknown-kubelet-key"),
    "kube_kubeadm_controller_extra_args": ("{hunter2: 1}", "unknown-controller-flag"),
    "kube_kubeadm_scheduler_extra_args": ("{bind-address: hunter2}", "key-shadowed"),
    "kube_scheduler_extenders": ("[{hunter2: 1}]", "unknown-name"),
    "node_labels": ("{hunter2: [1]}", "wrong-type"),
    "nodelocaldns_ip": ("hunter2", "wrong-address"),
    "etcd_heartbeat_interval": (NUMBER, "values-conflict"),
    "containerd_version": (f"1.7.{NUMBER}", "version-pin"),
}


def hide(how, by_reference):
    prefix = "my_password_" if how == "name" else "my_" * by_reference
    text = "".join(f"{prefix}{name}: {value}\n" for name, (value, _) in WRONG.items())
    references = "".join(f"{name}: '{{{{ {prefix}{name} }}}}'\n" for name in WRONG if by_reference)
    files = {HIDDEN: encrypted(text) if how == "vault" else text, "password": "example\n"}
    # The gate gives the upgrade something to commit.
    files[CLUSTER_VARS] = f"{references}drain_fallback_enabled: 'true'\n"
    files[".gitattributes"] = "hidden.yml filter=crypt\n" if how == "filter" else ""
    inventory(files, MIXED_HOSTS)
    commit_all()


def all_that_is_printed():
    source = ("-i", "hosts.ini", *PASSWORD)
    for form in ("text", "json", "markdown", "sarif", "html", "github"):
        yield run("check", *source, "--release", "2.32", "--format", form, code=1)
    for form in ("diff", "json", "markdown", "html"):
        yield run("upgrade", *source, "--from", "2.31", "--to", "2.32", "--format", form)
    yield run("upgrade", *source, "--from", "2.31", "--to", "2.32", "--commit")
    yield [git("log", "--format=%B")]


@pytest.mark.parametrize(
    ("how", "by_reference"), [("vault", False), ("vault", True), ("filter", False), ("filter", True), ("name", True)]
)
def test_a_hidden_value_is_judged_and_not_shown(how, by_reference):
    hide(how, by_reference)
    entry = check(*PASSWORD, release="2.32")
    found = {(name, item["rule"]) for item in entry["findings"] for name in item["variables"]}
    assert found >= {(name, rule) for name, (_, rule) in WRONG.items()}
    text = "".join(str(part) for output in all_that_is_printed() for part in output)
    assert "drain_fallback_enabled" in git("show", "HEAD")
    assert MARKER.findall(text) == []
    assert ("ansible-vault" in text) == (how == "vault" and not by_reference)


@pytest.mark.parametrize(
    "text",
    [
        "dns_mode: URL",
        "kubelet_feature_gates: ['URL']",
        "kubelet_config_extra_args: {'URL': 1}",
        "kube_kubeadm_controller_extra_args: {--password=hunter2: 1}",
        "kube_kubeadm_apiserver_extra_args: {feature-gates: 'URL'}",
        "node_labels: {'URL': a}",
        "dns_mode: '{{ proxy }}'\nproxy: URL",
    ],
)
def test_credentials_in_the_wrong_place_are_not_shown(text):
    inventory(text.replace("URL", "http://me:hunter2@proxy.example.org"))
    entry = check()
    assert findings(entry, level="action-required") + findings(entry, level="warning")
    assert MARKER.findall(str(entry)) == []


@pytest.mark.parametrize("form", ["text", "markdown", "github"])
def test_the_text_of_a_wrong_value_stays_inert(form):
    text = r'"a`\n\n::error::# @all <img src=x>\e[2J"'
    inventory(f"dns_mode: {text}\nkubelet_feature_gates: [{text}]\nnode_labels: {{{text}: a}}\n")
    write(".", {"group_vars/all.yml": f"kube_kubeadm_apiserver_extra_args: {{{text}: 1}}\n"})
    shown = run("check", "-i", "hosts.ini", "--release", "2.31", "--format", form, code=1).stdout
    assert shown.count("@all") >= 4
    assert "\x1b" not in shown and "\n::error::#" not in shown
    assert "@all" not in re.sub("`[^`]*`", "", shown)
