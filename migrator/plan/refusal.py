"""Why a change is not made."""

from collections.abc import Iterable
from dataclasses import replace

from migrator.catalog.rules import ACTION_REQUIRED
from migrator.effective.cohort import HostId
from migrator.inventory.layer import Definition, Protection
from migrator.plan.findings import CANNOT_EDIT, Finding

_EDITORS: dict[Protection | None, str] = {Protection.VAULT: "ansible-vault edit", Protection.SOPS: "sops"}


class Refusal(Exception):
    """A change cannot be made safely. It is withdrawn whole, and becomes a finding."""

    def __init__(
        self,
        reason: str,
        definition: Definition | None = None,
        hosts: Iterable[HostId] = (),
        variables: Iterable[str] = (),
        file: str | None = None,
        action: str = "",
    ) -> None:
        """`variables` are in the way, `file` is the place where there is no definition, and `action` is the way out."""
        super().__init__(reason)
        self.definition, self.file, self.action = definition, file, action
        self.hosts, self.variables = tuple(hosts), tuple(variables)

    def finding(self, about: Finding) -> Finding:
        by_hand = about.action or ("Add these lines by hand:" if about.by_hand else "Make the edit by hand.")
        if self.definition and (editor := _EDITORS.get(self.definition.layer.protection)):
            by_hand = f"Open the file with `{editor}`. {by_hand}"
        finding = replace(
            about,
            rule=CANNOT_EDIT,
            level=ACTION_REQUIRED,
            message=f"{about.message} This edit was not made, because {self}.",
            action=self.action or by_hand,
            by_hand="" if self.action else about.by_hand,
            variables=tuple(dict.fromkeys([*about.variables, *self.variables])),
            file=self.file,
            line=1 if self.file else None,
            hosts=self.hosts,
        )
        return finding.at(self.definition)
