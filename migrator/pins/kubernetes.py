"""A `kube_version` that a script gives to Ansible, where it outranks the inventory's."""

import re
from collections.abc import Iterable, Iterator

from migrator.catalog.rules import ACTION_REQUIRED
from migrator.pins.holder import RULE
from migrator.plan.findings import Finding
from migrator.project.mentions.files import Source
from migrator.project.mentions.traced import lines
from migrator.syntax.document import line_at

_PASSED = re.compile(r"""(?<!\S)(?:-e|--extra-vars)[=\s]*(?:["'][^"']*?|["'{\s]*)(?<!\w)(kube_version)["']?\s*[=:]""")


def passed_versions(scripts: Iterable[Source]) -> Iterator[Finding]:
    message = (
        "This passes `kube_version` to Ansible, which outranks the inventory. It was not raised, and the findings do"
        " not follow it."
    )
    action = "Set it in the inventory instead, drop it here, and run this upgrade again."
    for source in scripts:
        for line in lines(source) if "kube_version" in source.text else ():
            if match := _PASSED.search(line.text):
                number = line_at(source.text, line.origins[match.start(1)][1])
                yield Finding(RULE, ACTION_REQUIRED, message, action, ("kube_version",), source.path, number)
