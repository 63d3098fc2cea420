from migrator.upstream.defaults import build_defaults

WEB, DB = "roles/web/defaults/main.yml", "roles/db/defaults/main.yml"


def test_a_value_has_the_tags_that_give_it(scans):
    ports = {"v2.15.0": 1, "v2.15.1": 2, "v2.16.0": 2, "v2.16.1": True, "v2.17.0": 1}
    built = build_defaults(scans({tag: {WEB: f"port: {port}\nhost: a\n"} for tag, port in ports.items()}))
    assert built["values"] == {
        "host": [["2.15-2.17", "a"]],
        "port": [["2.15.0", 1], ["2.15.1-2.16.0", 2], ["2.16.1-2.16", True], ["2.17", 1]],
    }


def test_expressions_prose_and_disputed_values_are_left_out(scans):
    web = "url: 'http://{{ host }}'\nnested: {a: ['{{ b }}']}\npolicy: |\n  one\n  two\nuser: a\ngroup: g\n"
    built = build_defaults(scans({"v2.15.0": {WEB: web, DB: "user: b\ngroup: g\n"}}))
    assert built["values"] == {"group": [["2.15", "g"]]}
    assert list(built["computed"]) == ["nested", "policy", "url", "user"]


def test_a_version_that_is_picked_from_checksums_is_given_as_the_version(scans):
    pick = "\"{{ (web_checksums['amd64'] | dict2items)[%d].key }}\""
    files = {
        WEB: f"newest: {pick % 0}\noldest: {pick % -1}\nbeyond: {pick % 2}\n",
        "roles/web/vars/main.yml": "web_checksums: {amd64: {1.2.0: a, 1.1.0: b}}\n",
    }
    built = build_defaults(scans({"v2.15.0": files}))
    assert built["values"] == {"newest": [["2.15", "1.2.0"]], "oldest": [["2.15", "1.1.0"]]}


def test_defaults_that_only_join_variables_or_differ_in_quoting_are_assembled(scans):
    web = "url: 'http://{{ host }}/{{ path }}'\nloud: '{{ host | upper }}'\nport: '80'\nuser: '{{ a }}'\n"
    built = build_defaults(scans({"v2.15.0": {WEB: web, DB: "port: 80\nuser: '{{ b }}'\n"}}))
    assert built["assembled"] == {"port": [["2.15", 80]], "url": [["2.15", "http://{{ host }}/{{ path }}"]]}
