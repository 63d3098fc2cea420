"""A changed secret shows only as changed, and an unchanged one not at all."""

import textwrap

import pytest

from migrator.inventory.vault import PasswordFile
from migrator.review.comparing import compare_readings
from migrator.secrets import MASK
from tests.review.values.sites import ALL, EVERY_HOST, clusters, folder, only, readings, rows, site
from tests.support import git, write
from tests.support.inventories import encrypted

OLD, NEW = "hunter2old", "hunter2new"
VAULT = "group_vars/k8s_cluster/vault.yml"


def assert_hidden(comparison, *variables):
    assert "hunter" not in repr(comparison).lower()
    assert {item.variable for item in comparison.differences if item.is_secret} == set(variables)


def inline(name, value):
    return f"{name}: !vault |\n{textwrap.indent(encrypted(value), '  ')}\n"


@pytest.mark.parametrize("compare", [readings, clusters])
@pytest.mark.parametrize(
    ("text", "secrets"),
    [
        ("db_password: %s\nuse: 'x-{{ db_password | upper }}'\n", ["db_password", "use"]),
        ("db_password: %s\nuse: \"{{ hostvars['w1']['db_pass' ~ 'word'] }}\"\n", ["db_password", "use"]),
        ('db_password: %s\nuse: "{{ {db_password: 1} }}"\n', ["db_password", "use"]),
        ("db_password: %s\nuse: \"{{ 'a' if db_password.endswith('new') else 'b' }}\"\n", ["db_password", "use"]),
        ("plain: %s\nbetween: '{{ plain }}'\napi_token: '{{ between | trim }}'\n", ["plain", "between", "api_token"]),
        ("app: {db: %s}\ndb_password: '{{ app.db }}'\n", ["app", "db_password"]),
        ("http_proxy: 'http://user:%s@proxy.example.org'\nuse: '{{ http_proxy[7:] }}'\n", ["http_proxy", "use"]),
        ("plain: %s\nhttp_proxy: 'http://user:{{ plain | trim }}@proxy.example.org'\n", ["plain", "http_proxy"]),
        ("logins: [{user: a, password: %s}]\nuse: '{{ logins[0].password }}'\n", ["logins", "use"]),
        ("use: \"{{ vault_thing | default('%s') }}\"\n", ["use"]),
        ("env: [{name: DB_PASSWORD, value: %s}]\n", ["env"]),
    ],
)
def test_a_secret_is_masked_wherever_it_leads(compare, text, secrets):
    assert_hidden(compare(text % OLD, text % NEW), *secrets)


def test_the_rest_of_a_mapping_or_list_is_shown():
    text = "app: {password: hunter2, port: %d}\nlogins: [{user: u%d, password: hunter2}]\nuse: '{{ app.port }}'\n"
    found = readings(text % (1, 1), text % (2, 2))
    assert_hidden(found)
    assert rows(found) == [
        ("app.port", EVERY_HOST, 1, 2),
        ("logins", EVERY_HOST, [{"user": "u1", "password": MASK}], [{"user": "u2", "password": MASK}]),
        ("use", EVERY_HOST, 1, 2),
    ]


def test_only_the_credentials_of_an_address_make_secrets():
    text = "word: hunter2\nproxy: %s\nhttp_proxy: 'http://user:{{ word }}@{{ proxy }}:3128'\n"
    found = readings(text % "one", text % "two")
    assert "hunter" not in repr(found)
    assert ("proxy", EVERY_HOST, "one", "two") in rows(found)


def test_a_new_inline_value_is_not_said_to_be_encrypted_again():
    assert only(readings("", inline("added", NEW)), "added").note == ""


def test_an_inline_value_that_is_encrypted_again_cannot_be_told_from_a_new_one():
    kept = inline("kept", OLD) + "use: '{{ again }}'\n"
    found = readings(kept + inline("again", OLD), inline("again", OLD) + kept)
    assert_hidden(found, "again", "use")
    assert "ANSIBLE_VAULT" not in repr(found)
    assert all("only encrypted again" in item.note for item in found.differences)


def test_an_opened_vault_is_compared_by_its_values():
    passwords = (PasswordFile(str(write(".", {"password": "example\n"}) / "password")),)
    old = {VAULT: encrypted(f"kept: {OLD}\nchanged: {{{OLD}: 1}}\nmoved: {OLD}\n"), ALL: "use: '{{ changed }}'\n"}
    new = {VAULT: encrypted(f"changed: {{{NEW}: 1}}\nkept: {OLD}\n"), ALL: old[ALL]}
    new["group_vars/k8s_cluster/plain.yml"] = f"moved: {NEW}\n"
    found = readings(old, new, passwords=passwords)
    assert_hidden(found, "changed", "moved", "use")
    assert only(found, "changed").note == ""


def test_sops_values():
    text = "kept: ENC[AES256_GCM,data:a]\nchanged: ENC[AES256_GCM,data:%s]\nsops: {version: 3.9.0, mac: %s}\n"
    name = "group_vars/all.sops.yml"
    assert_hidden(readings({name: text % (OLD, "a")}, {name: text % (NEW, "b")}), "changed")


def test_a_file_that_git_filters_on_one_side_is_secret_on_both():
    old = folder("old", {ALL: f"a: [{OLD}]\n", ".gitattributes": f"{ALL} filter=git-crypt\n", ".git/HEAD": None})
    git("init", "--quiet", cwd=old)
    assert_hidden(compare_readings(site(old), site(folder("new", f"a: [{NEW}]\nb: {NEW}\n"))), "a", "b")
