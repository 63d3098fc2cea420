"""Imports point one way. docs/architecture.md shows the same order."""

import ast
import graphlib
import importlib
import re
import subprocess
import sys

import pytest

from migrator.regex import Regex
from tests.support import ROOT, git, write

# A package may import those on later rows, and the modules at the top of migrator/, which import no package.
LAYERS = [
    {"cli", "maintenance"},
    {"bot", "verify", "explain", "drift", "review"},
    {"pipeline"},
    {"delivery"},
    {"reports"},
    {"checks"},
    {"tuning", "setting", "upgrade", "sample", "pins"},
    {"project", "rollout"},
    {"plan"},
    {"effective"},
    {"upstream"},
    {"catalog"},
    {"inventory", "editing"},
    {"syntax", "git"},
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}
SOURCE = ROOT / "migrator"
MODULES = sorted(path.relative_to(SOURCE) for path in SOURCE.rglob("*.py") if path != SOURCE / "__main__.py")


def imports(module):
    for node in ast.walk(ast.parse((SOURCE / module).read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_every_package_has_its_place():
    assert {module.parts[0] for module in MODULES if len(module.parts) > 1} == DEPTH.keys()


def test_imports_point_one_way():
    wrong = [
        f"{module} imports {name[1]}"
        for module in MODULES
        for name in imports(module)
        if name[0] == "migrator" and name[1] in DEPTH and name[1] != module.parts[0]
        if DEPTH[name[1]] <= DEPTH.get(module.parts[0], len(LAYERS))
    ]
    assert wrong == []


def dotted(module):
    return ("migrator", *module.with_suffix("").parts[: -1 if module.stem == "__init__" else None])


def imported_modules(module):
    """Ours, wherever in the file the import stands."""
    known = set(map(dotted, MODULES))
    for name in map(tuple, imports(module)):
        yield from [candidate for candidate in (name, name[:-1]) if candidate in known][:1]


@pytest.mark.parametrize("depth", [3, 4], ids=["sub-packages", "modules"])
def test_there_is_no_import_circle(depth):
    """At depth 3, a sub-package counts as one piece among the modules beside it."""
    sorter = graphlib.TopologicalSorter()
    for module in MODULES:
        own = dotted(module)[:depth]
        sorter.add(own, *{name[:depth] for name in imported_modules(module)} - {own})
    assert len(list(sorter.static_order())) > 100


def importers(library):
    return {str(module) for module in MODULES for name in imports(module) if name[0] == library}


def test_ansible_is_never_imported():
    assert importers("ansible") == set()


def test_git_has_one_gateway():
    assert importers("git") == {"git/repository.py"}
    assert importers("subprocess") == {
        "drift/kubectl.py",
        "git/repository.py",
        "inventory/vault.py",
        "maintenance/programs.py",
        "project/patterns.py",
        "verify/runner.py",
    }


def makers_of(name):
    return {str(module) for module in MODULES if re.search(rf"(?<!class )\b{name}\(", (SOURCE / module).read_text())}


def test_only_a_finished_draft_makes_a_step():
    assert makers_of("Step") == {"plan/draft.py"}


def test_only_a_traced_computation_makes_a_value_for_a_new_place():
    assert makers_of("Derived") == {"effective/provenance.py"}


# Each costs a small run a millisecond at least, and some cost thirty.
NEVER_IN_A_DRY_RUN = {"git", "httpx", "rich", "ruamel.yaml", "migrator.bot", "migrator.upstream", "migrator.verify"}
NOT_IN_TUNE = {"jinja2", "subprocess", "shutil", "tempfile", "migrator.upgrade", "migrator.effective.version_gaps"}
NOT_IN_TUNE |= {"difflib", "migrator.editing.ini_editor", "migrator.project.submodules", "migrator.reports.route"}


@pytest.mark.parametrize(
    ("command", "options", "unused"),
    [
        ("tune", ["--release", "2.31"], NOT_IN_TUNE),
        ("check", ["--release", "2.31"], {"migrator.tuning.step"}),
        ("upgrade", ["--from", "2.15"], {"migrator.tuning.step"}),
    ],
)
def test_a_dry_run_loads_no_library_that_it_does_not_use(command, options, unused):
    git("init", "--quiet")
    write(".", {"hosts.ini": "[kube-master]\nn1\n[kube-node]\nn2\n", "group_vars/kube-node.yml": "a: 1\n"})
    loaded = loaded_by("-m", "migrator", command, "hosts.ini", *options)
    ours = loaded - loaded_by("-c", "import click, msgspec, yaml; print(1)")
    assert "migrator.cli" in ours
    assert not ours & (NEVER_IN_A_DRY_RUN | unused)


def loaded_by(*arguments):
    done = subprocess.run([sys.executable, "-X", "importtime", *arguments], capture_output=True, text=True)
    assert done.returncode in (0, 1) and done.stdout
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_every_pattern_that_waits_for_its_first_use_compiles():
    names = (f"migrator.{'.'.join(module.with_suffix('').parts)}" for module in MODULES if "__" not in module.stem)
    values = (value for name in names for value in vars(importlib.import_module(name)).values())
    patterns = [value for value in values if isinstance(value, Regex)]
    assert patterns and all(callable(pattern.search) for pattern in patterns)
