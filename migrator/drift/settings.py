"""One value that a component should run with, and the ways in which an inventory gives such values."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from migrator.catalog import history
from migrator.catalog.pass_through import pass_through
from migrator.catalog.value_data import WrittenKeys, repeat_data
from migrator.effective import conditions
from migrator.effective.cohort import Cohort
from migrator.effective.disclosure import draws_on_secret, is_protected, is_secret
from migrator.effective.passing import GAP, Option, as_text
from migrator.inventory.expansion import Unknown, is_known
from migrator.values import MISSING, leaves

KUBELET, API_SERVER, CONTROLLER, SCHEDULER = "kubelet", "kube-apiserver", "kube-controller-manager", "kube-scheduler"
STATIC_PODS = (API_SERVER, CONTROLLER, SCHEDULER)
GATE_FIELD, GATE_FLAG = "featureGates", "feature-gates"


class Expected(NamedTuple):
    path: tuple[str, ...]
    """A flag or field, and the keys below it."""
    value: Any
    variable: str = ""
    """The one that sets it. Without one, the value is what applies when nothing is set."""
    is_secret: bool = False
    doubt: str = ""
    """Why another value on the cluster would prove nothing."""

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def is_known(self) -> bool:
        return is_known(self.value) and not any(isinstance(leaf, str) and GAP in leaf for leaf in leaves(self.value))

    def doubted(self, why: str) -> "Expected":
        return self._replace(doubt=self.doubt or why)

    def below(self, key: object, value: Any) -> "Expected":
        return self._replace(path=(*self.path, str(key)), value=value)


class Expectations(NamedTuple):
    """Of one component on one host."""

    values: dict[str, Expected]
    gaps: tuple[str, ...] = ()
    """Why there may be more."""


def flag_text(value: Any) -> str:
    return ",".join(map(as_text, value)) if isinstance(value, list) else as_text(value)


def only_the_play_knows(variable: str) -> str:
    return f"Only the play knows what `{variable}` comes to."


def unseen_files(cohort: Cohort) -> str:
    """Why a setting that the inventory seems to lack may be there after all."""
    paths = [cohort.site.target.relative(path) for path in cohort.cluster.unchecked()]
    return f"It may be set in `{paths[0]}`, which cannot be read." if paths else ""


def is_secret_entry(cohort: Cohort, variable: str, route: tuple[Any, ...] = ()) -> bool:
    written = cohort.value(variable)
    if route and isinstance(written, dict) and route[0] in written:
        return is_protected(cohort, variable) or draws_on_secret(cohort, written[route[0]])
    return is_secret(cohort, variable)


def from_option(option: Option, path: tuple[str, ...], cohort: Cohort) -> Expected:
    variable = option.row.variable
    doubt = "" if option.is_certain else f"Only the play knows whether `{variable}` is used."
    return Expected(path, option.value, variable, is_secret_entry(cohort, variable, option.route), doubt)


def rows_beside(mapping: str) -> list[WrittenKeys]:
    """What Kubespray's template writes into the same file as the mapping's entries."""
    return next(table.written for table in repeat_data().passed_through if mapping in table.variables)


def names_in(program: str, rows: Iterable[WrittenKeys]) -> Iterator[str]:
    """The variables that decide what the program gets."""
    for source in pass_through().programs[program].inputs:
        yield from (source.variable, *conditions.names_in(source.when))
    for row in rows:
        yield from filter(None, row.keys.values())
        for expression in (row.when, *row.values.values()):
            yield from conditions.names_in(expression)


def written_by_kubespray(
    rows: Iterable[WrittenKeys], cohort: Cohort, contested: Iterable[str] = ()
) -> Iterator[tuple[WrittenKeys, Expected]]:
    """The keys whose variable the inventory sets, and the contested ones also where they have Kubespray's default."""
    site, wanted = cohort.site, set(contested)
    for row in (row for row in rows if site.release.is_in(row.releases, site.patch)):
        for key, variable in row.keys.items():
            names = [variable, *sorted(conditions.names_in(row.values.get(key, "")))]
            own = [name for name in names if name and cohort.winner(name) and history.is_read(name, site.release)]
            if not own and key not in wanted:
                continue
            is_written = conditions.holds(row.when, cohort)
            if is_written is False:
                continue
            value = conditions.value_of(row.values[key], cohort) if key in row.values else _value_of(variable, cohort)
            expected = Expected(
                path=tuple(key.split(".")),
                value=value,
                variable=next((name for name in own if cohort.value(name)), own[0] if own else variable),
                is_secret=any(is_secret(cohort, name) for name in own),
                doubt="" if is_written else "Only the play knows whether Kubespray writes it.",
            )
            yield row, expected


def _value_of(variable: str, cohort: Cohort) -> Any:
    value = cohort.effective(variable) if variable else MISSING
    return Unknown() if value is MISSING else value
