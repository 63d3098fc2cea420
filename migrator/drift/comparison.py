"""Compare one node with its host."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from migrator.catalog.kubernetes import UPDATE_KEY, seconds
from migrator.catalog.kubernetes_data import kubelet_data
from migrator.catalog.lifetimes import GATES, Life, minor, table
from migrator.catalog.pass_through import pass_through
from migrator.catalog.release import Version, format_version, parse_version
from migrator.catalog.running_values import running_values
from migrator.catalog.units import as_text
from migrator.drift.expectations import VERSION, ByComponent
from migrator.drift.heartbeats import pace_of
from migrator.drift.kubelet import REPORT_KEY
from migrator.drift.meaning import adds_up, agrees, is_zero, lists_agree
from migrator.drift.settings import GATE_FIELD, GATE_FLAG, KUBELET, Expectations, Expected, only_the_play_knows
from migrator.drift.snapshot import Node, Reading
from migrator.secrets import MASK, mask_value
from migrator.values import same

_NOT_RECORDED = "The snapshot lacks it: it is secret, or the inventory did not set it then."


class Subject(NamedTuple):
    """A host that is a node."""

    host: str
    node: Node
    settings: ByComponent
    version: Expected | None

    @property
    def kubelet(self) -> Reading:
        return self.node.components.get(KUBELET) or Reading()


class Difference(NamedTuple):
    """Its values are fit to show."""

    component: str
    name: str
    expected: Any
    actual: Any
    """None for one that the component is not given."""
    variable: str
    default: str | None = None
    """What the component then goes by."""
    by_heartbeats: bool = False


class Blank(NamedTuple):
    """What could not be compared."""

    component: str
    names: tuple[str, ...]
    reason: str


@dataclass
class Outcome:
    host: str
    node: str
    differences: list[Difference] = field(default_factory=list)
    blanks: list[Blank] = field(default_factory=list)
    agreed: int = 0
    is_ahead: bool = False
    """Whether it runs a later Kubernetes than the inventory names."""
    is_far_behind: bool = False
    """Whether an upgrade to that would skip a minor version."""


def compare(subject: Subject) -> Outcome:
    outcome = Outcome(subject.host, subject.node.name)
    for component, expectations in subject.settings.items():
        reading = subject.node.components.get(component) or Reading()
        comparison = _Comparison(component, reading, outcome)
        if subject.version:
            comparison.compare_version(subject.version)
        for expected in expectations.values.values():
            if expected.name == REPORT_KEY and reading.problem:
                comparison.compare_pace(expected, expectations)
            elif expected.variable or not reading.problem:
                comparison.compare_value(expected)
        if reading.problem and not (reading.pace or comparison.unknown):
            comparison.unknown[reading.problem] = []
        for gap in expectations.gaps:
            comparison.unknown.setdefault(gap, [])
        outcome.blanks += [Blank(component, tuple(names), reason) for reason, names in comparison.unknown.items()]
    return outcome


def frequencies(kubelet: Expectations) -> tuple[float, float] | None:
    """The seconds between reports and between updates, if the inventory tells."""
    both = (kubelet.values[REPORT_KEY], kubelet.values[UPDATE_KEY])
    report, update = (seconds(as_text(expected.value)) if expected.is_known else None for expected in both)
    return (report, update) if report and update and update > 0 else None


def is_confidential(component: str, expected: Expected, value: Any) -> bool:
    """Of the inventory's value or the cluster's. Many a flag only speaks of tokens or authorization."""
    if component == KUBELET:
        is_plain = expected.path[0] in kubelet_data().fields
    else:
        life = table(component).items.get(expected.name)
        is_plain = bool(life and life.type) or expected.path[0] in pass_through().contents
    key = "" if is_plain else expected.name.replace("-", "_")
    return expected.is_secret or not same(mask_value(key, value), value)


class _Comparison:
    """Of one component."""

    def __init__(self, component: str, reading: Reading, outcome: Outcome) -> None:
        self.component, self.reading, self.outcome = component, reading, outcome
        self.version = parse_version(reading.version) or ()
        self.unknown: dict[str, list[str]] = defaultdict(list)

    def compare_version(self, expected: Expected) -> None:
        wanted = parse_version(expected.value) if expected.is_known else None
        if not wanted:
            self.unknown["`kube_version` cannot be read as a version."].append(VERSION)
        elif not self.version:
            self.unknown[self.reading.problem or "It does not name its version."].append(VERSION)
        else:
            running = self.version[: len(wanted)]
            self.outcome.is_ahead |= running > wanted
            self.outcome.is_far_behind |= (running[0], running[1] + 1) < wanted[:2]
            self._record(expected, running == wanted, format_version(self.version))

    def compare_value(self, expected: Expected) -> None:
        if not expected.is_known:
            self.unknown[only_the_play_knows(expected.variable or expected.name)].append(expected.name)
        elif expected.name not in self.reading.values:
            self.unknown[self.reading.problem or _NOT_RECORDED].append(expected.name)
        elif (actual := self.reading.values[expected.name]) is not None:
            self._record(expected, self._agrees(expected, actual), actual)
        else:
            self._compare_with_absence(expected)

    def _agrees(self, expected: Expected, actual: Any) -> bool:
        if self.component != KUBELET:
            is_list = adds_up(self.component, expected.name)
            return lists_agree(expected.value, str(actual)) if is_list else agrees(expected.value, actual)
        if expected.name == REPORT_KEY and not expected.variable:  # unset, it follows whatever the other is
            return agrees(actual, self.reading.values.get(UPDATE_KEY)) or agrees(expected.value, actual)
        defaults = running_values().zero_stands_for.get(expected.name, ()) if is_zero(expected.value) else ()
        return any(agrees(value, actual) for value in (expected.value, *defaults))

    def _compare_with_absence(self, expected: Expected) -> None:
        default = self._default(expected)
        if default is not None:
            is_same = self._agrees(expected, default)
        elif self.component == KUBELET and not _is_gate(expected):
            is_same = is_zero(expected.value) and (expected.name not in running_values().zero_is_a_name)
        else:
            is_same = not expected.variable
        if not is_same and (lack := self._lack(expected)):
            self.unknown[f"{lack}, so no rollout would help. Run `check`."].append(expected.name)
        else:
            self._record(expected, is_same, None, default or None)

    def _life(self, expected: Expected) -> Life | None:
        if _is_gate(expected):
            return table(GATES).items.get(expected.path[1])
        return None if self.component == KUBELET else table(self.component).items.get(expected.name)

    def _default(self, expected: Expected) -> str | None:
        """Of a flag or a gate."""
        life = self._life(expected)
        if life and life.stages:
            stage = life.stage_at(self.version) if self.version else life.stages[-1]
            return str(stage.default).lower() if stage else None
        return life.default.strip("[]") if life and life.default is not None else None

    def _lack(self, expected: Expected) -> str:
        """Why this version of the component cannot have the setting."""
        if self.component == KUBELET and not _is_gate(expected):
            return _lack_of_field(expected.path[0], self.version)
        life, names = self._life(expected), table(GATES if _is_gate(expected) else self.component)
        is_absent = life.absence(self.version) if life else names.is_complete_for(self.version)
        return f"Kubernetes {format_version(self.version[:2])} does not have it" if self.version and is_absent else ""

    def compare_pace(self, expected: Expected, expectations: Expectations) -> None:
        wanted = frequencies(expectations)
        pace = pace_of(*wanted) if wanted else ""
        if pace and self.reading.pace:
            actual = f"{'about' if self.reading.pace == 'short' else 'over'} {self.reading.pace_seconds}s"
            self._record(expected, pace == self.reading.pace, actual, by_heartbeats=True)
        else:
            self.compare_value(expected)

    def _record(
        self, expected: Expected, is_same: bool, actual: Any, default: str | None = None, by_heartbeats: bool = False
    ) -> None:
        if is_same:
            # That a flag is absent, where nothing sets it, is not worth counting.
            self.outcome.agreed += bool(expected.variable or actual is not None)
        elif expected.doubt:
            self.unknown[expected.doubt].append(expected.name)
        else:
            value = expected.value
            if any(is_confidential(self.component, expected, item) for item in (value, actual)):
                value, actual = MASK, None if actual is None else MASK
            difference = Difference(self.component, expected.name, value, actual, expected.variable, default)
            self.outcome.differences.append(difference._replace(by_heartbeats=by_heartbeats))


def _is_gate(expected: Expected) -> bool:
    return len(expected.path) == 2 and expected.path[0] in (GATE_FIELD, GATE_FLAG)


def _lack_of_field(name: str, version: Version) -> str:
    if name not in kubelet_data().fields:
        return "The kubelet ignores a field that it does not know"
    for since, names in running_values().fields_since.items():
        if name in names and version and version < minor(since):
            return f"A kubelet before {since} ignores it"
    return ""
