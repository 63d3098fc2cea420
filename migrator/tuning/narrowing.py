"""Tuning one component alone."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from migrator.catalog.kubernetes import Component
from migrator.catalog.rules import WARNING
from migrator.catalog.tuning import COMPONENTS, Tuning
from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.plan.findings import Finding
from migrator.project.config import FILE_NAME, tuning_line


def sites_covering(component: Component, estate: Estate, options: Tuning) -> set[int]:
    """The numbers of the sites for which neither the options nor the configuration leave it out."""
    tunings = (site.target.tuning.overridden_by(options) for site in estate.sites)
    return {number for number, tuning in enumerate(tunings) if tuning.covers(component)}


def about_sites(numbers: Collection[int], findings: Iterable[Finding]) -> Iterator[Finding]:
    """The findings, as far as they concern these sites."""
    for finding in findings:
        if any(map(finding.concerns, numbers)):
            yield replace(finding, hosts=tuple(host for host in finding.hosts if host[0] in numbers))


def configuration_warning(site: Site, message: str, action: str) -> Finding:
    """At the `tuning` section that counts for the site."""
    target = site.target
    line = tuning_line(target.config_file, target.path, site.cluster.tree.disk) if target.config_file else None
    return Finding("tuning-conflict", WARNING, message, action, file=target.config_file, line=line)


def unused_option_findings(estate: Estate, options: Tuning) -> Iterator[Finding]:
    """A value on the command line must not be dropped in silence because the configuration narrows the tuning."""
    for site in estate.members if options.component is None else ():
        configured = site.target.tuning
        for name, component in COMPONENTS.items():
            if not configured.covers(component) and (unused := options.options_for(component)):
                message = f"{FILE_NAME} limits the tuning to the {configured.component}, so {unused[0]} is not applied."
                yield configuration_warning(site, message, f"Give --component {name}, or take `component` out there.")
