"""The three formats, and snapshots."""

import json
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.drift.stand_in import Api, Node, control_plane
from tests.support import report, run, write
from tests.support.inventories import CLUSTER_VARS, KUBELET, MIXED_HOSTS, inventory

TUNED = {"nodeStatusReportFrequency": "5m0s", "clusterDomain": "not-compared.example"}
VARIABLES = f"{KUBELET}:\n  nodeStatusReportFrequency: 5m\n"


@pytest.fixture
def saved(connect):
    inventory(VARIABLES, MIXED_HOSTS)
    connect(Api(control_plane("cp1", config=TUNED), control_plane("both", config=503), Node("w1"), Node("gpu1")))
    entry = report("drift", ".", "--save-snapshot", "saved", code=1)
    connect(None)  # from here on, there is no cluster
    return entry


def test_text_groups_nodes_by_outcome(saved):
    text = run("drift", ".", "--snapshot", "saved", code=1).stdout
    assert (
        "Different: 2 nodes\n  w1, gpu1\n"
        "    Component  Setting                    Inventory  Cluster  Set by\n"
        f"    kubelet    nodeStatusReportFrequency  5m         10s      {KUBELET}\n\n"
        "Not fully known: 1 node\n  both\n    Unknown: kubelet `nodeStatusReportFrequency`: kubectl could not"
    ) in text
    assert "As in the inventory: 1 node\n  cp1\n" in text
    limits = " ".join(line for line in text.splitlines() if "ansible-playbook" in line and "--limit" in line)
    assert [host for host in ("cp1", "both", "w1", "gpu1") if host in limits] == ["w1", "gpu1"]
    assert text.endswith("2 of 4 nodes differ from the inventory. Not everything could be compared on 1 host.\n")


def test_the_last_line_counts_nodes_that_were_not_compared(connect):
    inventory()
    connect(Api(control_plane("cp1"), Node("w1"), Node("added-by-hand")))
    assert run("drift", ".").stdout.endswith("on 2 nodes. The inventory lacks 1 node.\n")


def test_a_snapshot_has_only_what_is_compared(saved):
    assert "not-compared" not in Path("saved").read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_snapshot_as_people_save_it(saved, encoding):
    write(".", {"saved": Path("saved").read_text().rstrip().replace("\n", "\r\n").encode(encoding)})
    assert report("drift", ".", "--snapshot", "saved", code=1) == saved


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[:300], "is a damaged snapshot"),
        (lambda text: text.replace('"addresses": [', '"addresses": [1, '), "$.nodes[0].addresses[0]"),
        (lambda text: text.replace('"schema": 1', '"schema": 2'), "another version"),
        (lambda text: '{"kind": "NodeList", "items": []}', "is no snapshot"),
        (lambda text: "", "is no snapshot"),
        (lambda text: b"\x1f\x8b\x08\xff", "is a damaged snapshot"),
    ],
)
def test_a_snapshot_that_cannot_be_used(saved, damage, words):
    write(".", {"saved": damage(Path("saved").read_text())})
    done = run("drift", ".", "--snapshot", "saved", "--format", "json", code=3)
    assert words in done.stderr
    assert words in json.loads(done.stdout)["errors"][0]["message"]


def test_a_snapshot_from_before_the_inventory_changed(saved):
    write(".", {CLUSTER_VARS: VARIABLES.replace("5m", "10s") + "kubelet_max_pods: 9\n"})
    entry = report("drift", ".", "--snapshot", "saved", code=1)
    assert entry["limit"] == "cp1"
    assert {row["host"] for row in entry["unknown"] if "snapshot lacks" in row["reason"]} == {"cp1", "w1", "gpu1"}


def test_a_snapshot_of_another_cluster(saved):
    write(".", {CLUSTER_VARS: "cluster_name: other\n"})
    assert "looks like another one" in run("drift", ".", "--snapshot", "saved", code=2).stderr


def test_saving_replaces_nothing_but_a_snapshot(connect):
    inventory()
    connect(Api(control_plane("cp1"), Node("w1")))
    assert "is no snapshot" in run("drift", ".", "--save-snapshot", "hosts.ini", code=3).stderr
    assert "folder is missing" in run("drift", ".", "--save-snapshot", "absent/saved", code=3).stderr
    run("drift", ".", "--save-snapshot", "saved")
    run("drift", ".", "--save-snapshot", "saved")
    run("drift", ".", "--save-snapshot", "saved", "--snapshot", "saved", code=2)


@pytest.mark.parametrize("format", ["text", "json", "markdown"])
def test_secrets_are_compared_but_neither_printed_nor_saved(connect, format):
    inventory(
        "client_secret: hidden-1\n"
        "kube_kubeadm_apiserver_extra_args:\n"
        "  oidc-client-id: '{{ client_secret }}'\n"
        "  etcd-servers: https://etcd\n"
        "  webhook-password: hidden-2\n"
        "  token-auth-file: /etc/tokens\n"
        f"{KUBELET}: {{staticPodURLHeader: {{X-Key: [hidden-3]}}}}\n"
    )
    flags = "--oidc-client-id=hidden-4 --etcd-servers=https://me:hidden-5@etcd --webhook-password=hidden-6 --x=hidden-7"
    config = {"staticPodURLHeader": {"X-Key": ["hidden-8"]}}
    connect(Api(control_plane("cp1", pods={"kube-apiserver": flags.split()}), Node("w1", config=config)))
    done = run("drift", ".", "--format", format, "--save-snapshot", "saved", code=1)
    assert all(text in done.stdout for text in ("oidc-client-id", "etcd-servers", "webhook-password", "/etc/tokens"))
    assert "hidden" not in done.stdout + done.stderr + Path("saved").read_text()


def test_text_from_the_cluster_stays_text(connect):
    inventory("dns_domain: example.org\n")
    odd = "a|b`\n# <b>c</b> \x1b[2J"
    connect(Api(control_plane("cp1"), Node("w1", config={"clusterDomain": odd}), Node(odd)))
    assert "\x1b" not in run("drift", ".", code=1).stdout
    page = MarkdownIt("commonmark").enable("table").render(run("drift", ".", "--format", "markdown", code=1).stdout)
    assert "<td><code>a|b'\ufffd# &lt;b&gt;c&lt;/b&gt; \ufffd[2J</code></td>" in page
    assert "<b>" not in page
    assert "<h1>" not in page
