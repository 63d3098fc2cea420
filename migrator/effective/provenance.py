"""Values that carry where they came from. The draft writes no other into a new place, and so can keep secrets in."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct, field, structs

from migrator.effective.cohort import Cohort
from migrator.effective.disclosure import in_effect
from migrator.inventory.layer import Definition


class Derived(Struct, frozen=True):
    """Only `derive` makes one."""

    value: Any
    definitions: tuple[Definition, ...]
    """Every one that was read for it."""
    files: tuple[str, ...]
    """Those of the definitions, and any other that was read."""

    def part(self, key: str) -> "Derived":
        return structs.replace(self, value=self.value[key])


class _Traced(Cohort, eq=False):
    read: list[Definition] = field(default_factory=list)
    other_files: list[str] = field(default_factory=list)

    def value(self, name: str) -> Any:
        self.read += in_effect(self, name)
        return super().value(name)

    def file_text(self, path: str) -> str:
        self.other_files.append(path)
        return super().file_text(path)


def derive(cohort: Cohort, compute: Callable[[Cohort], Any]) -> Derived:
    """Compute a value for these hosts, noting all that it reads, also through references."""
    traced = _Traced(cohort.site, cohort.number, cohort.groups, cohort.hosts, cohort.layers, cohort.names)
    value = compute(traced)
    files = [*(item.layer.path for item in traced.read), *traced.other_files]
    return Derived(value, tuple(traced.read), tuple(dict.fromkeys(files)))
