"""Which of the repository's own playbooks a command must name, so that the run gets the variables in it."""

from collections.abc import Iterator

from migrator.catalog import rollout
from migrator.catalog.rollout import Instruction
from migrator.effective.site import Site
from migrator.inventory.cluster import Cluster
from migrator.inventory.wrappers import Doubt, Inclusion
from migrator.plan.findings import all_quoted

# The shell stops at one that is unset.
VARIABLES = {rollout.CLUSTER_PLAYBOOK: "CLUSTER_PLAYBOOK", rollout.UPGRADE_PLAYBOOK: "UPGRADE_PLAYBOOK"}


class OwnPlaybooks:
    def __init__(self, site: Site) -> None:
        self._target, cluster = site.target, site.cluster
        self._runs = site.target.sources.wrappers.runs
        self._tasks: list[Inclusion | Doubt] = []
        self._holders: set[str] = set()
        for run in self._runs:
            tasks: list[Inclusion | Doubt] = [doubt for doubt in run.doubts if doubt in cluster.doubts]
            tasks += [item for item in run.inclusions if _is_needed(item, cluster)]
            self._tasks += [task for task in tasks if not (isinstance(task, Doubt) and task.is_faint)]
            if tasks or run.imports:
                self._holders.add(run.wrapper)

    @property
    def are_needed(self) -> bool:
        return bool(self._holders)

    @property
    def use_collection(self) -> bool:
        return self.are_needed and all(run.written.startswith(rollout.COLLECTION) for run in self._runs)

    def candidates(self, playbook: str) -> list[str]:
        """Never one that also resets, or runs another of Kubespray's playbooks that changes hosts."""
        name = rollout.short_name(playbook)
        harmless = {name, *rollout.READING_PLAYBOOKS}
        fitting = (run for run in self._runs if run.imported == name and harmless.issuperset(run.all_imported))
        return sorted({run.wrapper for run in fitting})

    def _names(self, paths: list[str]) -> str:
        return all_quoted(map(self._target.relative, paths))

    def preparations(self, playbook: str) -> Iterator[Instruction]:
        if not self.are_needed:
            return
        found, variable = self.candidates(playbook), VARIABLES[playbook]
        if not found:
            yield Instruction(
                f"A direct run of {playbook} would lose the variables in {self._names(sorted(self._holders))}, and no"
                " playbook of yours imports it alone. Make a copy in the same folder that imports only"
                f" {rollout.short_name(playbook)}, and set `{variable}` in your shell to the copy's absolute path."
            )
        elif len(found) > 1:
            yield Instruction(
                f"Several playbooks of yours import {playbook}: {self._names(found)}. Set `{variable}` in your shell to"
                " the absolute path of the one for this cluster."
            )
        elif any(run.has_other_plays for run in self._runs if run.wrapper == found[0]):
            yield Instruction(
                f"{self._names(found)} takes the place of {playbook}, since it passes variables to Kubespray. Its other"
                " plays run too, so read those first."
            )

    def tagging(self) -> Iterator[Instruction]:
        """For commands with `--tags`."""
        skipped = sorted({(task.path, task.line) for task in self._tasks if not task.is_always_run})
        if places := [f"{self._target.relative(path)}:{line}" for path, line in skipped]:
            yield Instruction(
                f"First add `tags: always` at {all_quoted(places)}. Otherwise `--tags` skips that, and Kubespray"
                " configures the nodes without those variables."
            )


def _is_needed(inclusion: Inclusion, cluster: Cluster) -> bool:
    """Not if only the wrapper's own tasks use what it loads."""
    if cluster.passed.is_for_controller(inclusion):
        return False
    layers = inclusion.layers(cluster.tree, cluster.reader, 0)
    says_how_to_connect = any(str(name).startswith("ansible_") for layer in layers for name in layer.values)
    return says_how_to_connect or any(map(cluster.matters, layers))
