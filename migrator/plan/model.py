"""A plan. The diff, the reports, the commits and the pull request are all views of it."""

import enum
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct, structs

from migrator.catalog.release import Release
from migrator.catalog.rollout import Instruction
from migrator.catalog.rules import ACTION_REQUIRED
from migrator.effective.cohort import HostId
from migrator.effective.estate import Estate
from migrator.effective.rows import HostSet
from migrator.effective.target import Target
from migrator.inventory.layer import Definition
from migrator.inventory.tree import FileEdit
from migrator.plan.findings import Finding, merge_findings


class Change(NamedTuple):
    rule: str
    message: str
    variables: tuple[str, ...]
    files: tuple[str, ...]
    hosts: tuple[HostId, ...]
    source: str = ""
    is_cleanup: bool = False
    """A harmless removal, which reports fold into one line."""

    def first_edited(self, definitions: Iterable[Sequence[Definition]]) -> Definition | None:
        """Among those of some variables, the first in a file that it edits."""
        return next((item for items in definitions for item in items if item.layer.path in self.files), None)


class Kind(enum.Enum):
    UPGRADE = "upgrade"
    TUNING = "tuning"
    SETTING = "setting"
    SAMPLE = "sample"


class PinMove(NamedTuple):
    kind: str
    """As in the JSON: submodule, requirements, image, clone, variable, configured or ansible."""
    file: str
    old: str
    new: str


class Story(Struct, frozen=True):
    """What a step's maker has to say about it. Reports print this without knowing the maker."""

    kind: Kind
    title: str
    note: str
    """For the release note. It holds no value from the inventory."""
    deadline: str
    """What its required actions must come before, as in "rolling the tuning out"."""
    values: Callable[[], list[HostSet]]
    """The effective values that it changes, worked out when a report asks."""
    reasons: Sequence[str] = ()
    workings: Sequence[str] = ()
    """How values were chosen."""
    rollout: Sequence[Instruction] = ()
    is_urgent: bool = False
    """Whether someone must act even if no finding says so."""
    variables: Sequence[str] = ()
    """Those that it was asked to set or unset, whether or not that took an edit."""
    secret_files: Sequence[str] = ()
    """Those that it writes a secret to which neither its name nor its shape gives away."""
    estimates: Sequence[str] = ()
    figures: Mapping[str, float] = {}
    """The estimates for programs, by their field in the JSON."""


class Step(Struct, frozen=True, eq=False, dict=True):
    """Proved edits that belong together. Only `Draft.finish` makes one."""

    story: Story
    before: Estate
    after: Estate
    changes: Sequence[Change]
    findings: Sequence[Finding]
    bookkeeping: Sequence[FileEdit] = ()
    """Edits outside the inventory: the pins, the release in our configuration file, and the changelog."""
    pins: Sequence[PinMove] = ()

    @property
    def kind(self) -> Kind:
        return self.story.kind

    @property
    def release(self) -> Release | None:
        """The release that it enters, if it is an upgrade."""
        return self.after.sites[0].release if self.kind is Kind.UPGRADE else None

    @cached_property
    def values(self) -> list[HostSet]:
        return self.story.values()

    @cached_property
    def inventory_edits(self) -> list[FileEdit]:
        edits = self.after.tree.edits_since(self.before.tree)
        secret = {path for site in self.after.sites for path in site.filtered_files} if edits else set()
        secret.update(self.story.secret_files)
        return [edit._replace(is_secret=edit.path in secret) for edit in edits]

    @property
    def edits(self) -> list[FileEdit]:
        return [*self.inventory_edits, *self.bookkeeping]

    @property
    def is_commit(self) -> bool:
        """With --bump each release is one, so that there is a commit to check out for every run of the playbook."""
        target = self.after.targets[0]
        # With --since, the commit that moved the pin is there already.
        return bool(self.edits) or (self.kind is Kind.UPGRADE and target.bump is not None and target.since is None)

    @property
    def actions(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.level == ACTION_REQUIRED]

    @property
    def needs_action(self) -> bool:
        return bool(self.actions) or self.story.is_urgent

    def with_findings(self, findings: Iterable[Finding]) -> "Step":
        return structs.replace(self, findings=merge_findings([*self.findings, *findings]))


class Plan(Struct, frozen=True, eq=False, dict=True):
    """What there is to do and to say for one estate."""

    estate: Estate
    """As it is now."""
    steps: Sequence[Step] = ()
    general_findings: Sequence[Finding] = ()
    acknowledged: Sequence[tuple[Finding, str]] = ()
    """Findings that the configuration file has settled, each with its reason."""
    destination: Release | None = None
    later: Sequence[Step] = ()
    """The rest of the route, where the plan stops short of it. These are shown, never delivered."""
    is_read_after_edits: bool = False
    """Whether whoever reads its findings has the edited files, so that lines must count in those."""

    @property
    def targets(self) -> list[Target]:
        return self.estate.targets

    @property
    def upgrades(self) -> list[Step]:
        return [step for step in self.steps if step.kind is Kind.UPGRADE]

    @property
    def findings(self) -> list[Finding]:
        return [finding for _, finding in self.findings_by_step]

    @property
    def changes(self) -> list[Change]:
        return [change for step in self.steps for change in step.changes]

    @property
    def findings_by_step(self) -> list[tuple[Step | None, Finding]]:
        general: list[tuple[Step | None, Finding]] = [(None, finding) for finding in self.general_findings]
        return general + [(step, finding) for step in self.steps for finding in step.findings]

    @cached_property
    def edits(self) -> list[FileEdit]:
        return combine_edits(edit for step in self.steps for edit in step.edits)

    @cached_property
    def other_names(self) -> dict[str, str]:
        """For each file that moves, its new path by the old one, and the old by the new."""
        moves = {edit.old_path: edit.path for edit in self.edits if edit.old_path != edit.path}
        return moves | {new: old for old, new in moves.items()}

    @property
    def is_pending(self) -> bool:
        return bool(self.edits) or any(finding.level == ACTION_REQUIRED for finding in self.findings)

    @property
    def name(self) -> str:
        return self.estate.name

    def relative(self, path: str) -> str:
        return self.estate.sites[0].target.relative(path)

    def with_each_finding(self, change: Callable[[Finding], Finding | None]) -> "Plan":
        """The plan with its findings changed, and without those for which `change` gives None."""

        def changed(findings: Sequence[Finding]) -> list[Finding]:
            return list(filter(None, map(change, findings)))

        return structs.replace(
            self,
            steps=[structs.replace(step, findings=changed(step.findings)) for step in self.steps],
            general_findings=changed(self.general_findings),
        )

    def unchecked(self) -> dict[str, str]:
        return {path: reason for cluster in self.estate.clusters for path, reason in cluster.unchecked().items()}


def combine_edits(edits: Iterable[FileEdit]) -> list[FileEdit]:
    """Successive edits as one for each file."""
    combined: dict[str, FileEdit] = {}
    for edit in edits:
        first = combined.pop(edit.old_path, edit)
        combined[edit.path] = edit._replace(old_path=edit.path if first.old is None else first.old_path, old=first.old)
    # A file that was moved and then deleted is deleted where it first stood.
    whole = [edit._replace(path=edit.old_path) if edit.new is None else edit for edit in combined.values()]
    changed = [edit for edit in whole if edit.old != edit.new or edit.old_path != edit.path]
    return sorted(changed, key=lambda edit: edit.path)
