"""Put the result of `set` or `unset` through `check`, before anything is edited."""

from collections.abc import Iterator, Sequence

from migrator.catalog import kubernetes
from migrator.catalog.rules import ACTION_REQUIRED, INFO
from migrator.checks.problems import has_suggestion
from migrator.checks.versions import asks_for_later_tag
from migrator.effective.cohort import HostId
from migrator.effective.estate import Estate
from migrator.pipeline.acknowledging import acknowledge
from migrator.pipeline.work import plan_checks
from migrator.plan.findings import Finding, quoted
from migrator.plan.model import Plan, Step
from migrator.regex import Regex
from migrator.reports.locations import own_place, shown_place
from migrator.setting.request import Rejected, Request
from migrator.syntax.names import Name

_BAD_VALUE = ("bad-value", "boolean-as-text", "wrong-address", "wrong-type", "outdated-format", "version-pin")
_BAD_NAME = ("unknown-kubelet-key", "unknown-flag", "unknown-controller-flag", "unknown-name", "flag-unavailable")
_BAD_TOGETHER = ("assertion-fails", "values-conflict", "feature-gate-conflict")
_VERSION_WITH_V = Regex(r"v\d+(?:\.\d+)+")
MOST_CAUSES = 5


def vetted(step: Step, request: Request) -> Step:
    """The step with the new warnings, and those about what it sets. Raises Rejected."""
    if not step.changes and step.actions:
        return step
    found = _findings(step.after)
    new = list(_new(found, _findings(step.before))) if found and step.changes else []
    own = [] if request.is_removal else [finding for finding in found if _is_about(finding, request, step.after)]
    causes = [finding for finding in new if finding.level == ACTION_REQUIRED or _is_bad_value(finding)]
    causes += [finding for finding in own if _is_fault(finding) and finding not in causes]
    if causes:
        raise Rejected("\n".join(_lines(causes, step, request)))
    # These were there before, but the rollout would run into them.
    edited = {name for change in step.changes for name in change.variables}
    in_the_way = [item for item in found if item.level == ACTION_REQUIRED and not edited.isdisjoint(item.variables)]
    return step.with_findings([*new, *own, *in_the_way])


def _findings(estate: Estate) -> list[Finding]:
    return [finding for finding in acknowledge(plan_checks(estate)).findings if finding.level != INFO]


def _new(found: Sequence[Finding], earlier: Sequence[Finding]) -> Iterator[Finding]:
    """Also those that now reach further hosts."""
    reached: dict[object, set[HostId]] = {}
    for finding in earlier:
        reached.setdefault(_identity(finding), set()).update(finding.hosts)
    for finding in found:
        if _identity(finding) not in reached or not reached[_identity(finding)].issuperset(finding.hosts):
            yield finding


def _identity(finding: Finding) -> object:
    return finding.rule, finding.level, finding.variables, finding.entry, finding.source


def _is_about(finding: Finding, request: Request, estate: Estate) -> bool:
    """Whether it speaks of a value that is set, on a host that it is set for."""
    names = (item.name for item in request.assignments if item.name.variable in finding.variables[:1])
    is_ours = finding.rule == "tuning-not-wired" and finding.variables[0] in request.variables
    if not (is_ours or any(_is_entry_of(finding, name) for name in names)):
        return False
    for number, host in finding.hosts:
        site = estate.sites[number]
        if request.scope.covers(site, site.cluster.profile_of[host].groups, host):
            return True
    return not finding.hosts


def _is_entry_of(finding: Finding, name: Name) -> bool:
    ours, theirs = f"{'.'.join(name.keys)}.", f"{finding.entry}."
    if not finding.entry:
        return not name.keys or has_suggestion(finding)
    return not name.keys or theirs.startswith(ours) or ours.startswith(theirs)


def _is_fault(finding: Finding) -> bool:
    """Even if the inventory had it before."""
    if finding.rule in (*_BAD_NAME, *_BAD_TOGETHER) and finding.level == ACTION_REQUIRED:
        return True
    return _is_bad_value(finding) or finding.rule == "tuning-not-wired" or has_suggestion(finding)


def _is_bad_value(finding: Finding) -> bool:
    return finding.rule in _BAD_VALUE and not asks_for_later_tag(finding)


def _lines(causes: Sequence[Finding], step: Step, request: Request) -> Iterator[str]:
    plan = Plan(step.before, [step])
    said: dict[str, str] = {}
    for finding in causes:
        is_ours = not request.is_removal and not set(finding.variables[:1]).isdisjoint(request.variables)
        # A line that we would have written is no place to look at.
        place = "" if is_ours else shown_place(plan, own_place(plan, finding))
        advice = _advice(finding, request) if is_ours else finding.action
        said.setdefault(f"{finding.message} {advice}".strip() + f" [{finding.rule}]", place)
    for text, place in list(said.items())[:MOST_CAUSES]:
        yield f"{place}: {text}" if place else text
    if len(said) > MOST_CAUSES:
        yield f"And {len(said) - MOST_CAUSES} more."
    if unpinned := next((site for site in step.after.members if not site.target.pin), None):
        yield f"This goes by Kubespray {unpinned.release}, since nothing names the release. Give --release for another."


def _advice(finding: Finding, request: Request) -> str:
    """What `check` advises is meant for a value that is in the inventory already."""
    if finding.rule in ("near-miss", "unknown-variable"):
        return "If the name is your own, acknowledge this finding in .kubespray-migrator.yml."
    if finding.rule == "outdated-format":
        for name, value in ((item.name, item.value) for item in request.assignments):
            if name.variable in finding.variables and isinstance(value, str) and _VERSION_WITH_V.fullmatch(value):
                return f"Give {quoted(f'{name}={value[1:]}')}."
        return "Give the value in the form that this release takes."
    if finding.rule == "tuning-not-wired":
        setting = next(item for item in kubernetes.settings() if item.variable == finding.variables[0])
        return f"Run `kubespray-migrator tune` first, which passes it on, or set `{setting.mapping}.{setting.key}`."
    return finding.action
