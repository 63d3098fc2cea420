"""What the bot has planned for some inventories, before it looks at the forge."""

from collections.abc import Sequence
from dataclasses import dataclass

from migrator.bot.advice import for_reviewers
from migrator.bot.settings import Policy
from migrator.catalog.rules import ACTION_REQUIRED
from migrator.effective.target import Pin
from migrator.errors import MigratorError
from migrator.paths import folder_of
from migrator.plan.model import Plan
from migrator.reports.locations import own_place, shown_place


@dataclass(frozen=True, eq=False)
class Proposal:
    """One kind of work for the inventories of one estate."""

    kind: str
    plan: Plan
    """It makes one commit or none, unless it follows a pin over several releases."""
    policy: Policy
    remark: str = ""
    is_waiting: bool = False
    """For a pin or another inventory. Until then nothing is proposed and nothing is withdrawn."""
    is_rejected_now: bool = False
    """Whether `check` rejects the inventory for the release that this upgrade starts from."""
    cannot_wait: Sequence[tuple[str, str]] = ()
    """Pairs of its inventories whose second is to come after the first."""

    @property
    def inventories(self) -> list[str]:
        return sorted(target.name for target in self.plan.targets)

    @property
    def layers(self) -> list[str]:
        """The sources that ansible.cfg lists, and their folders. Each may once have been taken for an inventory."""
        names = set()
        for target in self.plan.targets:
            for source in target.sources.inventories if target.sources.own_folder else ():
                names |= {target.relative(source), target.relative(folder_of(source))}
        return sorted(names)

    @property
    def outside_pin(self) -> Pin | None:
        """The pin that the plan starts from, where that is not the recorded release, which a merge would move."""
        pins = (target.pin for target in self.plan.targets if target.pin and target.config_entry is None)
        return min(pins, key=lambda pin: pin.release, default=None)

    @property
    def followed_pin(self) -> Pin | None:
        """The one that moved ahead of the inventory, if these are the edits that it missed."""
        target = self.plan.targets[0]
        return target.destination if target.since else None

    def actions(self) -> list[str]:
        found = []
        for step, finding in for_reviewers(self.plan).findings_by_step:
            if finding.level == ACTION_REQUIRED:
                deadline = f"Before {step.release}" if step and step.release else ""
                place = shown_place(self.plan, own_place(self.plan, finding))
                found.append(": ".join(filter(None, [deadline, place, f"{finding.message} {finding.action}".strip()])))
        return found


@dataclass(frozen=True)
class Trouble:
    inventories: Sequence[str]
    kind: str | None
    error: MigratorError
