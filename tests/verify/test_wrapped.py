"""`verify` on an inventory whose values live in a wrapper playbook."""

from tests.support import HOSTS, commit_all, write
from tests.support.wrappers import CLUSTER, SCALE, importing, play
from tests.verify.test_verify import ansible_playbook, checks, set_of, verify  # noqa: F401


def test_the_wrappers_variables_are_rendered_and_nothing_else_of_it_runs(workplace):
    tasks = play("include_vars: w1.yml", f"command: touch {workplace}/ran", hosts="w1")
    mapping = "kubelet_config_extra_args: {maxOpenFiles: '{{ files }}', note: !unsafe '{{ kept }}'}"
    files = {"inv/hosts.ini": HOSTS, "w1.yml": "files: 7\n", "scale.yml": importing(SCALE)}
    write(".", {**files, "site.yml": tasks + importing(CLUSTER, mapping, "files: 5000")})
    commit_all()
    write(".", {"site.yml": tasks + importing(CLUSTER, mapping, "files: 6000")})
    entry = verify("inv", "--against", "HEAD")
    assert checks(entry, "cp1")["maxOpenFiles"] == ("agrees", 6000)
    assert checks(entry, "w1")["maxOpenFiles"] == ("agrees", 7)
    assert [(item["before"], item["after"]) for item in set_of(entry, "cp1")["differences"]] == [(5000, 6000)]
    assert any("scale.yml differ" in note for note in entry["notes"])
    assert not (workplace / "ran").exists()
