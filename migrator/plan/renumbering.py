"""Carry what was planned for a part of an estate over to the whole, where its sites have other numbers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from migrator.effective.cohort import HostId
from migrator.plan.findings import Finding
from migrator.plan.model import Change
from migrator.plan.proof import Intent


class Renumbering(NamedTuple):
    numbers: Sequence[int]
    """In the whole, of each site of the part."""

    def _host(self, host: HostId) -> HostId:
        return self.numbers[host[0]], host[1]

    def change(self, change: Change) -> Change:
        return change._replace(hosts=tuple(map(self._host, change.hosts)))

    def findings(self, finding: Finding) -> list[Finding]:
        """One that was about the whole part is not about the other parts."""
        if finding.hosts:
            return [replace(finding, hosts=tuple(map(self._host, finding.hosts)))]
        concerned = (number for index, number in enumerate(self.numbers) if finding.concerns(index))
        return [replace(finding, cluster=number) for number in concerned]

    def intent(self, intent: Intent) -> Intent:
        values = {
            name: {self._host(host): value for host, value in by_host.items()}
            for name, by_host in intent.values.items()
        }
        return Intent(values, {self._host(host): groups for host, groups in intent.groups.items()})
