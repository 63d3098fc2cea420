"""Sets of hosts that get the same files but for their names and addresses, so that one of each is rendered."""

from collections.abc import Iterable

from migrator.catalog import kubernetes
from migrator.catalog.playbook import CLUSTER, CONTROL_PLANE, is_in
from migrator.effective.cohort import Cohort
from migrator.effective.disclosure import expanded_value
from migrator.effective.estate import Estate
from migrator.secrets import MASK
from migrator.verify.comparison import MAPPINGS
from migrator.verify.play import FORCED
from migrator.verify.roles import Checkout

# What tells one host from the next, and what Kubespray puts on a node by other means than these files.
_PERSONAL = {
    "ansible_host",
    "ip",
    "ip6",
    "access_ip",
    "access_ip6",
    "etcd_member_name",
    "kube_override_hostname",
    "node_labels",
}


def relevant_names(estate: Estate, checkout: Checkout) -> list[str]:
    """The inventory's variables that can reach the templates, and those that are always compared."""
    own = (estate.names & checkout.words) - FORCED.keys()
    tuning = (setting.variable for setting in kubernetes.settings())
    return sorted({*own, *MAPPINGS, kubernetes.UPDATE_FREQUENCY, *(name for name in tuning if name in estate.names)})


def cohort_by_host(estate: Estate, names: Iterable[str]) -> dict[str, Cohort]:
    return {
        host: cohort
        for cohort in estate.cohorts(names)
        if is_in(cohort.groups, CLUSTER) and not cohort.is_assumed
        for host in cohort.hosts
    }


def peers_with_secrets(estate: Estate, names: Iterable[str]) -> dict[str, Cohort]:
    """kubeadm's file holds the addresses of other hosts, so their secrets must be known though they are not shown."""
    return {
        host: cohort
        for cohort in estate.cohorts(names)
        if (is_in(cohort.groups, CONTROL_PLANE) or "etcd" in cohort.groups) and not cohort.is_assumed
        if any(expanded_value(cohort, name) == MASK for name in cohort.names & _PERSONAL if cohort.winner(name))
        for host in cohort.hosts
    }


def set_numbers(estate: Estate, names: Iterable[str]) -> dict[str, int]:
    """For each host a number, which it shares with those that have its groups and its values."""
    numbers: dict[tuple[frozenset[str], str], int] = {}
    found: dict[str, int] = {}
    for cohort in estate.cohorts(set(names) - _PERSONAL):
        # Host files that say the same thing do not make a set each, nor does `kubelet_bind_address: "{{ ip }}"`.
        values = [cohort.value(name) for name in sorted(cohort.names - _PERSONAL) if not name.startswith("ansible_")]
        number = numbers.setdefault((cohort.groups, repr(values)), len(numbers))
        found.update(dict.fromkeys(cohort.hosts, number))
    return found
