"""Exactly the values that differ are reported. Real Ansible's templated values are the judge."""

import copy
import json
import random
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from hypothesis import settings

from migrator.review.comparing import compare_readings
from tests.plan.references import ACROSS_HOSTS, ALIAS, GROUP_USES, READS, USES, _filled
from tests.review.values.sites import UNSET, data, site
from tests.support import write
from tests.support.ansible import HAS_STRICT_TYPES
from tests.support.templated import ERROR, templated_vars

SALT = "" if settings().derandomize else f"{random.getrandbits(32):x}-"
MEMBERS = {
    "kube_control_plane": ["cp1", "both"],
    "etcd": ["cp1", "e1"],
    "kube_node": ["both", "w1", "w2", "w3"],
    "gpu": ["w2", "w3"],
    "lbs": ["lb1", "lb2"],
}
HOSTS = ["cp1", "both", "e1", "w1", "w2", "w3", "lb1", "lb2"]
EXTRA, EVERYWHERE = ("extra", ""), ("group_vars", "all")
PLACES = [
    *((kind, group) for kind in ("group_vars", "group") for group in ("all", "k8s_cluster", *MEMBERS)),
    *((kind, host) for kind in ("host_vars", "host") for host in HOSTS),
    *[EVERYWHERE] * 8,
    EXTRA,
]
# Checked against Kubespray's tags, so that the judge does not take our catalog's word.
DEFAULTS = {
    "2.27": {"etcd_snapshot_count": "10000", "kubelet_max_pods": 110, "kubelet_config_extra_args": {}},
    "2.28": {"etcd_snapshot_count": "100000", "kubelet_max_pods": 110, "kubelet_config_extra_args": {}},
}
for _defaults in DEFAULTS.values():
    _defaults |= {"cluster_name": "cluster.local", "dns_domain": "{{ cluster_name }}"}
# Before 2.19 Ansible makes text of most numbers that pass a template, so no two values of these have one text.
REFERRED_TO = {
    "my_word": ["red", "green", "blue"],
    "my_number": [1, 2, 30],
    "kubelet_max_pods": [110, 200],
    "etcd_snapshot_count": ["10000", "100000", "7"],
    "cluster_name": ["cluster.local", "prod.local"],
}
CHAINS = ["first_a", "first_b", "first_c", "second_a", "second_b"]
MAPPINGS = ["my_mapping", "kubelet_config_extra_args"]
NAMES = [*REFERRED_TO, *CHAINS, *MAPPINGS, "my_typed", "my_domain"]
EDITS = ["change"] * 4 + ["add"] * 3 + ["remove", "move", "move", "reorder", "join", "leave", "release"]
GROUP_FORMS = [form for form in GROUP_USES if "'match'" not in form and "'GROUP' in groups }}" not in form]


def value_for(name, chance):
    if name in REFERRED_TO:
        return chance.choice(REFERRED_TO[name])
    if name == "my_typed":
        return chance.choice([1, "1", True, 1.0, None, "", [1], ["1"], [], {}, {"a": 1}])
    if name == "my_domain":
        return chance.choice(["svc.{{ dns_domain | default('none') }}", "svc.cluster.local"])
    if name in MAPPINGS:
        leaves = [1, 2, "1", None, [1, 2], [2, 1], "{{ my_word | default('red') }}", "red", "{{ inventory_hostname }}"]
        inner = {key: chance.choice(leaves) for key in chance.sample("xy", chance.randint(0, 2))}
        return {key: chance.choice([*leaves, inner, inner]) for key in chance.sample("abc", chance.randint(0, 3))}
    if name.startswith("first"):
        forms, reads, target = [[ALIAS], USES, USES, ACROSS_HOSTS, GROUP_FORMS], READS, chance.choice([*REFERRED_TO])
    else:
        forms, reads, target = [USES], ["NAME", "lookup('vars', 'NAME')"], chance.choice(CHAINS[:3])
    form = chance.choice(chance.choice(forms))
    return _filled(form, chance.choice(reads), target, chance.choice(HOSTS), chance.choice([*MEMBERS]))


def generate(chance):
    layers = {}
    for name in NAMES:
        places = chance.sample(PLACES, chance.randint(0, 3)) + [EVERYWHERE] * (name in ("my_word", "my_number"))
        for place in places:
            layers.setdefault(place, {})[name] = value_for(name, chance)
    return {"layers": layers, "members": copy.deepcopy(MEMBERS), "merge": chance.random() < 0.3, "release": "2.27"}


def edit(inventory, chance, kind):
    layers = inventory["layers"]
    place = chance.choice([place for place, variables in layers.items() if variables])
    name, group = chance.choice([*layers[place]]), chance.choice([*MEMBERS])
    members = inventory["members"][group]
    match kind:
        case "change":
            layers[place][name] = value_for(name, chance)
        case "add":
            name = chance.choice(NAMES)
            layers.setdefault(chance.choice(PLACES), {})[name] = value_for(name, chance)
        case "remove":
            del layers[place][name]
        case "move":
            value = layers[place].pop(name)
            layers.setdefault(chance.choice(PLACES), {})[name] = value
        case "reorder":
            layers[place] = dict(reversed(layers[place].items()))
            members.reverse()
        case "join":
            members[:] = dict.fromkeys([*members, chance.choice([*HOSTS, "new1"])])
        case "leave" if len(members) > 1:
            members.remove(chance.choice(members))
        case "merge":
            inventory["merge"] = not inventory["merge"]
        case "release":
            inventory["release"] = "2.28"


def written(folder, inventory):
    groups = {group: {"hosts": dict.fromkeys(hosts)} for group, hosts in inventory["members"].items()}
    groups["k8s_cluster"] = {"children": dict.fromkeys(["kube_control_plane", "kube_node"])}
    groups["all"] = {"hosts": dict.fromkeys(HOSTS)}
    documents = {"hosts.yml": groups, "extra.yml": {"deployed_by": "tests"}}
    for (kind, owner), variables in inventory["layers"].items():
        if kind == "group":
            groups[owner]["vars"] = variables
        elif kind == "host":
            groups["all"]["hosts"][owner] = variables
        else:
            documents.setdefault("extra.yml" if kind == "extra" else f"{kind}/{owner}.yml", {}).update(variables)
    files = {path: yaml.safe_dump(json.loads(json.dumps(item)), sort_keys=False) for path, item in documents.items()}
    behaviour = "merge" if inventory["merge"] else "replace"
    return write(folder, {**files, ".git/HEAD": "", "ansible.cfg": f"[defaults]\nhash_behaviour = {behaviour}\n"})


def read_by_both(folder, inventory):
    hosts, extra = written(folder, inventory) / "hosts.yml", folder / "extra.yml"
    release = inventory["release"]
    judged = templated_vars(hosts, release, NAMES, extra, DEFAULTS[release], inventory["merge"])
    return SimpleNamespace(site=site(hosts, release, extra_vars=(str(extra),)), judged=judged, release=release)


def entries(old, new, key=()):
    if json.dumps(old, sort_keys=True) == json.dumps(new, sort_keys=True):
        return
    mappings = [side for side in (old, new) if side != UNSET]
    if all(isinstance(side, dict) for side in mappings) and any(mappings):
        for part in {part for side in mappings for part in side}:
            yield from entries(
                *(UNSET if side == UNSET else side.get(part, UNSET) for side in (old, new)), (*key, part)
            )
    else:
        yield key, old, new


def text(name, value):
    if name not in CHAINS:
        return json.dumps(value, sort_keys=True)
    return "" if value is None else str(value)  # from 2.19 on, a template that prints nothing gives null


def is_only_a_default(name, host, sides):
    """Defaults that come or go with a host's groups are not listed."""
    return not any(name in layer.values for side in sides for layer in layers_of(side.cluster, host))


def is_spelt_out_default(name, value, other, side):
    """A host outside Kubespray's groups has no value until the default is written for all hosts."""
    return value == UNSET and other == DEFAULTS[side.release].get(name, ERROR)


def layers_of(cluster, host):
    profile = cluster.profile_of[host]
    return [*profile.layers, *cluster.own.by_host.get(host, ()), *profile.above]


def judge(name, host, differences, old, new):
    """Holds our differences of one variable on one host against Ansible's. Gives the number of entries compared."""
    was, now = (side.judged[host].get(name, UNSET) for side in (old, new))
    ours = [item for item in differences if item.variable == name]
    links = CHAINS[:3] if name.startswith("second") else []
    if not HAS_STRICT_TYPES and any(side.judged[host].get(link) == "0" for link in links for side in (old, new)):
        return 0  # before 2.19 a count of 0 becomes text, which is true
    broken = {link for link in (name, *links) for side in (old, new) if side.judged[host].get(link) == ERROR}
    if broken:
        # We allow that a playbook defines what is lacking. So we may report more, or the broken link in its place.
        assert was == now or ours or any(item.variable in broken for item in differences)
        return 0
    layers = [layer for side in (old, new) for layer in layers_of(side.site.cluster, host)]
    if HAS_STRICT_TYPES and any(not side.is_known for item in ours for side in (item.before, item.after)):
        # From 2.19 on, the `vars` lookup of a missing name is undefined, and no error. We give the expression.
        assert any("lookup('vars'" in str(layer.values.get(link)) for link in (name, *links) for layer in layers)
        return 0
    is_spelt_out = is_spelt_out_default(name, was, now, old) or is_spelt_out_default(name, now, was, new)
    if is_spelt_out or (UNSET in (was, now) and is_only_a_default(name, host, (old.site, new.site))):
        assert not ours
        return 0
    found = [(item.key, text(name, data(item.before)), text(name, data(item.after))) for item in ours]
    wanted = [(key, text(name, left), text(name, right)) for key, left, right in entries(was, now)]
    assert sorted(found) == sorted(row for row in wanted if row[1] != row[2])
    return len(wanted)


@pytest.mark.parametrize("first_edit", ["change", "move", "join", "leave", "merge", "release"])
def test_exactly_the_expanded_values_that_differ_are_reported(first_edit):
    compared = 0
    for number in range(max(settings().max_examples // 8, 4)):
        seed = f"{SALT}{first_edit}-{number}"
        print("seed", seed)
        chance = random.Random(seed)
        original = generate(chance)
        edited = copy.deepcopy(original)
        for kind in (first_edit, *chance.choices(EDITS, k=chance.randint(0, 4))):
            edit(edited, chance, kind)
        old, new = read_by_both(Path(seed, "old"), original), read_by_both(Path(seed, "new"), edited)
        comparison = compare_readings(old.site, new.site)
        assert comparison.hosts_added == sorted(new.judged.keys() - old.judged.keys())
        assert {item.variable for item in comparison.differences if item.place} <= set(NAMES)
        for host in HOSTS:
            differences = [item for item in comparison.differences if host in item.hosts]
            compared += sum(judge(name, host, differences, old, new) for name in NAMES)
    assert compared > 5
