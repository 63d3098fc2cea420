"""The shape of data/disruptive.yml, which names its sources."""

from typing import Any, Literal

from msgspec import field

from migrator.catalog.files import read_data
from migrator.catalog.playbook import CLUSTER
from migrator.syntax.schema import Strict

Form = Literal["text", "boolean", "range", "path", "version", "list"]
Change = Literal["any", "turned off", "downgrade", "minor downgrade", "skipped minor", "item removed"]


class Place(Strict, frozen=True):
    """Where a setting may come from."""

    name: str
    """`variable`, `mapping.key` or `variable.--flag`."""
    when: str = ""
    value: str = ""
    """A template for the setting, where that is not just the variable's value."""

    @property
    def variable(self) -> str:
        return self.name.partition(".")[0]

    @property
    def key(self) -> str:
        return self.name.partition(".")[2]


class Hazard(Strict, frozen=True):
    id: str
    title: str
    places: list[str | Place]
    """By falling precedence."""
    consequence: str
    action: str
    source: str
    hosts: str = CLUSTER
    when: str = ""
    """Must hold before and after."""
    default: Any = None
    """Where neither the inventory nor Kubespray gives a place a value."""
    form: Form = "text"
    change: Change = "any"
    synonyms: dict[str, str] = field(default_factory=dict)

    def all_places(self) -> list[Place]:
        return [Place(place) if isinstance(place, str) else place for place in self.places]


def hazards() -> list[Hazard]:
    return read_data("disruptive.yml", list[Hazard])
