"""Which of an estate's files were copied from the sample, and from which of its files."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.inventory.layer import Form, Layer
from migrator.paths import ancestors, is_within, repository_of
from migrator.project.checkout import is_checkout
from migrator.project.surroundings import surroundings_of
from migrator.sample.clone import SAMPLE, plain
from migrator.sample.lineage import Lineage, lines_of, stem
from migrator.values import leaves

_TELLING_LENGTH, _TELLING_LINES = 20, 3
"""So many comment lines of this length are no coincidence, whatever a file is called."""


class Copy(NamedTuple):
    layer: Layer
    origins: list[Lineage]
    obstacle: str | None
    """Why it must not be edited."""


def copies(estate: Estate, lineages: Sequence[Lineage], clone: str) -> list[Copy]:
    """The files of variables, each once."""
    found: dict[str, Copy] = {}
    for site in estate.members:
        for layer in (*site.cluster.layers(), *site.cluster.dormant_layers):
            is_candidate = layer.form is Form.VARS_FILE and layer.text and not layer.path.endswith(".json")
            if is_candidate and layer.path not in found and not _is_the_sample(layer.path, clone):
                origins = _origins(layer, lineages)
                found[layer.path] = Copy(layer, origins, _obstacle(site, layer) if origins else None)
    return [copy for _, copy in sorted(found.items()) if copy.origins]


def _origins(layer: Layer, lineages: Sequence[Lineage]) -> list[Lineage]:
    lines = lines_of(layer.text or "")
    candidates = [lineage for lineage in lineages if lineage.holds_variables]

    def likeness(lineage: Lineage) -> tuple[bool, int]:
        has_path = any(_dashless(layer.path).endswith(os.sep + _dashless(path)) for path in lineage.paths.values())
        return has_path, len(lines & lineage.comment_lines)

    namesakes = [item for item in candidates if stem(layer.path) in item.stems and _is_like(layer, lines, item)]
    origins = [max(namesakes, key=likeness)] if namesakes else []
    telling = {line for line in lines if len(line) >= _TELLING_LENGTH}.difference(*(o.comment_lines for o in origins))
    while len(telling) >= _TELLING_LINES and candidates:
        best = max(candidates, key=lambda lineage: len(telling & lineage.comment_lines))
        if len(telling & best.comment_lines) < _TELLING_LINES:
            break
        origins.append(best)
        telling -= best.comment_lines
    return origins


def _dashless(path: str) -> str:
    return path.replace("-", "_")


def _is_like(layer: Layer, lines: frozenset[str], lineage: Lineage) -> bool:
    """A file of the same name may have been written from scratch."""
    if lines & lineage.comment_lines:
        return True
    versions = ({entry.name for entry in lineage.entries(tag) if entry.name.isidentifier()} for tag in lineage.paths)
    return any(len(names.intersection(layer.values)) * 2 > len(names) for names in versions)


def _is_the_sample(path: str, clone: str) -> bool:
    top, found, _ = path.rpartition(f"/{SAMPLE}/")
    return bool(found) and (top == clone or is_checkout(top))


def _obstacle(site: Site, layer: Layer) -> str | None:
    if layer.protection:
        return layer.protection.value
    homes = site.target.sources.folders()
    if repository_of(os.path.dirname(layer.path)) not in map(repository_of, homes):
        return "it lies in another repository or in a submodule"
    checkout = next(filter(is_checkout, ancestors(os.path.dirname(layer.path))), None)
    if checkout and not any(is_within(home, checkout) for home in homes):
        return "it lies in a Kubespray checkout"
    return None


def is_linked_to(estate: Estate, path: str) -> bool:
    """Whether deleting the file would leave a broken link."""
    folders = (folder for cluster in estate.clusters for folder, _ in (*cluster.group_folders, *cluster.host_folders))
    links = {entry.path for folder in folders for entry in estate.tree.walk(folder.path) if entry.is_link}
    return path in links or path in surroundings_of(estate.sites[0]).links.values()


def other_copies(estate: Estate, lineage: Lineage, clone: str) -> Iterator[str]:
    """Unchanged copies of a file that holds no variables, such as a patch for kubeadm."""
    texts = {text.rstrip() for text in lineage.texts.values()}
    homes = {home for target in estate.targets for home in target.sources.folders()}
    for path in sorted({os.path.join(home, name) for home in homes for name in lineage.paths.values()}):
        is_own = os.path.realpath(path) == path and not _is_the_sample(path, clone) and os.path.isfile(path)
        if is_own and (text := estate.tree.text(path)) is not None and plain(text).rstrip() in texts:
            yield path


def may_be_read(estate: Estate, path: str) -> bool:
    """Whether Ansible reads such a file, or a value or the user's own code names it or its folder."""
    if any(path in cluster.paths() or path in cluster.hosts.unchecked for cluster in estate.clusters):
        return True
    folder, name = os.path.split(path)
    layers = (layer for cluster in estate.clusters for layer in (*cluster.layers(), *cluster.dormant_layers))
    texts = [leaf for layer in layers for leaf in leaves(dict(layer.values)) if isinstance(leaf, str)]
    texts += [line for file in surroundings_of(estate.sites[0]).code for line in file.text.splitlines()]
    # Kubespray keeps a folder of the same name on the nodes.
    places = (text for text in texts if "kube_config_dir" not in text and "/etc/kubernetes/" not in text)
    return any(name in text or f"/{os.path.basename(folder)}" in text for text in places)


def is_named_by_user(estate: Estate, variable: str) -> bool:
    """Whether a value, or the user's own code, may refer to it."""
    return variable in estate.referenced or any(variable in file.text for file in surroundings_of(estate.sites[0]).code)
