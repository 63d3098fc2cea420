"""The pin of Ansible follows Kubespray's."""

import pytest
from packaging.specifiers import SpecifierSet

from migrator.catalog import history
from migrator.catalog.files import read_data
from migrator.catalog.release import find_release
from tests.pins.repositories import URL, at, bump, inventory, moves, not_moved, repository, requirements
from tests.support import read


def test_it_follows_at_the_release_that_needs_it():
    repository(
        inventory(), requirements(), {"requirements.txt": "ansible==9.13.0  # as upstream\nansible-lint==24.2.0\n"}
    )
    (entry,) = bump("--commit")
    assert at("HEAD~1", "requirements.txt") == at("HEAD~2", "requirements.txt")
    assert at("HEAD", "requirements.txt") == "ansible==10.7.0  # as upstream\nansible-lint==24.2.0\n"
    assert ("ansible", "requirements.txt", "9.13.0", "10.7.0") in moves(entry)[1]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("requirements.txt", "ansible-core==2.16.10\n", "ansible-core==2.17.7\n"),
        ("requirements.txt", "ansible==9.5.1\nansible-core==2.16.6\n", "ansible==10.7.0\nansible-core==2.17.7\n"),
        ("requirements.txt", "ansible>=9\nansible_core>=2.16,<2.18\n", "ansible>=9\nansible_core>=2.16,<2.18\n"),
        ("pyproject.toml", 'dependencies = ["ansible~=9.13.0"]\n', 'dependencies = ["ansible~=10.7.0"]\n'),
        ("Pipfile", 'ansible = "==9.13.0"\n', 'ansible = "==10.7.0"\n'),
        (
            "ci/Dockerfile",
            f"ARG A=9.13.0\nRUN git clone -b v2.27.0 {URL} && pip install ansible==${{A}}\n",
            f"ARG A=10.7.0\nRUN git clone -b v2.29.1 {URL} && pip install ansible==${{A}}\n",
        ),
        ("ci.sh", "pip install ansible==9.13.0\ncd kubespray\n", "pip install ansible==10.7.0\ncd kubespray\n"),
        ("backup/requirements.txt", "ansible==9.13.0\n", "ansible==9.13.0\n"),
        ("lint.sh", "pip install ansible==8.0.0\n", "pip install ansible==8.0.0\n"),
    ],
)
def test_only_what_goes_with_kubespray_follows(name, old, new):
    repository(inventory(), requirements(), {name: old})
    (entry,) = bump("--write")
    assert read(".")[name] == new
    assert not_moved(entry) == []


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "ansible>=9,<10\n"},
        {"requirements.txt": "ansible==9.13.0 \\\n  --hash=sha256:00\n"},
        {"pyproject.toml": 'ansible = "^9.5"\n'},
        {"pyproject.toml": 'dependencies = ["ansible==9.13.0"]\n', "uv.lock": ""},
    ],
)
def test_a_range_or_a_lock_needs_a_person(files):
    repository(inventory(), requirements(), files)
    (finding,) = not_moved(bump("--write")[0])
    assert (finding["release"], finding["line"]) == ("2.29", 1) and "ansible==10.7.0" in finding["action"]
    assert files.items() <= read(".").items()


def test_an_ansible_core_that_the_release_takes_stays():
    repository(inventory(), requirements(), {"requirements.txt": "ansible-core==2.16.10\n"})
    assert [move[0] for move in moves(bump(to="2.28")[0])[0]] == ["requirements"]


def test_the_data_agrees_with_what_each_release_asserts():
    cores = read_data("ansible.yml", dict[str, str])
    recent = {tag: version for tag, version in history.ansible_by_tag().items() if find_release(tag).minor >= 23}
    assert set(recent.values()) == cores.keys()
    assert all(cores[version] in SpecifierSet(find_release(tag).ansible_core) for tag, version in recent.items())
    assert history.ansible_by_tag().keys() == set(history.tags().values())


def test_it_counts_wherever_the_collection_is_installed():
    def files(version):
        return {
            "Dockerfile": f"RUN pip install ansible=={version} && ansible-galaxy install -r requirements.yml\n",
            "ci.sh": "pip install -r ci/requirements.txt\nansible-galaxy install -r ./requirements.yml\n",
            "ci/requirements.txt": f"ansible=={version}\n",
            "other.sh": "pip install ansible==9.13.0\nansible-galaxy install -r other/requirements.yml\n",
            "other/requirements.txt": "ansible==9.13.0\n",
        }

    repository(inventory(), requirements(), files("9.13.0"))
    bump("--write")
    assert files("10.7.0").items() <= read(".").items()
