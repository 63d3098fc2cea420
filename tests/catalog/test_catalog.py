import re
from typing import get_args

import pytest
import yaml

from migrator.catalog import history, kubernetes
from migrator.catalog import release as release_module
from migrator.catalog.conditions import FAMILY_MATTERS, VERSION_MATTERS
from migrator.catalog.downloads import downloads
from migrator.catalog.kubernetes_data import controller_data
from migrator.catalog.release import all_rules, general_findings, releases
from migrator.catalog.rules import AnyRule, Custom, Function, KeepDefault, Notice, RemoveVariables
from migrator.effective.conditions import spelt_out
from migrator.errors import UsageError
from migrator.inventory import sandbox
from migrator.syntax.schema import SchemaFile
from migrator.upgrade import operations
from migrator.upgrade.custom import FUNCTIONS
from tests.support import HOSTS, ROOT, report, run, write

RULES = [rule for release in releases() for rule in release.rules]
VALID = {"id": "x", "op": "notice", "safety": "safe", "note": "n", "source": "s", "example": {"before": ""}}


def test_ids_are_unique_and_sources_are_upstream():
    assert len(all_rules()) == len(RULES)
    assert not all_rules().keys() & general_findings().keys()
    assert [
        rule.id for rule in RULES if not rule.source.startswith("https://github.com/kubernetes-sigs/kubespray/")
    ] == []


def test_released_ids_are_kept():
    released = (ROOT / "tests/catalog/released-ids.txt").read_text().split()
    assert set(released) <= {*all_rules(), *general_findings()}


def test_every_operation_and_function_exists_and_is_used():
    assert operations.OPERATIONS.keys() == set(get_args(AnyRule)) == set(map(type, RULES))
    assert {rule.function for rule in RULES if isinstance(rule, Custom)} == FUNCTIONS.keys() == set(get_args(Function))


def test_every_condition_compiles():
    flags = [row.when for row in controller_data().set_by_kubespray]
    of_rules = [rule.when for rule in RULES] + [rule.in_use for rule in RULES if isinstance(rule, RemoveVariables)]
    of_rules += [text for rule in RULES if isinstance(rule, KeepDefault) for text in rule.computed.values()]
    of_rules += [rule.warn_when for rule in RULES if isinstance(rule, Notice)]
    conditions = filter(None, [*of_rules, *flags, *VERSION_MATTERS.values(), *FAMILY_MATTERS.values()])
    for text in conditions:
        assert sandbox._compile(f"{{{{ {spelt_out(text)} }}}}")


def test_a_rule_that_holds_does_not_look_at_the_release_before():
    assert [rule.id for rule in RULES if rule.holds and "before." in rule.when] == []


@pytest.mark.parametrize("tag", sorted(history.tags().values()))
def test_kubesprays_own_defaults_raise_no_finding(tag):
    old_names = HOSTS.replace("kube_control_plane", "kube-master").replace("kube_node", "kube-node")
    write(".", {"hosts.ini": old_names.replace("k8s_", "k8s-") if tag.startswith("v2.15") else HOSTS})
    found = report("check", "hosts.ini", "--release", tag)["findings"]
    assert [finding["rule"] for finding in found if "cannot tell" in finding["message"]] == []


def test_the_generated_data_covers_every_release():
    names = [str(release) for release in releases()]
    assert history.tables().releases == list(downloads(releases()[-1]).releases) == names
    rows = controller_data().set_by_kubespray
    assert any(releases()[-1].is_in(row.releases) for row in rows)


def test_every_general_finding_in_the_source_is_described():
    source = "".join(path.read_text() for path in (ROOT / "migrator").rglob("*.py"))
    made = set(re.findall(r'(?:Finding|Problem|_finding)\(\s*"([a-z-]+)"', source)) - {
        "kubelet-status-update-frequency"
    }
    assert made <= general_findings().keys()
    assert [name for name in general_findings() if f'"{name}"' not in source] == []


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"colour": "red"}, ":13: unknown key `colour`"),
        ({"pairs": []}, ":13: unknown key `pairs`"),
        ({"op": "rename"}, ":6: `names` is missing"),
        ({"op": "explode"}, ":7: `op` cannot be 'explode'"),
        ({"safety": "manual"}, ":6: this entry is not safe, so it needs an action"),
        ({"level": "loud"}, ":13: `level` cannot be 'loud'"),
        ({"example": {"before": "", "later": ""}}, ":13: unknown key `later`"),
        ({"variables": "kube_foo"}, ":13: `variables` must be a list"),
        ({"op": "rename", "names": "a"}, ":13: `names` must be a mapping"),
        ({"op": "custom", "function": "f", "variables": []}, ":13: `function` cannot be 'f'"),
        ({"op": "pin", "computed": {"a": "1", "b": []}}, ":15: `b` needs a text"),
        ({"holds": "2.x"}, ":13: `holds` is no range of releases"),
        ({"op": "rename", "names": {}, "holds": "2.28-"}, ":6: this entry has `holds`, which only a notice"),
        ({"op": "replace-text", "pattern": "(", "replacement": "", "variables": []}, ":13: `pattern` is no regular"),
    ],
)
def test_a_faulty_rule_fails_at_load_with_its_line(monkeypatch, changes, words):
    data = {"ref": "r", "source": "s", "kubernetes": {}, "ansible_core": "a", "rules": [{**VALID, **changes}]}
    file = SchemaFile("2.99.yml", yaml.safe_dump(data, sort_keys=False))
    monkeypatch.setattr(release_module, "read_file", lambda *parts: (file, data))
    with pytest.raises(UsageError, match=re.escape(words)):
        len(release_module.Release(99).rules)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5m", 300),
        ("1h30m", 5400),
        ("1.5m", 90),
        (".5h", 1800),
        ("+5m", 300),
        ("300000ms", 300),
        ("-5m", -300),
        ("0", 0),
    ]
    + [(text, None) for text in (300, "300", 0, "5M", "1d", "5min", "5 m", "", None, "2562048h")],
)
def test_durations_are_read_as_the_kubelet_does(text, expected):
    assert kubernetes.seconds(text) == expected


def test_the_rule_reference_is_up_to_date():
    assert (ROOT / "docs/rules.md").read_text() == run("rules", "--format", "markdown").stdout, "run `make docs`"


def test_rules_lists_all_and_shows_one():
    assert len(run("rules").stdout.splitlines()) == len(RULES) + len(general_findings())
    assert "+ipv6_stack" in run("rules", "dual-stack-renamed").stdout
    assert "did you mean dual-stack-renamed" in run("rules", "dual-stack-rename", code=2).stderr
