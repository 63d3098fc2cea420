"""What counts as a pin in scripts, CI files and requirements, and what does not."""

import os

import pytest

from migrator.errors import FileError
from migrator.inventory.tree import Disk
from migrator.project.config import FILE_NAME, Config, read_config
from migrator.project.mentions import MentionFinder
from migrator.project.mentions.mention import Obstacle
from tests.support import HOSTS, write

URL = "https://github.com/kubernetes-sigs/kubespray"
IMAGE = "quay.io/kubespray/kubespray"

# «» mark what is to be replaced.
PINS = {
    "dockerfile": ("image", {"Dockerfile": f"FROM {IMAGE}:«v2.27.0» AS base\n"}),
    "dockerfile argument": ("image", {"ci/Dockerfile.deploy": f"ARG TAG=«v2.27.0»\nFROM {IMAGE}:${{TAG}}\n"}),
    "mirror": ("image", {"Containerfile": "FROM harbor.example.org:8443/quay/kubespray/kubespray:«v2.27.0»\n"}),
    "makefile": (
        "image",
        {"Makefile": f"IMG := {IMAGE}\nTAG ?= «v2.27.0»  # or v2.26.0\nrun:\n\tdocker run $(IMG):$(TAG) bash\n"},
    ),
    "numbers alone": ("image", {"run.sh": f'V=«2.27.0»\ndocker run "{IMAGE}:v$V"\n'}),
    "shell default": ("image", {"run.sh": f'TAG="${{TAG:-«v2.27.0»}}"\necho "Using $TAG"\npodman run {IMAGE}:$TAG\n'}),
    "argument default": ("image", {"bin/run": f"#!/bin/sh\nT=${{1:-«v2.27.0»}}\ndocker run {IMAGE}:${{T}}\n"}),
    "assigned default": ("image", {"run.sh": f': "${{T:=«v2.27.0»}}"\ndocker run {IMAGE}:${{T}}\n'}),
    "sourced": ("image", {"versions.env": "KS=«v2.27.0»\n", "run.sh": f". ./versions.env\ndocker run {IMAGE}:$KS\n"}),
    "included": (
        "image",
        {"vars.mk": "KS = «v2.27.0»\n", "Makefile": f"include vars.mk\na:\n\tdocker run {IMAGE}:$(KS)\n"},
    ),
    "compose": ("image", {".env": "T=«v2.27.0»\n", "compose.yml": f"services:\n  ks:\n    image: {IMAGE}:${{T}}\n"}),
    "gitlab": ("image", {".gitlab-ci.yml": f'variables:\n  T:\n    value: "«v2.27.0»"\njob:\n  image: {IMAGE}:$T\n'}),
    "github": (
        "image",
        {".github/workflows/a.yml": f"env:\n  T: «v2.27.0»\njobs:\n  a:\n    container: {IMAGE}:${{{{ env.T }}}}\n"},
    ),
    "jenkins": ("image", {"Jenkinsfile": f"environment {{\n  T = '«v2.27.0»'\n}}\nimage \"{IMAGE}:${{env.T}}\"\n"}),
    "helm": ("image", {"values.yaml": f"image:\n  repository: {IMAGE}\n  tag: «v2.27.0»\n"}),
    "crlf and bom": ("image", {"a.yml": f"\ufeff# é\r\nimage:\r\n  repository: {IMAGE}\r\n  tag: '«v2.27.0»'\r\n"}),
    "clone": ("clone", {"get.sh": f"git clone --depth 1 --branch «v2.27.0» {URL}.git\n"}),
    "clone, address first": ("clone", {"get.sh": f"git clone {URL} -b «release-2.27» ks\n"}),
    "clone over lines": ("clone", {"Dockerfile": f"RUN git clone \\\r\n  --branch=«v2.27.0» \\\r\n  {URL} /ks\r\n"}),
    "clone by ssh": ("clone", {"get.sh": "git clone -b '«v2.27.0»' git@github.com:kubernetes-incubator/kubespray.git"}),
    "clone by variables": ("clone", {"get.sh": f'R="{URL}.git"\nB=«v2.27.0»\ngit clone -b "$B" "$R" "$DIR"\n'}),
    "clone among others": (
        "clone",
        {"get.sh": f"git clone -b v2.27.0 https://example.org/a.git && git clone -b «v2.27.0» {URL}\n"},
    ),
    "checkout": ("clone", {"get.sh": f"git clone {URL}\ncd kubespray\ngit checkout -q tags/«v2.27.0»\n"}),
    "checkout among others": (
        "clone",
        {
            "get.sh": f'V=«v2.27.0»\ngit clone {URL} "$D"\ngit -C "${{D}}" checkout "tags/$V"\n'
            "git -C tool checkout v2.27.0\ncd ../tool && git checkout v2.27.0\n"
        },
    ),
    "checkout far from its clone": (
        "clone",
        {"get.sh": f"git clone {URL} ks\n" + "true\n" * 20 + "(cd ks && git checkout master; git checkout «v2.27.0»)"},
    ),
    "checkout without a clone": (
        "clone",
        {"Makefile": "a:\n\tcd kubespray && git fetch origin tag «v2.27.0» && git checkout -b work «v2.27.0»\n"},
    ),
    "checkout in make's target": (
        "clone",
        {"Makefile": f"KS = .ks\n$(KS):\n\t-$(GIT) clone {URL} $@\n\tcd $(KS) && git checkout «v2.27.0»\n"},
    ),
    "checkout in the last argument": ("clone", {"a.sh": f'git clone {URL} a && cd "$_" && git checkout «v2.27.0»\n'}),
    "shallow fetch": ("clone", {"a.sh": f"git remote add origin {URL}\ngit fetch --depth 1 origin «v2.27.0»\n"}),
    "gh": ("clone", {"a.sh": "gh repo clone kubernetes-sigs/kubespray -- -b «v2.27.0»\n"}),
    "git module in a line": ("clone", {"get.yml": f"- git: repo={URL}.git dest=/ks version=«v2.27.0»\n"}),
    "a full name": ("requirements", {"requirements.yml": f"- src: {URL}\n  version: refs/tags/«v2.27.0»\n"}),
    "a file of its own": (
        "variable",
        {".kubespray-version": "«v2.27.0»\r\n", "run.sh": f"docker run {IMAGE}:$(cat .kubespray-version)\n"},
    ),
    "settings": ("variable", {"env/prod": "export KUBESPRAY_TAG=«v2.27.0»\n", "a.conf": "KUBESPRAY_TAG=«2.27.0»\n"}),
    "python": ("variable", {"tasks.py": 'KUBESPRAY_VERSION = "«v2.27.0»"\n'}),
    "powershell": ("image", {"run.ps1": f'$Tag = "«v2.27.0»"\r\ndocker run {IMAGE}:$Tag\r\n'}),
    "terraform": (
        "variable",
        {
            "a.tf": 'variable "kubespray_version" {\n  type = string\n  default = "«v2.27.0»"\n}\n'
            'variable "b" {\n  default = "v2.27.0"\n}\n'
        },
    ),
    "dependency": ("requirements", {"galaxy.yml": f"version: 2.27.0\ndependencies:\n  git+{URL}.git: «v2.27.0»\n"}),
    "action": (
        "clone",
        {".github/workflows/a.yml": "- with:\n    repository: kubernetes-sigs/kubespray\n    ref: «v2.27.0»\n"},
    ),
    "git module": ("clone", {"get.yml": f"- git:\n    repo: {URL}.git\n    version: «v2.27.0»\n"}),
    "archive": ("clone", {"get.sh": f"curl -L {URL}/archive/refs/tags/«v2.27.0».tar.gz | tar xz --strip 1\n"}),
    "its requirements": (
        "clone",
        {
            "get.sh": "pip install -r https://raw.githubusercontent.com/kubernetes-sigs/kubespray/«v2.27.0»/requirements.txt"
        },
    ),
    "named variable": ("variable", {"get.sh": 'KUBESPRAY_VERSION=«v2.27.0»\ngit checkout "$KUBESPRAY_VERSION"\n'}),
    "set in CI": (
        "image",
        {
            ".gitlab-ci.yml": "variables:\n  KUBESPRAY_PIN: «v2.27.0»\n",
            "run.sh": f"docker run {IMAGE}:${{KUBESPRAY_PIN:-«v2.27.0»}}\n",
        },
    ),
    "requirement": (
        "requirements",
        {
            "requirements.yml": f"collections:\n- name: {URL}\n  type: git\n  version: «v2.27.0»\n"
            "- {name: community.general, version: 2.27.0}\n"
        },
    ),
    "requirement in a line": ("requirements", {"requirements.yml": f"collections:\n- git+{URL}.git,«v2.27.0»\n"}),
    "collection": (
        "requirements",
        {"collections/requirements.yml": "collections:\n- {name: kubernetes_sigs.kubespray, version: '==«2.27.0»'}\n"},
    ),
    "commit": (
        "requirements",
        {"requirements.yml": f"collections:\n- name: {URL}\n  version: «9ec9b3a202ab15f7577cfd755df9b11881edde83»\n"},
    ),
}

NO_PINS = {
    "another image": {
        "Dockerfile": "FROM quay.io/kubespray/vagrant:v2.27.0\nFROM example.org/kubespray-tools:v2.27.0\n"
    },
    "another repository": {"a.sh": "git clone -b v2.27.0 https://example.org/kubespray-inventory.git kubespray\n"},
    "a folder of that name": {"a.sh": "git clone -b v2.27.0 https://example.org/tools.git /opt/kubespray\n"},
    "a volume": {"a.sh": "docker run -v $PWD/kubespray:/kubespray -v kubespray:data debian\n"},
    "a comment": {"Makefile": f"# {IMAGE}:v2.27.0\nall:  # {IMAGE}:v2.27.0\n"},
    "a changelog": {"CHANGELOG.md": f"Moved to {IMAGE}:v2.27.0\n"},
    "another variable": {"a.sh": "COMPOSE_VERSION=v2.27.0\nOLD_KUBESPRAY_VERSION=v2.27.0\n"},
    "a later clone's checkout": {"a.sh": f"git clone {URL}\ngit clone https://example.org/a\ngit checkout v2.27.0\n"},
    "a link to a page": {"README.md": f"See {URL}/blob/v2.27.0/docs/ansible.md and {URL}#v2\n"},
    "another repository's files": {"other/.git": "gitdir: elsewhere", "other/Dockerfile": f"FROM {IMAGE}:v2.27.0\n"},
    "another clone in a folder of that name": {
        "a.sh": "git clone https://example.org/a kubespray\ncd kubespray\ngit checkout v2.27.0\n"
    },
    "a volume at a variable": {"a.sh": "docker run -v /opt/kubespray/kubespray:$DIR debian\n"},
    "a role for it": {"requirements.yml": "- {src: https://example.org/prepare-kubespray.git, version: main}\n"},
    "tidying a checkout": {"a.sh": "cd kubespray\ngit reset --hard HEAD\ngit fetch $REMOTE master\n"},
    "a generated file": {"dump.yml": f"image: {IMAGE}:v2.27.0\n" + "# padding\n" * 30_000},
    "text that could be read in many ways": {
        "a.sh": 'kubespray="' + "{{a}}" * 100 + f"\ngit clone {URL}\ngit checkout" + " -b" * 100 + "\n"
    },
}

ENDLESS = {
    "variables that multiply": "".join(f"V{n}={f'$V{n + 1}' * 50}\n" for n in range(400)),
    "a variable in a circle": "V0=$B\nB=$V0$V0\n",
}

OBSTACLES = {
    Obstacle.DIGEST: {"Dockerfile": f"FROM {IMAGE}:v2.27.0@sha256:{'0' * 64}\n"},
    Obstacle.FORK: {"a.sh": "KUBESPRAY_TAG=v2.27.0\ngit clone -b $KUBESPRAY_TAG https://example.org/us/kubespray\n"},
    Obstacle.NO_RELEASE: {"requirements.yml": f"collections:\n- name: {URL}\n  version: master\n"},
    Obstacle.SET_ELSEWHERE: {"a.sh": "TAG=v2.27.0\n", "b.sh": f"docker run {IMAGE}:$TAG\n"},
    Obstacle.NOT_YAML: {"requirements.yml": f"collections:\n\t- name: {URL}\n    version: v2.27.0\n"},
    Obstacle.IN_PIECES: {"a.sh": f"MINOR=27\ndocker run {IMAGE}:v2.$MINOR.0\n"},
    Obstacle.SHARED_VARIABLE: {"a.sh": f"V=v2.27.0\ndocker run {IMAGE}:$V\ndocker run docker/compose:$V\n"},
    Obstacle.ARCHIVE: {"a.sh": f"wget {URL}/archive/v2.27.0.tar.gz\ncd kubespray-2.27.0\n"},
    Obstacle.IN_INVENTORY: {"inv/group_vars/all.yml": "kubespray_version: v2.27.0\n"},
    Obstacle.PROSE: {"README.md": f"Run `docker pull {IMAGE}:v2.27.0` first.\n"},
}


def mentions(folder):
    folder = os.path.realpath(folder)
    return MentionFinder(Disk()).survey(folder).mentions(Config())


@pytest.mark.parametrize(("kind", "files"), PINS.values(), ids=PINS)
def test_a_pin_is_found_where_it_is_written(tmp_path, kind, files):
    write(tmp_path, {name: text.replace("«", "").replace("»", "") for name, text in files.items()})
    marked = {name: text.replace("«", "").replace("»", "") for name, text in files.items()}
    found = mentions(tmp_path)
    for source, start, end in reversed([item.place for item in found]):
        text = marked[name := os.path.relpath(source.path, os.path.realpath(tmp_path))]
        marked[name] = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    assert marked == files
    assert {(item.kind, item.obstacle, item.numbers[0]) for item in found} == {(kind, None, 27)}


@pytest.mark.parametrize("files", NO_PINS.values(), ids=NO_PINS)
def test_what_is_not_plainly_kubesprays_is_no_pin(tmp_path, files):
    assert mentions(write(tmp_path, files)) == []


@pytest.mark.parametrize("obstacle", Obstacle)
def test_a_pin_that_cannot_be_moved_has_its_reason(tmp_path, obstacle):
    assert [item.obstacle for item in mentions(write(tmp_path, OBSTACLES[obstacle]))] == [obstacle]


@pytest.mark.parametrize("text", ENDLESS.values(), ids=ENDLESS)
def test_variables_without_end_have_no_value(tmp_path, text):
    found = mentions(write(tmp_path, {"a.sh": f"{text}docker run {IMAGE}:$V0\n"}))
    assert {item.obstacle for item in found} == {Obstacle.SET_ELSEWHERE}


def test_a_digest_without_a_tag_is_a_pin(tmp_path):
    (found,) = mentions(write(tmp_path, {"Dockerfile": f"FROM {IMAGE}@sha256:{'0' * 64}\n"}))
    assert found.obstacle is Obstacle.DIGEST


def test_the_bot_gives_up_on_a_pattern_that_does_not_end(tmp_path, monkeypatch):
    def pins(pattern):
        write(tmp_path, {FILE_NAME: f"version: 1\npins:\n- {{file: a, pattern: '{pattern}'}}\n", "a": "T=v2.27.0\n"})
        return read_config(str(tmp_path / FILE_NAME), Disk(str(tmp_path))).pins

    assert list(pins(r"T=(\S+)")[0].spans("T=v2.27.0\n")) == [(2, 9)]
    monkeypatch.setattr("migrator.project.patterns.PATTERN_SECONDS", 0.2)
    with pytest.raises(FileError, match="did not finish"):
        list(pins("(a+)+b")[0].spans("a" * 100))


def claims(top, inventory):
    top = os.path.realpath(top)
    folder = os.path.join(top, inventory)
    return [item.release[1:5] for item in MentionFinder(Disk()).survey(top).claims(folder, Config())]


def test_a_pin_belongs_to_the_inventories_nearest_to_it(tmp_path):
    files = {f"{name}/inv/hosts.ini": HOSTS for name in ("a", "b", "c")}
    files |= {"a/docker/Dockerfile": f"FROM {IMAGE}:v2.26.0\n", "b/Dockerfile": f"FROM {IMAGE}:v2.27.0\n"}
    write(tmp_path, files | {".github/workflows/all.yml": f"container: {IMAGE}:v2.28.0\n"})
    assert [claims(tmp_path, f"{name}/inv") for name in "abc"] == [["2.26"], ["2.27"], ["2.28"]]


def test_scripts_that_each_name_their_inventory_are_told_apart(tmp_path):
    files = {"inv/prod/hosts.ini": HOSTS, "inv/prod-2/hosts.ini": HOSTS}
    write(tmp_path, files | {"one.sh": f"docker run {IMAGE}:v2.26.0 -i inv/prod/hosts.ini\n"})
    assert claims(tmp_path, "inv/prod-2") == ["2.26"]
    write(tmp_path, {"two.sh": f"docker run {IMAGE}:v2.27.0 -i inv/prod-2/hosts.ini\n"})
    assert (claims(tmp_path, "inv/prod"), claims(tmp_path, "inv/prod-2")) == (["2.26"], ["2.27"])
