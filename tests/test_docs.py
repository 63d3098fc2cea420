"""The commands in the docs' console blocks run, and print what the docs show."""

import re
import shlex
import shutil

import pytest

from migrator import __version__
from tests.drift.conftest import DirectKubectl
from tests.drift.stand_in import Api, Node, control_plane
from tests.support import FIXTURES, ROOT, commit_all, git, run

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
WALKTHROUGH = ROOT / "docs/walkthrough.md"


def examples(page):
    """Each command's words, and the output that is shown for it."""
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL):
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.replace("\\\n", ""), re.MULTILINE):
            yield shlex.split(command.partition(" > ")[0], comments=True), shown


def not_printed(shown, done):
    printed = {line.rstrip() for line in (done.stdout + done.stderr).splitlines()}
    return [line for line in shown.splitlines() if line.strip() not in ("", "...") and line not in printed]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page != WALKTHROUGH and any(examples(page))], ids=lambda page: page.name
)
def test_examples(page):
    shutil.copytree(FIXTURES, "fixtures")
    commit_all()
    for (name, *arguments), shown in examples(page):
        assert name == "kubespray-migrator"
        done = run(*arguments, code=None)
        assert done.code in (0, 1), f"{arguments}: {done.stderr}"
        assert not_printed(shown, done) == []


def test_the_walkthrough(monkeypatch):
    """In place of the playbook, the stand-in's nodes get the version that the commit announces."""
    shutil.copytree(FIXTURES / "mini-kubespray", "kubespray")
    monkeypatch.chdir(shutil.copytree(FIXTURES / "pinned", "cluster"))
    commit_all()
    nodes = [control_plane(f"cp-{number}", version="v1.31.9") for number in (1, 2, 3)]
    nodes += [Node(f"worker-{number}", version="v1.31.9") for number in (1, 2, 3, 4)]
    monkeypatch.setattr("migrator.drift.kubectl.Kubectl", lambda *options: DirectKubectl(Api(*nodes)))

    for (name, *arguments), shown in examples(WALKTHROUGH):
        if name == "kubespray-migrator":
            assert not_printed(shown, run(*arguments)) == []
        elif name == "git":
            git(*arguments)
        elif name != "pip":
            message = git("log", "-1", "--grep=^Upgrade to", "--format=%B")
            assert f"    {shlex.join([name, *arguments])}" in message.splitlines()
            if name == "ansible-playbook":
                assert "7 of 7 nodes differ" in run("drift", code=1).stdout
                for node in nodes:
                    node.version = "v" + re.search(r"rises from \S+ to (\S+)\.", message)[1]
    assert nodes[0].version == "v1.35.4"


def anchors(page):
    text = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def is_there(path, anchor):
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    assert [link for link in links if not is_there(*link)] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES[2:] if f"docs/{page.name}" not in readme] == []


def test_the_changelog_has_this_version():
    assert f"\n## {__version__}\n" in (ROOT / "CHANGELOG.md").read_text()
