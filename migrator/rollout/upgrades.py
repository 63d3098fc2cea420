"""The instructions for a new version of Kubernetes or a new release of Kubespray."""

from collections.abc import Sequence

from migrator.catalog.rollout import PROXY_TAG, UPGRADE_PLAYBOOK, Instruction
from migrator.effective.site import Site
from migrator.effective.target import leaders_among
from migrator.plan.findings import all_quoted
from migrator.rollout.commands import Playbooks, options
from migrator.rollout.components import overwritten, own_playbook, preparations, restoring, where_to_run
from migrator.rollout.limits import Limits

_DRAINS = "It drains each node in turn, which evicts its pods and deletes their emptyDir data"
_LOOK = ("kubectl get nodes", "kubectl -n kube-system get pods")


def versions(site: Site, only: Sequence[str] = ()) -> list[Instruction]:
    """For nodes whose Kubernetes is behind the inventory's."""
    limits = Limits(site)
    limit = limits.of_upgrade(only)
    text = f"Upgrade Kubernetes, the control plane first and never by more than one minor version. {_DRAINS}."
    if site.target.command:
        text += f" Your own command must run `{' '.join([UPGRADE_PLAYBOOK, options('', limit)]).strip()}`."
    command = site.target.command or Playbooks(site).command([UPGRADE_PLAYBOOK], limit=limit)
    where = Instruction(f"{where_to_run(site)}, with the Kubespray checkout that the inventory is for.")
    before = [where, *preparations(site, limits, uses_limit=bool(limit)), *own_playbook(site, UPGRADE_PLAYBOOK)]
    # Only the workers' play gives kube-proxy its address back.
    misses_proxy = limit and limit == limits.control_plane and PROXY_TAG in overwritten(site)
    return [*before, Instruction(text, (command,)), *restoring(site, limits, [PROXY_TAG] if misses_proxy else [])]


def upgrade(sites: Sequence[Site], patch: int | None) -> list[Instruction]:
    """To the release that the sites are read for."""
    release = sites[0].release
    tag = release if patch is None or release.provisional else f"v{release}.{patch}"
    text = (
        f"Upgrade the cluster from a checkout of Kubespray {tag} (ansible-core {release.ansible_core}) before you move"
        f" on to the next release. Upstream does not support skipping one. {where_to_run(sites[0])}."
    )
    steps, turns = [Instruction(text)], _turns(sites)
    for turn in turns:
        commands = []
        for site in turn:
            steps += _before_the_run(site)
            commands += _commands(site)
        whose = f" of {all_quoted(site.target.name for site in turn)}" if len(turns) > 1 else ""
        order = "the control plane one at a time, then the workers 20% at a time"
        lead = f"{'First' if turn is turns[0] else 'Only if all is well,'} the cluster{whose}. " if whose else ""
        steps.append(Instruction(f"{lead}{_DRAINS}: {order}.", (*dict.fromkeys(commands),)))
        steps.append(Instruction(f"Verify the nodes and the system pods{whose}:", _LOOK))
    steps.append(
        Instruction(
            "The way back: until the playbook has run, revert the commit. Kubespray cannot downgrade a cluster"
            " afterwards, so take a snapshot of etcd first."
        )
    )
    return list(dict.fromkeys(steps))


def _turns(sites: Sequence[Site]) -> list[list[Site]]:
    """In the order that `after` gives."""
    leaders = leaders_among([(site.target.path, site.target.after) for site in sites])
    turns, waiting = [], set(range(len(sites)))
    while waiting:
        free = {number for number in waiting if waiting.isdisjoint(leaders[number])} or waiting
        turns.append([sites[number] for number in sorted(free)])
        waiting = waiting - free
    return turns


def _before_the_run(site: Site) -> list[Instruction]:
    if site.target.command:
        return [Instruction(f"Your own command must run {UPGRADE_PLAYBOOK}.")]
    return [*Playbooks(site).preparations(uses_limit=False), *own_playbook(site, UPGRADE_PLAYBOOK)]


def _commands(site: Site) -> list[str]:
    if site.target.command:
        return [site.target.command]
    playbooks, goal = Playbooks(site), site.target.destination
    is_pinned_there = site.is_bumped or (site.target.since and goal and goal.release == site.release)
    return [*(playbooks.fetching() if is_pinned_there else []), playbooks.command([UPGRADE_PLAYBOOK])]
