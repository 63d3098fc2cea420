"""The instructions for a new version of Kubernetes or a new release of Kubespray."""

from collections.abc import Sequence

from migrator.catalog.rollout import PROXY_TAG, UPGRADE_PLAYBOOK, Instruction
from migrator.effective.site import Site
from migrator.rollout.commands import Playbooks, options
from migrator.rollout.components import overwritten, own_playbook, preparations, restoring, where_to_run
from migrator.rollout.limits import Limits

_DRAINS = "It drains each node in turn, which evicts its pods and deletes their emptyDir data"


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
    steps, commands = [Instruction(text)], []
    for site in sites:
        if site.target.command:
            steps.append(Instruction(f"Your own command must run {UPGRADE_PLAYBOOK}."))
            commands.append(site.target.command)
            continue
        playbooks = Playbooks(site)
        steps += [*playbooks.preparations(uses_limit=False), *own_playbook(site, UPGRADE_PLAYBOOK)]
        goal = site.target.destination
        is_pinned_there = site.is_bumped or (site.target.since and goal and goal.release == release)
        commands += playbooks.fetching() if is_pinned_there else []
        commands.append(playbooks.command([UPGRADE_PLAYBOOK]))
    steps.append(
        Instruction(
            f"{_DRAINS}: the control plane one at a time, then the workers 20% at a time.", (*dict.fromkeys(commands),)
        )
    )
    steps.append(
        Instruction("Verify the nodes and the system pods:", ("kubectl get nodes", "kubectl -n kube-system get pods"))
    )
    steps.append(
        Instruction(
            "The way back: until the playbook has run, revert the commit. Kubespray cannot downgrade a cluster"
            " afterwards, so take a snapshot of etcd first."
        )
    )
    return list(dict.fromkeys(steps))
