"""The instructions that bring an inventory's values to each part of a running cluster.

`only` narrows them to some hosts. No text names an inventory, so that reports can fold those of many.
"""

import os
from collections.abc import Iterable, Iterator, Sequence

from migrator.catalog import rollout
from migrator.catalog.playbook import CONTROL_PLANE, is_in
from migrator.catalog.release import Release
from migrator.catalog.rollout import (
    CLUSTER_PLAYBOOK,
    CONTROLLER_MANAGER,
    KUBEADM_CONFIG,
    POD_TITLES,
    UPGRADE_PLAYBOOK,
    Instruction,
)
from migrator.effective.cohort import split_hosts
from migrator.effective.site import Site
from migrator.rollout.commands import Playbooks, options, own_command
from migrator.rollout.limits import Limits
from migrator.rollout.wrappers import OwnPlaybooks

NO_TAGS_ON_FLATCAR = "On Flatcar and Fedora CoreOS, leave out `--tags`"
_DRAINS_FLATCAR = f"{NO_TAGS_ON_FLATCAR}, and each node that it reaches is drained in turn"
WAY_BACK = "The way back: revert this change, and roll that out with the same steps."


def known_release(site: Site) -> Release | None:
    return site.release if site.target.pin else None


def kubelets(site: Site, only: Sequence[str] = ()) -> list[Instruction]:
    limits, tags = Limits(site), rollout.kubelet_tags(known_release(site))
    if site.target.command:
        text = (
            f"Roll out to the kubelets with your own command. It must run {CLUSTER_PLAYBOOK}, where"
            f" `{options(tags, limits.of_kubelets(only))}` is enough: that restarts the kubelets and drains nothing."
        )
        text += "" if limits.obstacle else " Take one node first and then batches, with facts.yml before any `--limit`."
        return [*opening(site, limits), Instruction(text, (site.target.command,))]
    playbooks = Playbooks(site)
    if limits.obstacle:
        text = (
            "Restart each kubelet whose settings change: the control plane's one at a time, then the workers' 20% at a"
            " time. Watch the nodes, and interrupt it if one is not Ready. With these tags nothing is drained, and pods"
            f" keep running. {_DRAINS_FLATCAR}."
        )
        command = playbooks.command([UPGRADE_PLAYBOOK], tags)
        return [*opening(site, limits), *own_playbook(site, UPGRADE_PLAYBOOK), Instruction(text, (command,))]
    first, *batches = (playbooks.command([CLUSTER_PLAYBOOK], tags, limit) for limit in limits.waves(only))
    text = (
        "Restart one kubelet with the new settings, and see that its node is still Ready a minute later. Nothing is"
        f" drained, and pods keep running. {NO_TAGS_ON_FLATCAR}."
    )
    steps = [*opening(site, limits), *own_playbook(site, CLUSTER_PLAYBOOK), Instruction(text, (first,))]
    if batches:
        text = "Then the other kubelets, one line at a time while all nodes stay Ready:"
        steps.append(Instruction(text, tuple(batches)))
    return steps


def control_plane(site: Site, programs: Sequence[str] = (CONTROLLER_MANAGER,)) -> list[Instruction]:
    """For new flags of these static pods. kube-proxy may be among them, since kubeadm configures it too."""
    limits, tags = Limits(site), rollout.control_plane_tags(known_release(site))
    effect = (
        "It runs `kubeadm upgrade` at the same version on one node at a time, which renews the certificates and"
        f" {_restarts(programs)}."
    )
    if command := site.target.command:
        text = (
            f"Roll out to the control plane with your own command. It must run {UPGRADE_PLAYBOOK}, since"
            f" {CLUSTER_PLAYBOOK} never applies the flags. {effect} With `{options(tags, limits.control_plane)}` it"
            " drains nothing; without those tags, it drains every node that it reaches."
        )
        text += "" if limits.obstacle else " Run facts.yml before any `--limit`."
    else:
        text = (
            f"Roll out to the whole control plane; {CLUSTER_PLAYBOOK} never applies its flags. {effect} With these"
            f" tags, nothing is drained."
        )
        text += f" {_DRAINS_FLATCAR}." if tags.startswith("--tags") else ""
        command = Playbooks(site).command([UPGRADE_PLAYBOOK], tags, limits.control_plane)
    before = [*opening(site, limits), *own_playbook(site, UPGRADE_PLAYBOOK)]
    after = [*_by_kubeadm(site, programs), *restoring(site, limits, overwritten(site))]
    return [*before, Instruction(text, (command,)), *after]


def restoring(site: Site, limits: Limits, tags: Sequence[str]) -> Iterator[Instruction]:
    """Puts back what `kubeadm upgrade` overwrites, which only the later plays of a whole run would do."""
    if not tags:
        return
    release, option = known_release(site), rollout.restoring_tags(tags)
    text = " ".join(["Do not leave this out.", *(rollout.why_restored(tag, release) for tag in tags)])
    if command := site.target.command:
        text += f" Your own command must run `{CLUSTER_PLAYBOOK} {options(option, limits.control_plane)}`."
    else:
        command = Playbooks(site).command([CLUSTER_PLAYBOOK], option, limits.control_plane)
    yield from own_playbook(site, CLUSTER_PLAYBOOK)
    yield Instruction(text, (command,))


def overwritten(site: Site) -> list[str]:
    """The tags that restore them. A value with Jinja counts as needing its tag, whose tasks then decide."""
    cohorts = split_hosts(site, 0, rollout.ADD_ON_SETTINGS)
    on_control_plane = [cohort for cohort in cohorts if is_in(cohort.groups, CONTROL_PLANE)]
    has_peers = bool(site.cluster.assumed) or sum(len(cohort.hosts) for cohort in on_control_plane) > 1
    release, tags = known_release(site), set()
    for cohort in on_control_plane:
        values = {name: cohort.value(name) for name in rollout.ADD_ON_SETTINGS if cohort.winner(name)}
        if site.target.kube_version:
            values["kube_version"] = site.target.kube_version
        if rollout.loses_proxy_address(values, release, has_peers):
            tags.add(rollout.PROXY_TAG)
        if rollout.loses_coredns(values, release, site.patch):
            tags.add(rollout.DNS_TAG)
    return sorted(tags)


def confirmation(sites: Sequence[Site]) -> Instruction:
    text = "Confirm that it reached every node, with kubectl's context set to that cluster:"
    return Instruction(text, tuple(own_command(site, "drift") for site in sites))


def kubelet_note(sites: Sequence[Site]) -> str:
    """For a release note, what `kubelets` comes to."""
    tags = _alternatives(rollout.kubelet_tags(known_release(site)) for site in sites)
    return f"Run cluster.yml with {tags} to apply it, which restarts the kubelets."


def control_plane_note(sites: Sequence[Site], programs: Sequence[str] = (CONTROLLER_MANAGER,)) -> str:
    """For a release note, what `control_plane` comes to. It follows a sentence about flags or settings."""
    tags = _alternatives(rollout.control_plane_tags(known_release(site)) for site in sites)
    note = (
        f"Run upgrade-cluster.yml on the control plane with {tags}, without which it drains those nodes; plain"
        " cluster.yml does not apply them."
    )
    exceptions = (rollout.releases_ignoring_flags(known_release(site), site.patch) for site in sites)
    if programs and (affected := " and ".join(filter(None, dict.fromkeys(exceptions)))):
        phases = listed([f"`{rollout.kubeadm_phase(program)}`" for program in programs])
        note += (
            f" On {affected}, upgrade-cluster.yml does not apply them either: follow it with {phases} on each control"
            " plane node."
        )
    if restored := [rollout.restoring_tags(found) for found in map(overwritten, sites) if found]:
        note += f" Then run cluster.yml there with {_alternatives(restored)}, to put back what kubeadm overwrites."
    return note


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _alternatives(tags: Iterable[str]) -> str:
    return " or ".join(f"`{item}`" for item in dict.fromkeys(tags))


def _restarts(programs: Sequence[str]) -> str:
    certain = [title for program, title in POD_TITLES.items() if program in programs]
    others = [title for program, title in POD_TITLES.items() if program not in (*programs, "etcd")]
    possibly = f"may restart {listed([*others, 'the kubelet'])}"
    return f"restarts {listed(certain)}, and {possibly}" if certain else possibly


def own_playbook(site: Site, playbook: str) -> list[Instruction]:
    return [] if site.target.command else list(OwnPlaybooks(site).preparations(playbook))


def where_to_run(site: Site) -> str:
    is_repository = os.path.exists(os.path.join(site.target.root, ".git"))
    place = "the top of the inventory's repository" if is_repository else "the current folder"
    return f"Run the commands from {place}"


def opening(site: Site, limits: Limits, uses_limit: bool = True, uses_tags: bool = True) -> Iterator[Instruction]:
    """The same for every component, so that reports give it once."""
    if site.target.pin and site.release > site.target.pin.release:
        yield Instruction(f"First finish the upgrade to Kubespray {site.release}. The next steps are for that release.")
    yield Instruction(
        f"{where_to_run(site)}, with the Kubespray checkout and `kube_version` that the cluster runs. A newer"
        " checkout or version makes this a real upgrade."
    )
    if limits.obstacle:
        yield Instruction(f"Do not add `--limit`: {limits.obstacle}.")
    if uses_tags:
        yield from OwnPlaybooks(site).tagging()
    yield from preparations(site, limits, uses_limit=uses_limit and not limits.obstacle)


def preparations(site: Site, limits: Limits, uses_limit: bool) -> Iterator[Instruction]:
    if site.target.command:
        return
    playbooks = Playbooks(site)
    yield from playbooks.preparations(uses_limit)
    if uses_limit:
        text = (
            "Gather the facts of all hosts, which `--limit` needs. They are cached by host name, so finish one cluster"
            " before you start another."
        )
        if not site.target.pin:
            text += " The release is unknown; name it to get commands that are sure to suit it."
        names = rollout.facts_playbooks(known_release(site), limits.needs_run_time_groups)
        yield Instruction(text, (playbooks.command(names),))


def _by_kubeadm(site: Site, programs: Sequence[str]) -> Iterator[Instruction]:
    if programs and (affected := rollout.releases_ignoring_flags(known_release(site), site.patch)):
        yield Instruction(
            f"On {affected}, that only writes the flags to kubeadm's configuration ({rollout.IGNORED_FLAGS_SOURCE})."
            " To apply them there, run this as root on each control plane node in turn:",
            tuple(f"{rollout.kubeadm_phase(program)} --config {KUBEADM_CONFIG}" for program in programs),
        )
        yield Instruction(
            "Then on one of them, so that the next upgrade keeps the flags:",
            (f"kubeadm init phase upload-config kubeadm --config {KUBEADM_CONFIG}",),
        )
