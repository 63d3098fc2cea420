"""Generated inventories in which the user's own variables refer to one that an edit changes."""

from typing import NamedTuple

import yaml
from hypothesis import strategies as st

HOSTS_FILE, EXTRA_FILE = "hosts.yml", "extra.yml"
MEMBERS = {
    "kube_control_plane": ["cp1", "both"],
    "etcd": ["cp1", "e1"],
    "kube_node": ["both", "w1"],
    "lbs": ["lb1"],
}
HOSTS = ["cp1", "both", "e1", "w1", "lb1"]
GROUPS = ["all", "k8s_cluster", *MEMBERS]
OLD_GROUP_NAMES = {"kube_control_plane": "kube-master", "kube_node": "kube-node", "k8s_cluster": "k8s-cluster"}

# In the forms below, NAME is a variable, HOST a host, GROUP a group, and VALUE one of the READS.
READS = [
    "NAME",
    "hostvars[inventory_hostname].NAME",
    "hostvars['HOST'].NAME",
    "hostvars[groups['GROUP'][0]]['NAME']",
    "hostvars['HOST'].get('NAME', 'unset')",
    "lookup('vars', 'NAME')",
]
# Before ansible-core 2.19 `vars` does not expand what it holds, so this is no way to read another template.
COMPUTED_READ = "vars['HEAD' ~ 'TAIL']"
ALIAS = "{{ VALUE }}"
USES = [
    "{{ VALUE | default('unset') }}",
    "{{ VALUE is defined }}",
    "{{ 'is ' ~ VALUE }}",
    "{{ 'on' if VALUE else 'off' }}",
    "before-{{ VALUE }}-after",
]
ACROSS_HOSTS = [
    "{{ groups['GROUP'] | map('extract', hostvars) | selectattr('NAME', 'defined')"
    " | map(attribute='inventory_hostname') | list }}",
    "{{ groups['GROUP'] | map('extract', hostvars) | selectattr('NAME', 'defined') | map(attribute='NAME') | list }}",
    "{{ groups['GROUP'] | map('extract', hostvars, 'NAME') | list }}",
    "{% for host in groups['GROUP'] %}{{ host }}={{ hostvars[host].NAME | default('unset') }};{% endfor %}",
    "{% for host in query('inventory_hostnames', 'GROUP:!HOST') %}{{ hostvars[host].get('NAME', '') }};{% endfor %}",
]
SHADOWS = [
    "{% set NAME = 'local' %}{{ NAME }}",
    "{% set NAME = NAME | default('unset') %}is {{ NAME }}",
    "{% for NAME in ['one', 'two'] %}{{ NAME }};{% endfor %}",
    "{% for NAME in ['one'] %}{{ NAME }};{% endfor %}{{ NAME | default('unset') }}",
]
GROUP_USES = [
    "{{ groups['GROUP'] }}",
    "{{ groups['GROUP'] | length > 1 }}",
    "{{ groups.get('GROUP', []) | join(',') }}",
    "{{ groups['GROUP_HEAD' ~ 'GROUP_TAIL'] | first }}",
    "{{ 'GROUP' in groups }}",
    "{{ 'GROUP' in group_names }}",
    "{{ inventory_hostname in groups['GROUP'] }}",
    "{{ 'GROUP' in hostvars['HOST'].group_names }}",
    "{{ group_names | join(',') }}",
    "{{ group_names | intersect(['GROUP', 'lbs']) | length }}",
    "{{ group_names | select('match', 'kube-') | list }}",
    "{{ query('inventory_hostnames', 'GROUP') }}",
    "{{ query('inventory_hostnames', 'all:!GROUP') }}",
    "{{ lookup('inventory_hostnames', 'GROUP:&etcd') }}",
    "{% for host in groups['GROUP'] %}{{ host }};{% endfor %}",
    "{% for group in ['GROUP', 'etcd'] %}{{ groups[group] | length }};{% endfor %}",
    "{% set group = 'GROUP' %}{{ groups[group] | last }}",
]


class Subject(NamedTuple):
    """A variable that an edit changes, the values that it may have, and the forms that suit their type."""

    name: str
    values: list
    uses: list
    is_always_set: bool = True


class Place(NamedTuple):
    kind: str
    owner: str = ""


class Inventory(NamedTuple):
    files: dict
    user_variables: list


EVERYWHERE = Place("group_vars", "all")
PLACES = [
    *(Place("group_vars", group) for group in GROUPS),
    *(Place("host_vars", host) for host in HOSTS),
    *(Place("inline group", group) for group in ("all", "kube_node", "lbs")),
    *(Place("inline host", host) for host in ("cp1", "e1", "lb1")),
    Place("extra"),
]
# Half are seen by the whole cluster, or most chains would break off at an undefined link.
places = st.one_of(st.sampled_from([EVERYWHERE, Place("group_vars", "k8s_cluster")]), st.sampled_from(PLACES))


@st.composite
def inventories(draw, subjects, settings, has_old_groups):
    """The subjects in some layers, `settings` for all hosts, and chains of the user's variables."""
    group_names = {group: group for group in GROUPS}
    if has_old_groups:
        group_names.update(OLD_GROUP_NAMES)
    layers = {EVERYWHERE: dict(settings)}
    for subject in subjects:
        for place in draw(st.lists(places, min_size=int(subject.is_always_set), max_size=3, unique=True)):
            layers.setdefault(place, {})[subject.name] = draw(st.sampled_from(subject.values))

    user_variables = []
    # Sometimes only one chain, since any reference that cannot be rewritten may have the whole edit refused.
    for letter in draw(st.sampled_from(["abcd", "a", "abc"])):
        subject = draw(st.sampled_from(subjects))
        for name, template in draw(_chains(f"my_{letter}", subject, list(group_names.values()), has_old_groups)):
            user_variables.append(name)
            layers.setdefault(draw(places), {})[name] = template
            if draw(st.integers(0, 4)) == 4:
                layers.setdefault(draw(st.sampled_from(PLACES)), {}).setdefault(name, "overridden")
    return Inventory(_files(layers, group_names), user_variables)


@st.composite
def _chains(draw, prefix, subject, groups, may_start_at_group):
    """[(name, template)]. The first refers to the subject or to a group, and each other to the one before."""
    chain = []
    target, uses = subject.name, [*subject.uses, *USES]
    for depth in range(1, draw(st.integers(1, 3)) + 1):
        kinds = [[ALIAS], uses, uses, ACROSS_HOSTS]
        reads = READS
        if depth == 1:
            kinds.append(SHADOWS)
            reads = [*READS, COMPUTED_READ]
            if may_start_at_group:
                kinds += [GROUP_USES] * len(kinds)
        elif any("hostvars" in template or "vars[" in template for _, template in chain):
            # Before ansible-core 2.19, a value that is read through `hostvars` can use neither that nor `vars`.
            kinds.remove(ACROSS_HOSTS)
            reads = [read for read in READS if "hostvars" not in read]
        form = draw(st.sampled_from(draw(st.sampled_from(kinds))))
        read = draw(st.one_of(st.just("NAME"), st.sampled_from(reads)))
        template = _filled(form, read, target, draw(st.sampled_from(HOSTS)), draw(st.sampled_from(groups)))
        target = f"{prefix}{depth}"
        chain.append((target, template))
        if form != ALIAS:
            uses = USES  # the value no longer has the subject's type
    return chain


def _filled(form, read, name, host, group):
    words = {
        "VALUE": read,
        "GROUP_HEAD": group[:2],
        "GROUP_TAIL": group[2:],
        "GROUP": group,
        "HEAD": name[:4],
        "TAIL": name[4:],
        "NAME": name,
        "HOST": host,
    }
    for placeholder, word in words.items():
        form = form.replace(placeholder, word)
    return form


def _files(layers, group_names):
    groups = {"all": {}, "k8s_cluster": {}}
    for group, hosts in MEMBERS.items():
        groups[group] = {"hosts": {host: {} for host in hosts}}
    groups["k8s_cluster"]["children"] = {group_names["kube_control_plane"]: {}, group_names["kube_node"]: {}}

    documents = {EXTRA_FILE: {"deployed_by": "tests"}}
    for place, variables in layers.items():
        if place.kind == "group_vars":
            documents[f"group_vars/{group_names[place.owner]}.yml"] = variables
        elif place.kind == "host_vars":
            documents[f"host_vars/{place.owner}.yml"] = variables
        elif place.kind == "inline group":
            groups[place.owner]["vars"] = variables
        elif place.kind == "inline host":
            home = next(group for group, hosts in MEMBERS.items() if place.owner in hosts)
            groups[home]["hosts"][place.owner] = variables
        else:
            documents[EXTRA_FILE].update(variables)

    root = groups.pop("all")
    root["children"] = {group_names[group]: content for group, content in groups.items()}
    documents[HOSTS_FILE] = {"all": root}
    return {path: _dump(document) for path, document in documents.items() if document}


class _DumperWithoutAliases(yaml.SafeDumper):
    def ignore_aliases(self, data):
        return True


def _dump(document):
    return yaml.dump(document, Dumper=_DumperWithoutAliases, sort_keys=False, width=1000)
