"""The one place where a host's Kubernetes version is written out."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from migrator.catalog import history
from migrator.catalog.downloads import KUBERNETES
from migrator.catalog.release import Version, format_version
from migrator.editing.operations import Put, applied
from migrator.effective.cohort import Cohort
from migrator.effective.disclosure import reached_from
from migrator.inventory.layer import Definition
from migrator.plan.refusal import Refusal
from migrator.values import Encrypted, Route


class Source(NamedTuple):
    definition: Definition
    route: Route
    """To the version, where the variable is a mapping or a list."""
    text: str

    def with_version(self, version: Version) -> Any:
        """The definition's new value. A leading v stays, for the rule that drops it."""
        prefix = "v" if self.text.startswith("v") else ""
        text = type(self.text)(prefix + format_version(version))
        return applied({"value": self.definition.value}, [Put(("value", *self.route), text)])["value"]


def source_of(cohort: Cohort, version: Version) -> Source:
    """`kube_version` itself, or a variable of the inventory's own that it is made from. Raises Refusal otherwise."""
    names = sorted(reached_from(cohort, [KUBERNETES]) & cohort.names)
    definitions = [item for name in names if (item := cohort.winner(name))]
    found = [
        Source(item, route, text)
        for item in definitions
        for route, text in _texts(item.value, ())
        if text.removeprefix("v") == format_version(version)
    ]
    place = found[0].definition if len(found) == 1 else cohort.winner(KUBERNETES)
    if place and place.layer.protection:
        raise Refusal(place.layer.protection.value, place, cohort.ids)
    if len(found) != 1:
        is_encrypted = any(isinstance(item.value, Encrypted) for item in definitions)
        reason = "its value is encrypted" if is_encrypted else "the version is not written out in one plain place"
        raise Refusal(reason, place, cohort.ids)
    name = found[0].definition.name
    if name != KUBERNETES and history.is_read(name, cohort.site.release):
        raise Refusal(f"it comes from `{name}`, which Kubespray reads too", cohort.winner(KUBERNETES), cohort.ids)
    return found[0]


def _texts(value: Any, route: Route) -> Iterator[tuple[Route, str]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(item, (*route, key))
    elif isinstance(value, str):
        yield route, value
