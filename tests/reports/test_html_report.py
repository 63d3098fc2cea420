import re
from html import unescape

import pytest

from migrator.inventory.host_patterns import expand
from migrator.inventory.tree import FileEdit
from migrator.reports.host_ranges import folded
from migrator.reports.html_diff import side_by_side
from tests.support import FIXTURES, HOSTS, run, write

OLD = "kube_version: v1.20.1\nkube_master_cpu_reserved: 300m\n"


def words(page):
    return " ".join(unescape(re.sub(r"<style>.*?</style>|<[^>]*>", " ", page, flags=re.DOTALL)).split())


def test_the_tuning_shows_values_by_set_of_hosts():
    text = words(run("tune", FIXTURES / "prod", "--concurrent", "cron-job=20", "--format", "html").stdout)
    assert "3 hosts cp-[1:3] kubelet nodeStatusReportFrequency unset (10s) 5m" in text
    assert "concurrent-cron-job-syncs unset (5) 20" in text
    assert "14 hosts worker-[01:12], gpu-1, gpu-2" in text
    assert "Roll out and verify" in text


def test_an_upgrade_has_required_actions_first_and_then_every_release():
    write("inv", {"hosts.ini": HOSTS, "group_vars/k8s_cluster.yml": OLD})
    page = run("upgrade", "inv", "--from", "2.25", "--to", "2.28", "--format", "html").stdout
    assert re.findall("<h3>(.*?)</h3>", page)[:2] == ["Required actions", "Route"]
    assert re.findall(r'class="stop[^>]*>([\d.]+)', page) == ["2.26", "2.27", "2.28"]
    assert "kube_version: <mark>v1</mark>.20.1" in page
    assert "Overview" not in page
    assert set(re.findall('href="#(.*?)"', page)) <= set(re.findall('id="(.*?)"', page))


def test_many_inventories_get_an_overview_with_the_urgent_first():
    files = {f"{name}/hosts.ini": HOSTS for name in ("calm", "urgent", "broken")}
    write(".", {**files, "urgent/group_vars/all.yml": "kube_version: 1.20.1\n", "broken/group_vars/all.yml": "a: ["})
    page = run("check", ".", "--release", "2.31", "--format", "html", code=3).stdout
    assert re.findall("<h2>(.*?)</h2>", page) == ["Failed", "Overview", "urgent", "calm"]
    assert "Check 3 inventories" in page
    assert "Nothing to do." in page.partition("<h2>calm")[2]


def test_secrets_next_to_an_edit_are_masked():
    text = "kubelet_config_extra_args:\n  a: 1\nregistry_password: coral-lynx\nproxy: http://me:amber-heron@proxy\n"
    write("inv", {"hosts.ini": HOSTS, "group_vars/k8s_cluster.yml": text})
    page = run("tune", "inv", "--format", "html").stdout
    assert "registry_password: ********" in page
    assert "coral-lynx" not in page
    assert "amber-heron" not in page


def test_lines_are_paired_side_by_side():
    diff = side_by_side(FileEdit("new", "old", "a: 1\nb: 2\r\n", "a: 1\nb: 3\r\nc: 4\n"), str)
    same, changed, added = diff.hunks[0]
    assert [cell.number for cell in same] == [1, 1]
    assert [(cell.start, cell.changed, cell.end) for cell in changed] == [("b: ", "2", ""), ("b: ", "3", "")]
    assert [(cell.kind, cell.number) for cell in added] == [("blank", None), ("added", 3)]
    assert (diff.status, diff.added, diff.removed) == ("moved from old", 2, 1)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["n9", "n10", "n11", "n13", "lone"], ["n[9:11]", "n13", "lone"]),
        (["a03.x", "a01.x", "a02.x"], ["a[01:03].x"]),
        (["n1", "n02", "n3"], ["n1", "n02", "n3"]),
    ],
)
def test_host_ranges_name_exactly_the_same_hosts(names, expected):
    assert folded(names) == expected
    assert sorted(name for pattern in expected for name in expand(pattern)[0]) == sorted(names)
