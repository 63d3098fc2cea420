"""What goes with `kube_version`: variables that are written to follow it, and those that should and do not."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from migrator.catalog import history
from migrator.catalog.downloads import KUBERNETES
from migrator.catalog.release import Version, format_version, parse_version
from migrator.catalog.rollout import UPGRADE_SOURCE
from migrator.catalog.rules import ACTION_REQUIRED, WARNING, Level
from migrator.effective import conditions
from migrator.effective.cohort import Cohort, HostId
from migrator.effective.comparison import Pair, pairs
from migrator.effective.disclosure import is_secret, reached_from
from migrator.effective.estate import Estate
from migrator.inventory.expansion import as_written, is_known
from migrator.plan.findings import Finding, quoted
from migrator.plan.unread import unread_above, unread_file
from migrator.regex import Regex
from migrator.values import same

RULE = "goes-with-kube-version"
# https://github.com/kubernetes-sigs/kubespray/blob/v2.25.0/roles/kubespray-defaults/defaults/main/download.yml
_PROGRAMS = ("kubeadm", "kubectl", "kubelet")
_CHECKSUMS = [f"{program}_binary_checksum" for program in _PROGRAMS]
_NAMING_THE_VERSION = ["kubeadm_version", *(f"{program}_download_url" for program in _PROGRAMS)]
# https://github.com/cri-o/cri-o#compatibility-matrix-cri-o--kubernetes
_CRIO = "crio_version"
_OF_A_DOWNLOAD = ("_url", "_tag", "_repo", "_version", "_checksum", "_checksums", "downloads")
_WRITTEN_VERSION = Regex(r"(?<![\d.])1\.\d\d\.\d+(?!\.?\d)")

Verdict = tuple[Level, str, str]
"""Level, message and action."""


def followers(estate: Estate, cohorts: Sequence[Cohort], edited: Collection[str]) -> set[str]:
    """Those that are meant to change: between the edited variables and `kube_version`, and all that is made from it."""
    between = {name for cohort in cohorts for name in reached_from(cohort, [KUBERNETES])}
    own_downloads = {*_CHECKSUMS, *_NAMING_THE_VERSION}
    meant = _made_from(estate, edited) & (between | own_downloads)
    return meant | _made_from(estate, [KUBERNETES])


def _made_from(estate: Estate, names: Iterable[str]) -> set[str]:
    found: set[str] = set()
    pending = set(names)
    while pending:
        pending = set(estate.referrers(pending)) - found
        found |= pending
    return found


def follower_findings(before: Estate, after: Estate, risen: Mapping[HostId, Version]) -> Iterator[Finding]:
    release = after.sites[0].release
    watched = {name for name in (*_CHECKSUMS, *_NAMING_THE_VERSION, _CRIO) if history.is_read(name, release)}
    for name in sorted((watched & after.names | _made_from(after, [KUBERNETES])) - {KUBERNETES}, key=str):
        for pair in pairs(before, after, [name, KUBERNETES, *conditions.names_in("uses_crio")]):
            version, definition = risen.get(pair.hosts[0]), pair.new.winner(name)
            if version and definition and (verdict := _verdict(name, name in watched, pair, version)):
                finding = Finding(RULE, *verdict, (name, KUBERNETES), hosts=tuple(pair.hosts), source=UPGRADE_SOURCE)
                yield finding.at(definition)
    yield from _locked_files(after, risen)


def _verdict(name: str, is_watched: bool, pair: Pair, version: Version) -> Verdict | None:
    old, new = pair.old.expanded(name), pair.new.expanded(name)
    shown = "the new version" if is_secret(pair.new, KUBERNETES) else format_version(version)
    follows = not reached_from(pair.new, [name]).isdisjoint(_version_holders(pair.new))
    if is_known(old) and not is_known(new):
        message = f"{quoted(name)} is made from `kube_version`, and comes to nothing for {shown}."
        return ACTION_REQUIRED, message, "Add what it lacks for that version."
    if is_watched and name in _CHECKSUMS:
        if not follows:
            message = f"`{name}` is the checksum of an earlier Kubernetes version, so the download would fail."
            return ACTION_REQUIRED, message, f"Remove it to use Kubespray's, or give the checksum of {shown}."
        if not is_known(new):
            return WARNING, f"Only the play knows `{name}`.", f"Make sure that it gives the checksum of {shown}."
    elif is_watched and name in _NAMING_THE_VERSION:
        written = _WRITTEN_VERSION.findall(str(as_written(new)))
        if written and not follows and format_version(version) not in written:
            message = f"`{name}` names another Kubernetes version than `kube_version`."
            return ACTION_REQUIRED, message, "Write `{{ kube_version }}` in place of that version."
    elif is_watched and name == _CRIO:
        crio = parse_version(new)
        if crio and not follows and crio[:2] < version[:2] and conditions.holds("uses_crio", pair.new):
            message = "CRI-O supports the Kubernetes minor of its own number, and `crio_version` stays behind."
            return WARNING, message, "Remove the pin, so that Kubespray picks the CRI-O that goes with `kube_version`."
    elif not same(as_written(old), as_written(new)) and _is_setting(name, pair.new):
        message = f"{quoted(name)} is made from `kube_version`, and gets another value with it."
        return WARNING, message, "Check that you want that."
    return None


def _version_holders(cohort: Cohort) -> set[str]:
    """`kube_version`, and the inventory's variables that it is made from."""
    return {name for name in reached_from(cohort, [KUBERNETES]) & cohort.names if cohort.winner(name)}


def _is_setting(name: str, cohort: Cohort) -> bool:
    return history.is_read(name, cohort.site.release) and not name.endswith(_OF_A_DOWNLOAD)


def _locked_files(estate: Estate, risen: Mapping[HostId, Version]) -> Iterator[Finding]:
    """Those that outrank the line with the version."""
    risk = "If it sets `kube_version`, it hides the raised one."
    for cohort in estate.cohorts([KUBERNETES]):
        for path in unread_above(cohort, KUBERNETES) if cohort.ids[0] in risen else ():
            yield unread_file(estate, path, WARNING, risk, (KUBERNETES,))
