"""A step in the making. Migrations state their changes here, and each is proved as it is made."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from migrator.editing.operations import Excerpt, Operation, Put, Remove, Rename, rewrite
from migrator.effective.cohort import Cohort, HostId
from migrator.effective.comparison import Difference, differences
from migrator.effective.estate import Estate
from migrator.effective.provenance import Derived
from migrator.inventory.layer import Definition, Layer, resolve
from migrator.inventory.tree import Tree
from migrator.plan.consequences import regrouping_findings, side_effect_finding
from migrator.plan.file_edits import Edit, edited_tree
from migrator.plan.findings import Finding, merge_findings
from migrator.plan.habits import Habits
from migrator.plan.model import Change, Step, Story
from migrator.plan.placement import Goal, Placement
from migrator.plan.proof import Intent, prove, prove_comments_kept
from migrator.plan.refusal import Refusal
from migrator.plan.secrecy import refuse_encrypted, refuse_exposure
from migrator.plan.side_effects import refuse_side_effects, side_effects
from migrator.values import MISSING, same

if TYPE_CHECKING:
    from migrator.plan.rewording import Wordings


def route_of(layer: Layer, name: str) -> tuple[Any, ...]:
    return (*layer.route, name)


class Outcome(Struct):
    """What came of a change, once its block has ended. Neither is set if there was nothing to edit."""

    made: Change | None = None
    refusal: Finding | None = None


class Draft:
    def __init__(self, estate: Estate) -> None:
        self.start = self._before = self._estate = estate
        self.changes: list[Change] = []
        self.findings: list[Finding] = []
        self._intent = Intent()
        self._whole_intent = Intent()
        self._expendable_comments: set[str] = set()

    @property
    def estate(self) -> Estate:
        """With the edits so far."""
        return self._estate

    @property
    def changing(self) -> set[str]:
        """The variables that the open change is about so far."""
        return self._intent.changing

    @contextmanager
    def change(self, about: Finding, is_cleanup: bool = False, fragile: Collection[str] = ()) -> Iterator[Outcome]:
        """Make edits all or nothing. `about` describes the change, and what to do by hand if it is refused.

        A value that changes along with it becomes a finding. If that is through a `fragile` variable, it is refused.
        """
        self._before, self._intent = self._estate, Intent()
        outcome, findings, changes = Outcome(), len(self.findings), len(self.changes)
        try:
            yield outcome
            self._accept(about, is_cleanup, fragile)
            outcome.made = next(iter(self.changes[changes:]), None)
        except Refusal as refusal:
            if item := refusal.definition:  # its line must not count in a text that is withdrawn
                unedited = (old for old in self._before.definitions(item.name) if old.layer.key == item.layer.key)
                refusal.definition = next(unedited, item)
            self._estate, outcome.refusal = self._before, refusal.finding(about)
            self.findings[findings:] = [outcome.refusal]

    def _accept(self, about: Finding, is_cleanup: bool, fragile: Collection[str]) -> None:
        before, intent = self._before, self._intent
        if self._estate.tree is before.tree and not intent.groups and not intent.old_defaults:
            return
        found = prove(before, self._estate, intent)
        effects = side_effects(before, self._estate, intent)
        refuse_side_effects(effects, fragile)
        self.findings += [side_effect_finding(about, effect) for effect in effects]
        self._record(about, before, found, is_cleanup)
        self._whole_intent.extend(intent)

    def in_parts(self, work: Callable[["Draft"], None]) -> None:
        """Do the work apart for inventories that share no file, so that a refusal in one holds no other back."""
        estate, parts = self._estate, self._estate.parts()
        if len(parts) == 1:
            work(self)
            return
        from migrator.plan.renumbering import Renumbering

        sites, tree = list(estate.sites), estate.tree
        for numbers in parts:
            part = Draft(Estate([estate.sites[number] for number in numbers]))
            work(part)
            renumbering = Renumbering(numbers)
            self.changes += map(renumbering.change, part.changes)
            self.findings += [item for finding in part.findings for item in renumbering.findings(finding)]
            self._whole_intent.extend(renumbering.intent(part._whole_intent))
            self._expendable_comments |= part._expendable_comments
            tree = tree.with_changes(estate.tree, part.estate.tree)
            for number, site in zip(numbers, part.estate.sites, strict=True):
                sites[number] = site
        self._estate = Estate(sites).reread(tree)

    def finish(self, story: Story) -> Step:
        """Prove the result against all that the accepted changes intended. There is no other way to a step."""
        prove(self.start, self._estate, self._whole_intent)
        prove_comments_kept(self.start, self._estate, self._expendable_comments)
        return Step(story, self.start, self._estate, self.changes, merge_findings(self.findings))

    def _record(self, about: Finding, before: Estate, found: Sequence[Difference], is_cleanup: bool) -> None:
        tree = self._estate.tree
        files = tuple(edit.path for edit in tree.edits_since(before.tree))
        variables = tuple(dict.fromkeys(map(str, [*(item.name for item in found), *self._intent.values])))
        hosts = tuple(dict.fromkeys(host for item in found for host in item.pair.hosts))
        if files or found:
            self.changes.append(Change(about.rule, about.message, variables, files, hosts, about.source, is_cleanup))

    def cannot_edit(self, about: Finding, refusal: Refusal) -> None:
        self.findings.append(refusal.finding(about))

    def expect(self, name: str, values: Mapping[HostId, Any]) -> None:
        self._intent.expect(name, values)

    def expect_through(self, name: str, lens: Callable[[Any], Any]) -> None:
        """Let the variable's expanded value change, as long as what the lens gives of it stays."""
        self._intent.lenses[name] = lens

    def assume_default(self, name: str, old: Any, new: Any = MISSING) -> None:
        """Say what Kubespray gives a variable that the inventory does not set, before this change and after it."""
        self._intent.old_defaults[name] = old
        if new is not MISSING:
            self._intent.new_defaults[name] = new

    def reword(self, wordings: "Wordings", words: Iterable[str] = ()) -> list[Refusal]:
        """Keep the meaning of expressions that depend on the change so far. Returns why some could not be edited."""
        from migrator.plan.rewording import reworded

        new_values = reworded(self._before, self._estate, self._intent, wordings, words)
        if not new_values:
            return []
        _, refused = self.edited((item.layer, edit) for item, edit in _rewrites(new_values))
        self._intent.reworded |= {item.name for item in new_values} - self._intent.subjects
        self.rewrite({item: value for item, value in new_values.items() if item.layer.path not in refused})
        return [self._refusal(item, refused[item.layer.path]) for item in new_values if item.layer.path in refused]

    def _refusal(self, item: Definition, reason: str) -> Refusal:
        return Refusal(reason, item, self._estate.audiences(item.name).get(item.layer.key, []), [item.name])

    def regroup(self, about: Finding, regrouped: Estate) -> None:
        """Go on with an estate whose hosts may be in other groups. Each value that changes by that needs a person."""
        before, self._estate = self._estate, regrouped
        if regrouped.tree is before.tree and _memberships(before) == _memberships(regrouped):
            return
        for cohort in regrouped.cohorts([]):
            self._intent.groups.update(dict.fromkeys(cohort.ids, cohort.groups))
        found = differences(before, regrouped)
        for name, pair in found:
            self.expect(name, dict.fromkeys(pair.hosts, pair.new.value(name)))
        self.findings += regrouping_findings(about, found)

    def change_comments(self, texts: Mapping[str, str | None], expendable: Iterable[str]) -> None:
        """Give files new texts, or None to delete them. Only expected values may change, and these comments go."""
        if texts:
            self._expendable_comments.update(expendable)
            self._estate = self._estate.reread(self._estate.tree.with_texts(texts))

    def edited(self, edits: Iterable[Edit]) -> tuple[Tree, dict[str, str]]:
        return edited_tree(self._estate, edits)

    def apply(self, edits: Sequence[tuple[Definition, Operation]]) -> None:
        """Make edits whose result is expected already."""
        tree, refused = self.edited((definition.layer, operation) for definition, operation in edits)
        for definition, _ in edits:
            if definition.layer.path in refused:
                raise self._refusal(definition, refused[definition.layer.path])
        if edits:
            self._expendable_comments.update(f"# {edit.comment}" for _, edit in edits if isinstance(edit, Remove))
            self._estate = self.estate.reread(tree)

    def _expect_from(self, name: str, source: str, value_of: Callable[[Definition], Any]) -> None:
        """Expect `name` to resolve from the definitions of `source`, each with the value given for it, if any."""
        for cohort in self.estate.cohorts([source]):
            found = [
                (item.layer, value) for item in cohort.definitions(source) if (value := value_of(item)) is not MISSING
            ]
            self.expect(name, dict.fromkeys(cohort.ids, resolve(found, cohort.cluster.merge)))

    def expect_values(self, new_values: Mapping[Definition, Any]) -> None:
        """Expect what hosts get once the definitions have these values. MISSING stands for one that goes."""
        changed = {(item.layer.key, item.name): new for item, new in new_values.items() if not same(item.value, new)}
        for name in {name for _, name in changed}:
            self._expect_from(name, name, lambda item: changed.get((item.layer.key, item.name), item.value))

    def rewrite(self, new_values: Mapping[Definition, Any]) -> None:
        """Give definitions new values, in place."""
        self.expect_values(new_values)
        self.apply(_rewrites(new_values))

    def remove(
        self, definitions: Collection[Definition], moved: frozenset[str] = frozenset(), comment: str = ""
    ) -> None:
        self.expect_values(dict.fromkeys(definitions, MISSING))
        self.apply([(item, Remove(route_of(item.layer, item.name), moved, comment)) for item in definitions])

    def rename(self, definitions: Collection[Definition], new: str) -> None:
        """Rename definitions of one variable, in place. Their layers must not have the new name yet."""
        keys = {item.layer.key for item in definitions}
        for old in {item.name for item in definitions}:
            self._expect_from(old, old, lambda item: MISSING if item.layer.key in keys else item.value)
            for cohort in self.estate.cohorts([old, new]):
                layers = (layer for layer in cohort.layers if old in layer.values or new in layer.values)
                names = ((layer, old if layer.key in keys else new) for layer in layers)
                found = [(layer, layer.values[name]) for layer, name in names if name in layer.values]
                self.expect(new, dict.fromkeys(cohort.ids, resolve(found, cohort.cluster.merge)))
        self.apply([(item, Rename(route_of(item.layer, item.name), new)) for item in definitions])

    def place(
        self,
        name: str,
        cohorts: Sequence[Cohort],
        goals: Sequence[Goal],
        habits: Habits,
        may_follow: Callable[[Cohort], bool] = lambda cohort: False,
        comment: str = "",
        excerpt: Callable[[Any], Excerpt | None] = lambda value: None,
    ) -> list[Refusal]:
        """Reach the goals on as many hosts as can be, and say why not on the others."""
        refused: dict[str, str] = {}
        while True:
            placement = Placement(name, cohorts, goals, may_follow, habits, refused)
            edits: list[Edit] = []
            for layer, value in placement.values.values():
                route = route_of(layer, name)
                if name in layer.values:
                    edits += [(layer, operation) for operation in rewrite(route, layer.values[name], value)]
                else:
                    above = habits.above if habits.above in layer.values else None
                    after = habits.predecessor(layer)
                    put = Put(
                        route, value, comment, after or habits.neighbour(layer), above, excerpt(value), bool(after)
                    )
                    edits.append((layer, put))
            tree, newly_refused = self.edited(edits)
            if not newly_refused:
                break
            refused |= newly_refused
        if edits:
            self.expect(name, placement.expected)
            self._estate = self.estate.reread(tree)
        return [Refusal(reason, cohort.winner(name), cohort.ids) for cohort, reason in placement.unmet.items()]

    def assign(
        self, name: str, cohorts: Sequence[Cohort], wanted: Mapping[Cohort, Derived], habits: Habits, **options: Any
    ) -> None:
        """Give these hosts these values, or refuse. Nothing that was read from a secret place is written elsewhere."""
        by_value: dict[str, list[Cohort]] = {}
        for cohort, derived in wanted.items():
            refuse_encrypted(derived, cohort.ids)
            by_value.setdefault(repr(derived.value), []).append(cohort)
        goals = [Goal(group, _constant(wanted[group[0]].value)) for group in by_value.values()]
        earlier = self._estate.tree
        if refusals := self.place(name, cohorts, goals, habits, **options):
            raise refusals[0]
        refuse_exposure(self._estate, name, wanted, earlier)


def _constant(value: Any) -> Callable[[Any], Any]:
    return lambda _: value


def _memberships(estate: Estate) -> list[frozenset[str]]:
    return [profile.groups for cluster in estate.clusters for profile in cluster.profiles]


def _rewrites(new_values: Mapping[Definition, Any]) -> list[tuple[Definition, Operation]]:
    return [
        (item, operation)
        for item, new in new_values.items()
        for operation in rewrite(route_of(item.layer, item.name), item.value, new)
    ]
