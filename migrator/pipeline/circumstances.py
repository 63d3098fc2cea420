"""Findings on how the inventories were found and read, whatever the command."""

import os
from collections.abc import Iterator
from dataclasses import replace

from migrator.catalog.release import Release, format_version
from migrator.catalog.rules import INFO, WARNING, Level
from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.effective.target import Target
from migrator.inventory.cluster import Cluster
from migrator.inventory.layer import Form
from migrator.inventory.saved_lists import SAVING
from migrator.plan.findings import Finding, all_quoted, quoted
from migrator.project.config import FILE_NAME


def circumstances(estate: Estate) -> list[Finding]:
    estate = estate.without_repeats()
    findings = []
    for number, site in enumerate(estate.members):
        found = (
            *_discovery_findings(site.target),
            *_assumptions(site),
            *_saved_lists(site),
            *_release_findings(site, estate),
        )
        findings += [replace(finding, cluster=number) for finding in found]
    for site in estate.sites[len(estate.members) :]:
        message = f"{quoted(site.target.name)} is no Kubespray inventory, but reads a file that is edited."
        action = "Its hosts were part of the proof. Check that its playbooks do not use the variables that change."
        file = next(iter(site.cluster.hosts.files), None)
        findings.append(Finding("shared-with-other-inventory", WARNING, message, action, file=file, line=1, cluster=0))
    paths = [target.path for target in estate.targets]
    are_rivals = all(map(os.path.isfile, paths)) and len(set(map(os.path.dirname, paths))) == 1
    if len(paths) > 1 and not are_rivals:
        names = ", ".join(f"`{target.name}`" for target in estate.targets)
        shared = "files or a pin" if estate.targets[0].bump else "files"
        message = f"{names} share {shared}, so they were planned together and each file is edited once."
        findings.append(Finding("shared-files", INFO, message))
    return [*findings, *release_remarks(estate)]


def release_remarks(estate: Estate) -> list[Finding]:
    """What the search for each inventory's release had to say."""
    return [
        Finding(
            remark.rule, remark.level, remark.message, remark.action, file=remark.file, line=remark.line, cluster=number
        )
        for number, target in enumerate(estate.targets)
        for remark in dict.fromkeys(target.remarks)
    ]


def learnt_release(release: Release, level: Level) -> Finding:
    message = (
        f"No written rule covers Kubespray {release}, which is newer than this version. Its variables, literal"
        " defaults, checksums and Ansible range were read from the checkout. Renames, new formats, new assertions and"
        " changes in tasks, templates or computed defaults were not looked for."
    )
    if release.learnt and (problems := release.learnt.problems):
        message += f" It may read more variables than we saw: {all_quoted(problems[:3])}."
    action = "Read its release notes, and update kubespray-migrator once it knows the release."
    return Finding("release-without-rules", level, message, action, source=release.source)


def _discovery_findings(target: Target) -> Iterator[Finding]:
    def names(paths: tuple[str, ...]) -> str:
        return ", ".join(quoted(os.path.basename(path)) for path in paths)

    sources = (*target.sources.inventories, *target.sources.saved_lists)
    if not target.is_asked_for:
        message = f"{names((target.path,))} was not asked for, but reads a file that is edited, so it is planned too."
        action = "To change one inventory alone, give it its own copy of the file."
        if target.bump:
            message = f"{names((target.path,))} was not asked for, but shares a pin or an edited file, so it moves too."
            action = "Upgrade its cluster from the same commits. To move one inventory alone, give it its own."
        yield Finding("shared-with-other-inventory", WARNING, message, action)
    action = f"To choose, name the hosts file, layer several with -i, or list the `sources` in {FILE_NAME}."
    if target.rival_hosts_files:
        message = (
            f"This folder has rival hosts files. {names(sources)} was used as one cluster, and"
            f" {names(target.rival_hosts_files)} as another with the same group_vars, so the result suits each."
        )
        yield Finding("rival-hosts-files", WARNING, message, action, file=sources[0], line=1)
    if target.unused_hosts_files:
        message = f"{names(sources)} was used as the hosts file, and not {names(target.unused_hosts_files)}."
        yield Finding("unused-hosts-file", INFO, message, action, file=target.unused_hosts_files[0], line=1)


def _assumptions(site: Site) -> Iterator[Finding]:
    target, cluster = site.target, site.cluster
    if cluster.assumed:
        if target.sources.vars_only:
            cause = "There is no hosts file"
        else:
            cause = "Some hosts cannot be seen" if cluster.hosts.incomplete else "No host is in Kubespray's groups"
        message = (
            f"{cause}, so Kubespray's standard groups were assumed, with any other group or host that has variables"
            " taken for workers."
        )
        action = f"The result is not proved on the real hosts. {cluster.hosts.how_to_show()}"
        files = (layer.path for layer in cluster.shared_layers if layer.text is not None)
        file = next(files, None) if target.sources.vars_only else None
        yield Finding("assumed-groups", WARNING, message, action, file=file, line=1)


def _saved_lists(site: Site) -> Iterator[Finding]:
    cluster = site.cluster
    for path in cluster.hosts.saved:
        message = "The hosts are those of this saved list, and may have changed since. It is never edited."
        if stale := sorted(name for name, layer in cluster.copies.stale.items() if layer.path == path):
            names = all_quoted(stale[:8]) + " and more" * (len(stale) > 8)
            message += (
                f" What it holds for {names} was taken for an old copy of the vars files, and set aside. That is wrong"
                " if the dynamic inventory itself sets it."
            )
        action = f"Save it again with `{SAVING}` when hosts or variables change."
        level: Level = INFO
        if _has_only_lists(cluster):
            level = WARNING
            message += (
                " No script, plugin or variables came with it. A file that is created beside it has an effect only if"
                " the dynamic inventory is in that folder too."
            )
            action = "Name the inventory's folder or its script as well, and give each with -i."
        yield Finding("saved-hosts", level, message, action, file=path, line=1)


def _has_only_lists(cluster: Cluster) -> bool:
    files = {layer.path for layer in cluster.layers() if layer.form is Form.VARS_FILE and layer.text is not None}
    return not cluster.hosts.dynamic and files.union(cluster.hosts.files).issubset(cluster.hosts.saved)


def _release_findings(site: Site, estate: Estate) -> Iterator[Finding]:
    """Say where the release is a guess, or contradicts a pin."""
    target = site.target
    if not target.pin:
        message = f"Nothing says which Kubespray release this cluster runs, so {site.release} was assumed."
        if not (target.kube_version or "kube_version" in estate.names):
            default = format_version(site.release.kubernetes("default"))
            message += f" Without `kube_version`, that means Kubernetes {default}."
        yield Finding("release-unknown", WARNING, message, f"Give --release, or record the release in {FILE_NAME}.")
        return
    if site.release.learnt:
        yield learnt_release(site.release, INFO)
    for pin in target.other_pins:
        if pin.release != site.release:
            message = f"This was planned for Kubespray {site.release}, but {pin.origin} says {pin.release}."
            yield Finding("release-differs", INFO, message, file=pin.file, line=pin.line)
