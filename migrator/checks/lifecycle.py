"""Settings that a Kubernetes program would refuse. Kubespray passes them on, and the fault shows in mid-upgrade."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from migrator.catalog.lifetimes import LEARNT, table
from migrator.catalog.pass_through import pass_through
from migrator.catalog.release import Release, format_version
from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING
from migrator.checks.problems import Problem, is_secret_entry
from migrator.checks.refusals import Judge
from migrator.effective.cohort import Cohort, HostId
from migrator.effective.disclosure import is_secret
from migrator.effective.entries import Entry, given_to_programs
from migrator.effective.estate import Estate
from migrator.effective.passing import GAP
from migrator.effective.versions import describe_version, kubernetes_version
from migrator.plan.findings import Finding, quoted

_ETCD_SOURCE = "https://etcd.io/docs/v3.5/op-guide/configuration/"
_OUTCOMES = {
    ACTION_REQUIRED: "would not start",
    WARNING: "may not start",
    INFO: "would not start on the next minor version",
}


class _Complaint(NamedTuple):
    """Of one program on some hosts. The message still lacks who would not start."""

    finding: Finding
    program: str
    hosts: list[HostId]
    caution: str = ""


def refused_settings(estate: Estate, release: Release) -> Iterator[Finding]:
    def may_be_refused(program: str, cohort: Cohort, given: Sequence[Entry]) -> bool:
        return any(_problems(program, cohort, given, release)) or any(GAP in entry.name for entry in given)

    complaints = []
    for program, cohort, given in given_to_programs(estate, may_be_refused):
        problems = _problems(program, cohort, given, release)
        for entry, problem in zip(given, problems, strict=True):
            if problem:
                caution = _caution(entry, given, problems)
                complaints.append(_Complaint(_finding(entry, problem, cohort), program, cohort.ids, caution))
            elif GAP in entry.name:
                yield _unreadable(entry, cohort)
    yield from _combined(complaints)


def next_minor_notes(estate: Estate, release: Release) -> Iterator[Finding]:
    def may_be_refused(program: str, cohort: Cohort, given: Sequence[Entry]) -> bool:
        later = _on_next_minor(program, cohort, given)
        return later is not None and any(map(later.problem, given))

    complaints = []
    for program, cohort, given in given_to_programs(estate, may_be_refused):
        later = _on_next_minor(program, cohort, given)
        if not later or is_secret(cohort, "kube_version"):
            continue
        for entry, today in zip(given, _problems(program, cohort, given, release), strict=True):
            problem = None if today else later.problem(entry)
            if problem and problem.level == ACTION_REQUIRED:
                message = f"works today, but {problem.message.replace('was removed', 'is removed')}"
                note = Problem("next-kubernetes-minor", INFO, message, f"Before that upgrade: {problem.action}")
                complaints.append(_Complaint(_finding(entry, note, cohort), program, cohort.ids))
    yield from _combined(complaints)


def _on_next_minor(program: str, cohort: Cohort, given: Sequence[Entry]) -> Judge | None:
    version = kubernetes_version(cohort)
    return Judge(program, given, (version[0], version[1] + 1)) if version else None


def _problems(program: str, cohort: Cohort, given: Sequence[Entry], release: Release) -> list[Problem | None]:
    """One or None for each entry. Whatever `kube_version` says, it has to be one that the release supports."""
    oldest, newest = (Judge(program, given, release.kubernetes(which)) for which in ("minimum", "default"))
    version = kubernetes_version(cohort)
    if not version:
        return [_if_used(entry, _in_any_version(entry, oldest, newest)) for entry in given]
    actual, running = Judge(program, given, version), f"this cluster runs {describe_version(cohort, version)}"
    found = []
    for entry in given:
        problem = _with_reason(actual.problem(entry), running)
        if not problem and entry.is_removed_in(oldest.version):
            problem = _in_any_version(entry, oldest, newest)
        found.append(_if_used(entry, problem))
    return found


def _in_any_version(entry: Entry, oldest: Judge, newest: Judge) -> Problem | None:
    first, last = oldest.problem(entry), newest.problem(entry)
    if first and last:
        ends = format_version(oldest.version[:2]), format_version(newest.version[:2])
        return _with_reason(last, f"this Kubespray release supports only {ends[0]} to {ends[1]}")
    problem = _with_reason(first or last, "`kube_version` cannot be read")
    return problem._replace(level=WARNING) if problem else None


def _if_used(entry: Entry, problem: Problem | None) -> Problem | None:
    if problem and not entry.option.is_certain:
        action = f"Only the play knows whether it is used. If so: {problem.action}"
        return problem._replace(level=WARNING, action=action)
    return problem


def _with_reason(problem: Problem | None, versions: str) -> Problem | None:
    if problem and problem.rule in ("flag-unavailable", "name-unavailable", "feature-gate-conflict"):
        return problem._replace(message=f"{problem.message}, and {versions}")
    return problem


def _caution(entry: Entry, given: Sequence[Entry], problems: Sequence[Problem | None]) -> str:
    """For a list that has nothing to keep, and that hides another."""
    others = (problem for other, problem in zip(given, problems, strict=True) if other.variable == entry.variable)
    if not (entry.option.hides and entry.option.row.form == "list" and all(others)):
        return ""
    hidden = entry.option.hides
    return f" If that empties `{entry.variable}`, the entries of `{hidden}` take its place: check those first."


def _finding(entry: Entry, problem: Problem, cohort: Cohort) -> Finding:
    row, variable = entry.option.row, entry.variable
    subject = f"{quoted(entry.name)} in `{variable}`"
    identity = entry.name if entry.is_flag else f"{entry.table}.{entry.name}"
    if GAP in entry.name:
        subject, identity = f"`{variable}`", problem.message if entry.route else ""
    elif row.writes:
        subject = f"{quoted(entry.name)}, which Kubespray sets because of `{variable}`,"
    problem = problem._replace(message=f"{subject} {problem.message}.", action=row.action or problem.action)
    if is_secret_entry(cohort, variable, entry.route, entry.name):
        problem, identity = problem.withheld(cohort, variable), ".".join(map(str, entry.route))
    finding = problem.finding((variable,), _source(entry, cohort))
    return replace(finding.at(entry.definition(cohort), *entry.route), entry=identity)


def _source(entry: Entry, cohort: Cohort) -> str:
    if entry.option.flaw:  # the same for every program, so that their findings become one
        return cohort.site.release.source
    is_listed = entry.table in LEARNT or not entry.is_flag
    return table(entry.table).source if is_listed else _ETCD_SOURCE


def _unreadable(entry: Entry, cohort: Cohort) -> Finding:
    message = f"Some of `{entry.variable}` is encrypted or only known during the play, so it was not checked."
    action = "See that the cluster's Kubernetes version accepts it."
    source = table("feature-gates").source
    finding = Finding("value-unknown", INFO, message, action, (entry.variable,), source=source)
    return finding.at(cohort.winner(entry.variable)).on([cohort])


def _combined(complaints: Iterable[_Complaint]) -> Iterator[Finding]:
    """One finding for an entry that several programs refuse."""
    by_finding: dict[Finding, list[_Complaint]] = {}
    for complaint in complaints:
        by_finding.setdefault(complaint.finding, []).append(complaint)
    certain = {(item.file, item.line, item.entry) for item in by_finding if item.level == ACTION_REQUIRED}
    for finding, group in by_finding.items():
        if finding.level == WARNING and (finding.file, finding.line, finding.entry) in certain:
            continue
        yield replace(
            finding,
            message=f"{finding.message} {_who(item.program for item in group)} {_OUTCOMES[finding.level]}.",
            action=finding.action + max(item.caution for item in group),
            hosts=tuple(dict.fromkeys(host for item in group for host in item.hosts)),
        )


def _who(programs: Iterable[str]) -> str:
    """To start a sentence with. A program's own name stays in lower case."""
    *titles, last = dict.fromkeys(pass_through().programs[program].title for program in programs)
    return re.sub("^the ", "The ", f"{', '.join(titles)} and {last}" if titles else last)
