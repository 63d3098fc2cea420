"""What --bump has to say about a Kubernetes version that is not ours to raise: unset, unreadable or said elsewhere."""

from collections.abc import Iterator
from dataclasses import replace

from migrator.catalog.downloads import KUBERNETES
from migrator.catalog.playbook import CLUSTER, is_in
from migrator.catalog.release import Version, format_version, parse_version
from migrator.catalog.rollout import UPGRADE_SOURCE
from migrator.catalog.rules import ACTION_REQUIRED, WARNING, Level
from migrator.effective.cohort import Cohort
from migrator.effective.comparison import Pair, pairs
from migrator.effective.disclosure import is_secret
from migrator.effective.estate import Estate
from migrator.effective.installing import tag_for
from migrator.effective.version_choice import default_kubernetes, refuses, risen_kubernetes, spelt_for
from migrator.effective.version_gaps import Walk
from migrator.effective.versions import inventory_version, kubernetes_version
from migrator.inventory.expansion import is_known
from migrator.plan.findings import Finding
from migrator.plan.remedies import remedy_of

RULE = "kube-version-not-raised"


def findings(start: Estate, estate: Estate) -> Iterator[Finding]:
    for pair in pairs(start, estate, [KUBERNETES]):
        cohort = pair.new
        if not (cohort.site.is_bumped and is_in(cohort.groups, CLUSTER)):
            continue
        if not cohort.winner(KUBERNETES):
            yield from _unset(pair)
        elif not is_known(cohort.expanded(KUBERNETES)) and not kubernetes_version(cohort):
            yield _unreadable(cohort)
        elif not pair.old.site.is_bumped:
            yield from _contradicted(pair)
        yield from _configured(pair)


def _finding(cohort: Cohort, level: Level, message: str, action: str) -> Finding:
    finding = Finding(RULE, level, message, action, (KUBERNETES,), source=UPGRADE_SOURCE)
    return finding.at(cohort.winner(KUBERNETES)).on([cohort])


def _unset(pair: Pair) -> Iterator[Finding]:
    """The default does the raising, which is right while it is the next minor."""
    site = pair.new.site
    old, new = kubernetes_version(pair.old), kubernetes_version(pair.new)
    if not (old and new):
        return
    tag = tag_for(site.release, site.patch)
    message = f"`kube_version` is not set, so Kubernetes goes from {format_version(old)} to {format_version(new)}."
    if new < old or new[1] > old[1] + 1:
        walk = Walk(tag, {}, lambda condition: not condition)
        wanted = risen_kubernetes(old, [walk], site.keeps_kubernetes)
        action = f"Set it to {spelt_for(tag, wanted)}. Kubernetes moves up one minor version at a time, and never down."
        # `set` turns down a version that the tag cannot install.
        remedy = None if refuses(walk, wanted) else remedy_of({KUBERNETES: spelt_for(tag, wanted)})
        yield replace(_finding(pair.new, ACTION_REQUIRED, message, action), remedy=remedy)
    elif site.keeps_kubernetes and new != old and not pair.old.site.is_bumped:
        action = "--keep-kubernetes holds only a pinned version: set it to what the cluster runs, and run this again."
        yield _finding(pair.new, WARNING, message, action)


def _unreadable(cohort: Cohort) -> Finding:
    site = cohort.site
    tag = tag_for(site.release, site.patch)
    message = "`kube_version` is encrypted or only known during the play, so it was not raised."
    told = "Give --kube-version with what the cluster runs now, to be told the version for each release."
    if site.keeps_kubernetes:
        minimum = format_version(site.release.kubernetes("minimum")[:2])
        return _finding(cohort, WARNING, message, f"Kubespray {tag} needs Kubernetes {minimum} or later. {told}")
    ceiling = spelt_for(tag, default_kubernetes(tag))
    action = f"Raise it by one minor, to a version that Kubespray {tag} lists, and not past {ceiling}. {told}"
    return _finding(cohort, ACTION_REQUIRED, message, action)


def _given(cohort: Cohort) -> Version | None:
    return parse_version(cohort.site.target.kube_version)


def _contradicted(pair: Pair) -> Iterator[Finding]:
    given, written = _given(pair.old), inventory_version(pair.old)
    if given and written and given[:2] != written[:2]:
        message = (
            f"The cluster is said to run Kubernetes {format_version(given)}, but `kube_version` has another minor."
            " The upgrade starts from `kube_version`."
        )
        yield _finding(pair.new, WARNING, message, "If that is not what the cluster runs, correct it and start again.")


def _configured(pair: Pair) -> Iterator[Finding]:
    """Said when the cluster leaves the minor that our configuration file names."""
    target = pair.new.site.target
    configured = parse_version(target.tuning.kube_version)
    old, new = kubernetes_version(pair.old), kubernetes_version(pair.new)
    if configured and old and new and configured[:2] == old[:2] != new[:2]:
        shown = "the new version" if is_secret(pair.new, KUBERNETES) else format_version(new)
        message = f"`tuning.kube_version` stays at {format_version(configured)}, and `check` and `tune` go by it."
        action = f"Remove it, or set it to {shown} and raise it with each release."
        yield Finding(RULE, WARNING, message, action, (KUBERNETES,), target.config_file, 1)
