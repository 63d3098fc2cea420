"""In an INI file `false` is text, and where Kubespray tests a variable without `| bool`, any text is true."""

from collections.abc import Iterator

from migrator.catalog import history
from migrator.catalog.release import Release
from migrator.catalog.rules import ACTION_REQUIRED, WARNING, Level
from migrator.effective.estate import Estate
from migrator.plan.findings import Finding
from migrator.plan.scope import findings_by_file, our_definitions
from migrator.values import truthy

# Kubespray asserts the type of these in every release.
_STRICT = {"download_run_once", "download_always_pull", "helm_enabled", "openstack_lbaas_enabled", "deploy_netchecker"}
_WORDS = ("true", "false", "yes", "no", "on", "off")


def boolean_strings(estate: Estate, release: Release) -> Iterator[Finding]:
    for name in sorted(estate.names & {*history.tables().bare_booleans, *_STRICT}):
        found = our_definitions(estate, name) if history.is_read(name, release) else []
        texts = [item for item in found if isinstance(item.value, str) and item.value.lower() in _WORDS]
        action = "Write True or False, with a capital letter and without quotes."
        level: Level
        if name in _STRICT:
            level, message = ACTION_REQUIRED, f"`{name}` is text here, and Kubespray insists on a boolean."
        else:
            level, message = WARNING, f"`{name}` is text here, and parts of Kubespray take any text for true."
            texts = [item for item in texts if not truthy(item.value)]
        yield from findings_by_file(estate, Finding("boolean-as-text", level, message, action), texts)
