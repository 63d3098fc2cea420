from pathlib import Path

from migrator.inventory.sources import Sources
from migrator.project.revisions import sources_at
from tests.support import HOSTS, commit_all, write


def test_files_kept_out_of_git_are_borrowed_and_new_extra_vars_are_left_out(tmp_path, tmp_path_factory):
    files = {
        ".gitignore": "hosts.ini\nlocal.yml\n",
        ".gitattributes": "inv export-ignore\n",
        "inv/hosts.ini": HOSTS,
        "inv/group_vars/all.yml": "a: then\n",
        "local.yml": "b: 1\n",
    }
    write(".", files)
    commit_all()
    write(".", {"inv/group_vars/all.yml": "a: now\n", "new.yml": "c: 1\n"})
    hosts, local, new = (str(tmp_path / name) for name in ("inv/hosts.ini", "local.yml", "new.yml"))

    earlier, borrowed = sources_at("HEAD", Sources((hosts,), (local, new)), str(tmp_path_factory.mktemp("scratch")))

    assert Path(earlier.inventories[0]).read_text() == HOSTS
    assert Path(earlier.folders()[0], "group_vars/all.yml").read_text() == "a: then\n"
    assert earlier.extra_vars == (local,)
    assert borrowed == [hosts, local]
