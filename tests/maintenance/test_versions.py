import json

import msgspec
import pytest
import yaml

from migrator.catalog.downloads import READ_WHEN, Downloads, Lookup, downloads, tags_in
from migrator.catalog.release import Release, format_version, releases
from migrator.effective.version_gaps import Walk
from migrator.upstream.tables import render
from migrator.upstream.versions import build_versions

SUM = "ab" * 32
DB = {"db_checksum": "{{ db_checksums[arch][db_version] }}"}


def files(defaults, tables, tasks=()):
    return {
        "roles/get/defaults/main.yml": yaml.safe_dump(defaults, sort_keys=False),
        "roles/get/vars/main/checksums.yml": yaml.safe_dump(tables),
        "roles/get/tasks/main.yml": yaml.safe_dump(list(tasks)),
    }


@pytest.fixture
def tags(scans):
    """The tags of 2.15, as they are read back from the generated file."""

    def make(texts):
        written = json.loads(render(build_versions(scans(texts))))
        return tags_in(msgspec.convert(written, Downloads), Release(15))

    return make


def test_each_tag_and_architecture_has_its_own_checksums(tags):
    table = {"amd64": {"v1.10.0": SUM, "v1.9.0": f"sha256:{SUM}", "v1.8.0": 0}, "arm64": {"v1.7.0": SUM, 0.2: SUM}}
    later = {"amd64": {"v1.10.0": SUM, "v1.10.1": SUM}}
    first, second = tags({"v2.15.0": files(DB, {"db_checksums": table}), "v2.15.2": files(DB, {"db_checksums": later})})
    assert first.entries("db_checksums", "amd64") == {"v1.10.0": True, "v1.9.0": True, "v1.8.0": False}
    assert first.entries("db_checksums", "arm64") == {"v1.7.0": True, 0.2: True}
    assert (str(second), second.entries("db_checksums", "amd64")) == ("2.15.2", {"v1.10.0": True, "v1.10.1": True})
    assert second.entries("db_checksums", "arm64") == {}


def test_a_table_without_versions_governs_nothing(tags):
    tag = files({"db_version": "1.0.0", "db_checksum": "{{ db_checksums[arch] }}"}, {"db_checksums": {"amd64": SUM}})
    assert tags({"v2.15.0": tag})[0].lookups == {}


def test_keys_are_followed_to_their_copies_choices_and_defaults(tags):
    defaults = {
        **DB,
        "db_version": "{{ db_choices[kube_major_version] }}",
        "db_choices": {"1.2": "1.0.0", "1.3": "{{ db_checksums.amd64 | list | first }}"},
        "tool_version": "3.0.0",
        "ctl_version": "{{ tool_version }}",
        "ctl_checksum": "{{ ctl_checksums['linux'][arch][ctl_version] }}",
    }
    tables = {"db_checksums": {"amd64": {"1.0.0": SUM}}, "ctl_checksums": {"linux": {"amd64": {"3.0.0": SUM}}}}
    [tag] = tags({"v2.15.0": files(defaults, tables, [{"assert": {"that": "db_version in db_checksums.amd64"}}])})
    assert tag.lookups["db_version"] == Lookup(["db_choices"], "kube_major_version", always=False)
    assert tag.choices == {"db_choices": {"1.2": "1.0.0", "1.3": None}}
    assert (tag.copies, tag.defaults) == ({"ctl_version": "tool_version"}, {"tool_version": "3.0.0"})
    assert tag.entries("ctl_checksums", "amd64") == {"3.0.0": True}
    assert (tag.role_vars, tag.asserted) == (set(tables), {"db_version"})


@pytest.mark.parametrize(
    ("entry", "always"),
    [
        ("{{ db_checksum }}", True),
        ("sha256:{{ indirect }}", True),
        ("{{ db_checksum if on_host else 0 }}", False),
        ("{{ 1 if db_checksum else 0 }}", True),
        ("{{ db_checksum | default(0) }}", False),
    ],
)
def test_what_the_downloads_always_need(tags, entry, always):
    defaults = {**DB, "indirect": "{{ db_checksum }}", "downloads": {"db": {"enabled": False, "checksum": entry}}}
    [tag] = tags({"v2.15.0": files(defaults, {"db_checksums": {"amd64": {"1.0.0": SUM}}})})
    assert tag.lookups["db_checksum"].always is always


def test_any_table_of_a_channel_will_do(tags):
    checksum = "{{ lookup('vars', 'api_' + channel + '_checksums').no_arch[api_version] }}"
    tables = {"api_a_checksums": {"no_arch": {"1.0.0": SUM}}, "api_b_checksums": {"no_arch": {"2.0.0": SUM}}}
    [tag] = tags({"v2.15.0": files({"downloads": {"api": {"checksum": checksum}}}, tables)})
    refused = [version for version in ("1.0.0", "2.0.0", "3.0.0") if Walk(tag, {"api_version": version}, bool).gaps()]
    assert refused == ["3.0.0"]


def test_a_package_for_any_operating_system_will_do(tags):
    one = "db_packages: {'1.0': db-1}\ninstall: ['{{ db_packages[db_version | string] }}']\n"
    [tag] = tags({"v2.15.0": {"roles/db/vars/one.yml": one, "roles/db/vars/other.yml": "db_packages: {latest: db}"}})
    assert tag.lookups == {"db_packages[db_version]": Lookup(["db_packages"], "db_version", always=False)}
    assert (tag.entries("db_packages", "arm64"), tag.role_vars) == ({"1.0": True, "latest": True}, {"db_packages"})


@pytest.mark.parametrize("release", releases(), ids=str)
def test_each_shipped_tag_supports_its_own_defaults(release):
    shipped = tags_in(downloads(release), release)
    assert shipped[0].defaults["kube_version"].removeprefix("v") == format_version(release.kubernetes("default"))
    for tag in shipped:
        assert Walk(tag, tag.defaults, lambda condition: not condition).gaps() == {}, str(tag)
        assert {name for name, lookup in tag.lookups.items() if not lookup.always} <= READ_WHEN.keys()
