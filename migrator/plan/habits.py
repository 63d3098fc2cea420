"""Where a person would put a new variable."""

import enum
import os
from collections.abc import Callable

from msgspec import Struct

from migrator.catalog.playbook import CLUSTER, spellings
from migrator.effective.cohort import Cohort
from migrator.inventory.cluster import Cluster
from migrator.inventory.layer import Form, Layer
from migrator.values import Route

# Whichever file has these is where the cluster as a whole is configured.
MAIN_SETTINGS = ("kube_version", "kube_network_plugin", "kube_pods_subnet", "cluster_name", "container_manager")


class Fit(enum.IntEnum):
    """How well a layer suits a variable, best first."""

    DEFINES_IT = enum.auto()
    HAS_PREDECESSOR = enum.auto()
    HAS_USER = enum.auto()
    HAS_RELATIVES = enum.auto()
    GROUPS_MAIN_FILE = enum.auto()
    OTHER_FILE = enum.auto()
    COMMON_LAYER = enum.auto()
    OTHER_GROUP = enum.auto()


def _anywhere(layer: Layer) -> bool:
    return True


class Habits(Struct, frozen=True):
    groups: tuple[str, ...] = (CLUSTER, "all")
    """The groups whose files suit the variable, best first."""
    related: tuple[str, ...] = ()
    """Beginnings of the names that it belongs near, best first."""
    above: str | None = None
    """A variable that it should stand directly above."""
    replaces: tuple[str, ...] = ()
    """Variables whose place it takes."""
    insists: bool = False
    """Even a host that has the value already must get it from an allowed layer."""
    allows: Callable[[Layer], bool] = _anywhere

    def rank(self, name: str, layer: Layer, cluster: Cluster) -> tuple[object, ...] | None:
        """Lower is better. None for a place where no new variable should go."""
        if not self.allows(layer):
            return None
        if name in layer.values:
            return (Fit.DEFINES_IT,)
        if not layer.is_ini and self.predecessor(layer):
            return (Fit.HAS_PREDECESSOR,)
        if layer.is_ini or not layer.is_for_group:
            return None
        place = next((index for index, group in enumerate(self.groups) if layer.owner in spellings(group)), None)
        kinship = [
            f" {name}:" in (layer.text or ""),  # commented out
            *(bool(self._last(layer, start)) for start in self.related),
            any(setting in layer.values for setting in MAIN_SETTINGS),
        ]
        stem = os.path.basename(layer.path).partition(".")[0].replace("-", "_")
        is_main_file = layer.form is Form.VARS_FILE and stem in (layer.owner.replace("-", "_"), "main", "vars")
        if place is None:
            fit, place = Fit.OTHER_GROUP, 0
        elif self.above in layer.values:
            fit, place = Fit.HAS_USER, -place  # the widest group, so that the variable reaches all who see its user
        elif any(kinship) or (is_main_file and layer.text is not None and layer.owner != "all"):
            fit = Fit.HAS_RELATIVES
        else:
            fit = Fit.GROUPS_MAIN_FILE if is_main_file else Fit.OTHER_FILE
        is_common = cluster.sources.is_common_layer(layer.source) and layer.form is Form.VARS_FILE
        if is_common and (layer.text is None or fit is Fit.OTHER_GROUP):
            return None
        if is_common and fit > Fit.HAS_USER:  # inventories that we cannot see may be run with it too
            fit = Fit.COMMON_LAYER
        is_declared, exists = layer.owner in cluster.graph.groups, layer.text is not None
        merits = [is_declared, layer.form is Form.VARS_FILE, *kinship, is_main_file, exists]
        return fit, place, [not merit for merit in merits]

    def home(self, cohort: Cohort) -> tuple[str, Route] | None:
        """The key of the last layer in which these hosts have a predecessor."""
        return (
            next((layer.key for layer in reversed(cohort.layers) if self.predecessor(layer)), None)
            if self.replaces
            else None
        )

    def predecessor(self, layer: Layer) -> str | None:
        return next((name for name in self.replaces if name in layer.values), None)

    def neighbour(self, layer: Layer) -> str | None:
        """The variable that a new one should follow."""
        return next(filter(None, (self._last(layer, start) for start in self.related)), None)

    @staticmethod
    def _last(layer: Layer, start: str) -> str | None:
        return next((name for name in reversed(list(layer.values)) if str(name).startswith(start)), None)
