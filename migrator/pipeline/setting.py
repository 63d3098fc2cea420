"""The plans of `set` and `unset`."""

from collections.abc import Iterator, Sequence
from functools import partial

from migrator.catalog.rules import INFO
from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.pipeline.circumstances import circumstances
from migrator.pipeline.running import Failure, Pipeline
from migrator.pipeline.slips import slip_in
from migrator.pipeline.vetting import vetted
from migrator.plan.findings import Finding, quoted
from migrator.plan.model import Plan
from migrator.reports.folding import grouped
from migrator.setting.request import Rejected, Request
from migrator.setting.step import setting_step

_SHARED = "shared-with-other-inventory"


def setting_plans(pipeline: Pipeline, request: Request) -> Iterator[Plan]:
    """None at all if the result would be wrong in any inventory: a fleet is not left half changed by a slip."""
    sites = pipeline.sites()
    if slip := sites and slip_in(request, sites):
        pipeline.failures.append(Failure([site.target.path for site in sites], Rejected(slip)))
        return iter(())
    plans = pipeline.plans(partial(plan_setting, request=request))
    rejected = [failure for failure in pipeline.failures if isinstance(failure.error, Rejected)]
    if not rejected:
        return plans
    others = [failure for failure in pipeline.failures if not isinstance(failure.error, Rejected)]
    pipeline.failures[:] = [*others, *_named(rejected, sites)]
    return iter(())


def plan_setting(estate: Estate, request: Request) -> Plan:
    step = vetted(setting_step(estate, request), request)
    findings = [finding for finding in circumstances(estate) if finding.rule != _SHARED]
    estate_once = estate.without_repeats()
    for number, site in enumerate(estate_once.sites):
        name = quoted(site.target.name)
        if site.target.is_bystander:
            message = f"{name} shares files with it and was not named, so its hosts keep their values."
            findings.append(Finding(_SHARED, INFO, message, cluster=0))
        elif not request.scope.has_hosts_in(site):
            lacks = "shows no sign of" if site.cluster.assumed else "does not have"
            message = f"{name} {lacks} {request.scope}, so its hosts keep their values."
            findings.append(Finding("scope-empty", INFO, message, cluster=number))
    return Plan(estate, [step], findings)


def _named(rejected: Sequence[Failure], sites: Sequence[Site]) -> Iterator[Failure]:
    """Those with the same cause share one error, which says where and that nothing was edited."""
    names = {site.target.path: site.target.name for site in sites}
    for cause, failures in grouped(rejected, lambda failure: str(failure.error)).items():
        listed = ", ".join(names[path] for failure in failures for path in failure.paths if path in names)
        where = f" in {listed}" if len(names) > 1 else ""
        lines = "".join(f"\n  {line}" for line in cause.splitlines())
        error = Rejected(f"nothing was edited, because the result would be wrong{where}:{lines}")
        yield from (Failure(failure.paths, error) for failure in failures)
