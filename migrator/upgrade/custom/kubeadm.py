"""kubeadm's patches move from a folder into the inventory."""

import os
import re
from collections.abc import Iterator
from typing import Any

from migrator.catalog.rules import Custom
from migrator.editing.operations import CannotEdit
from migrator.effective.cohort import Cohort
from migrator.errors import FileError
from migrator.inventory.expansion import is_known
from migrator.regex import Regex
from migrator.syntax import document
from migrator.syntax.line_ends import with_line_feeds
from migrator.upgrade.context import Context
from migrator.upgrade.derive import convert
from migrator.values import UnsafeText, is_template, map_templates, truthy

PATCHES, FOLDER = "kubeadm_patches", "kubeadm_patches_dir"
_DEFAULT_FOLDERS = ("{{kube_config_dir}}/patches", "/etc/kubernetes/patches")
# https://kubernetes.io/docs/setup/production-environment/tools/kubeadm/control-plane-flags/#patches
_PATCH_FILE = Regex(
    r"(kube-apiserver|kube-controller-manager|kube-scheduler|etcd|kubeletconfiguration|corednsdeployment)"
    r"[^+]*?(?:\+(strategic|merge|json))?\.(?:yaml|json)"
)


def inline_kubeadm_patches(context: Context[Custom]) -> None:
    def emptied(item: Any) -> Any:
        is_off = (
            isinstance(item.value, dict) and not is_template(switch := item.value.get("enabled")) and not truthy(switch)
        )
        return [] if is_off else item.value

    context.rewrite_each([PATCHES], emptied)
    if any(isinstance(cohort.expanded(PATCHES), dict) for cohort in context.estate.cohorts([PATCHES])):
        with context.change([PATCHES]):
            convert(context, [PATCHES], [], _inlined, keep=[PATCHES])


def _inlined(cohort: Cohort) -> dict[str, Any]:
    old, expanded = cohort.value(PATCHES), cohort.expanded(PATCHES)
    if not isinstance(expanded, dict):
        return {}
    if not isinstance(old, dict) or not is_known(expanded.get("enabled")):
        raise CannotEdit("it is not written out in plain")
    if not truthy(expanded.get("enabled")):
        return {PATCHES: []}
    values = {PATCHES: list(_patches(cohort, _source_folder(cohort, old.get("source_dir"))))}
    destination = old.get("dest_dir")
    return (
        values
        if not destination or str(destination).replace(" ", "") in _DEFAULT_FOLDERS
        else {**values, FOLDER: destination}
    )


def _source_folder(cohort: Cohort, written: Any) -> str:
    folders = cohort.cluster.sources.folders()
    match = re.fullmatch(r"(\{\{\s*inventory_dir\s*\}\})?(.*)", written) if isinstance(written, str) else None
    rest = cohort.expand(match[2]) if match else None
    if match and isinstance(rest, str):
        paths = [folder + rest for folder in folders] if match[1] else [rest] * os.path.isabs(rest)
        tree = cohort.cluster.tree
        if found := [path for path in map(os.path.realpath, paths) if tree.disk.allows(path) and tree.entries(path)]:
            return found[0]
    raise CannotEdit("no patch files were found in its `source_dir`")


def _patches(cohort: Cohort, folder: str) -> Iterator[dict[str, Any]]:
    tree = cohort.cluster.tree
    for name, entry in sorted(tree.entries(folder).items()):
        if entry.is_folder or not (match := _PATCH_FILE.fullmatch(name)):
            continue
        for text in re.split(r"(?m)^---[ \t\r]*$", with_line_feeds(cohort.file_text(entry.path))):
            try:
                patch = document.load(entry.path, text)
            except FileError:
                raise CannotEdit("one of its patch files is not valid YAML") from None
            if not isinstance(patch, dict | list | None):
                raise CannotEdit("one of its patch files is encrypted, or is no patch")
            if patch:
                # The files were copied as they are, so braces in them must not become Jinja.
                yield {"target": match[1], "type": match[2] or "strategic", "patch": map_templates(patch, UnsafeText)}
