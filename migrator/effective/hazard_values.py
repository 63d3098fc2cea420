"""What hosts have for a setting that a running cluster cannot safely change."""

from typing import Any

from msgspec import Struct

from migrator.catalog.defaults import default_of
from migrator.catalog.disruptive import Hazard, Place
from migrator.catalog.release import format_version, releases
from migrator.effective import conditions
from migrator.effective.cohort import Cohort, with_references
from migrator.effective.places import holders, value_at
from migrator.effective.versions import kubernetes_version
from migrator.inventory.expansion import Unknown, is_known
from migrator.values import MISSING, is_template, leaves, map_leaves, mentions, same

KUBERNETES = "kube_version"


class Held(Struct, frozen=True):
    value: Any
    """Expanded. It may have Unknown parts."""
    variable: str = ""
    """Empty for the component's own default."""
    key: str = ""
    is_default: bool = True


class Side:
    """Hosts before or after a change. Kubespray's defaults count even where the release is only assumed."""

    def __init__(self, cohort: Cohort, host: str) -> None:
        self.cohort = cohort
        self._expander = cohort.expander_with_defaults(host)

    def held(self, hazard: Hazard) -> Held:
        for place in hazard.all_places():
            if conditions.holds(place.when, self.cohort):
                for variable in holders(place.variable, self.cohort):
                    value = self._at(place, variable)
                    if value is not MISSING and value is not None:
                        return Held(value, variable, place.key, not self.cohort.winner(variable))
        return Held(hazard.default)

    def variable(self, name: str) -> Any:
        value = self._expander.variable(name)
        if value is not MISSING:
            return value
        if name == KUBERNETES and (version := kubernetes_version(self.cohort)):
            site = self.cohort.site
            # Tags of one release differ in the patch that they install.
            return format_version(version[:2] if site.patch is None and not site.target.kube_version else version)
        return self.cohort.site.default(name)

    def _at(self, place: Place, variable: str) -> Any:
        if place.value:
            return self._expander.expand(place.value)
        whole = self.variable(variable)
        if not place.key or is_known(whole):
            return value_at(whole, place.key)
        # Most of what only the play knows in a mapping or a list of flags has nothing to do with this entry.
        if not any(place.key in str(leaf) for leaf in leaves(list(self.written(variable).values()))):
            return MISSING
        if isinstance(whole, list):
            whole = [item for item in whole if is_known(item) or self._may_hold(item, place.key)]
        return value_at(whole, place.key)

    def _may_hold(self, item: Any, flag: str) -> bool:
        written = item.written if isinstance(item, Unknown) else item
        return not (is_template(written) and written.startswith("--")) or written.startswith(flag)

    def written(self, variable: str) -> dict[str, Any]:
        """A variable and all that it refers to, as written."""
        names = with_references(self.cohort.cluster, frozenset([variable]))
        return {name: self._written_or_default(name) for name in names}

    def expression(self, held: Held) -> Any:
        """How a value that only the play knows is made. Two that are made alike are taken to be equal."""
        whole = self.cohort.value(held.variable)
        written = whole.get(held.key, whole) if isinstance(whole, dict) else whole
        if held.key and isinstance(written, list):
            written = [item for item in written if held.key in str(item)] or written
        parts = {name: value for word in mentions(written) for name, value in self.written(word).items()}
        return map_leaves([written, parts], _without_spacing)

    def _written_or_default(self, name: str) -> Any:
        value = self.cohort.value(name)
        return self.cohort.site.default(name) if value is MISSING else value

    def is_guess(self, held: Held) -> bool:
        """Whether the value is the default of an assumed release, and another release has another."""
        site = self.cohort.site
        if site.pin or not (held.is_default and held.variable):
            return False
        if held.variable == KUBERNETES:
            return not site.target.kube_version
        own = site.default(held.variable)
        defaults = (default_of(held.variable, release) for release in releases())
        return any(other is not MISSING and not same(other, own) for other in defaults)


def _without_spacing(leaf: Any) -> Any:
    return "".join(leaf.split()) if is_template(leaf) else leaf
