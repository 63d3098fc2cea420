"""Whether a file of variables has a use of its own, and so is no stray one."""

import os
import re

from migrator.effective.site import Site
from migrator.paths import ancestors
from migrator.project.surroundings import surroundings_of
from migrator.regex import Regex
from migrator.values import leaves

_PATH = Regex(r"[\w./}-]+")
_NAMES_CODE = Regex(r"import_playbook|(?:import|include)_tasks|tasks_from")


def is_known_to(path: str, site: Site) -> bool:
    """Whether it is a copy of one of the inventory's files, or a value names it, as for a lookup."""
    text, name = site.cluster.tree.text(path), os.path.basename(path)
    for layer in site.cluster.shared_layers:
        if layer.text == text:
            return True
        if name in (layer.text or "") and any(name in str(leaf) for leaf in leaves(dict(layer.values))):
            return True
    return False


def is_used_by_code(path: str, site: Site) -> bool:
    """Whether a link leads to it, or a playbook or role names it or loads from its folder."""
    survey = surroundings_of(site)
    places = set(ancestors(path))
    for link, target in survey.links.items():
        if target in places and any(os.path.basename(place).endswith("_vars") for place in ancestors(link)):
            return True
    name, folder = os.path.basename(path), os.path.basename(os.path.dirname(path))
    for file in survey.code:
        if file.path == path or file.is_template or not (name in file.text or folder in file.text):
            continue
        lines = (line.partition("#")[0] for line in file.text.splitlines() if name in line or folder in line)
        if any(_may_load(line, name, folder) for line in lines):
            return True
    return False


def _may_load(line: str, name: str, folder: str) -> bool:
    if _NAMES_CODE.search(line):
        return False
    # A file of the same name in a folder that is spelt out, and is not its own, is another file.
    for written in _PATH.findall(line):
        parent = os.path.basename(os.path.dirname(written))
        if re.split("[/}]", written)[-1] == name and (parent in ("", ".", "..", folder) or "}" in parent):
            return True
    escaped = re.escape(folder)
    return bool(re.search(rf"\b{escaped}/[\w-]*(?:\{{\{{|\*)|\bdir[:=].*\b{escaped}\b", line))
