"""Read a place that the catalog names: `variable`, `mapping.key` or `variable.--flag`."""

import re
from typing import Any

from migrator.catalog.kubernetes import KUBELET, KUBELET_MAPPING
from migrator.effective.cohort import Cohort
from migrator.effective.components import mappings_of
from migrator.inventory.expansion import Unknown, is_known
from migrator.values import MISSING, leaves


def holders(variable: str, cohort: Cohort) -> list[str]:
    """By falling precedence. The kubelet's mapping stands for the workers' own as well."""
    return mappings_of(KUBELET, cohort)[::-1] if variable == KUBELET_MAPPING else [variable]


def value_at(value: Any, key: str) -> Any:
    """The entry or flag in a variable's expanded value. All of it for an empty key."""
    if not key or value is MISSING or isinstance(value, Unknown):
        return value
    if not key.startswith("--"):
        return value.get(key, MISSING) if isinstance(value, dict) else MISSING
    if not is_known(value):
        return Unknown()
    given = re.findall(rf"{key}[= ](\S+)", " ".join(map(str, leaves(value))))
    return given[-1] if given else MISSING
