"""Made-up samples, as texts and as a git clone."""

import shutil
from pathlib import Path

from migrator.sample.entries import parse
from migrator.sample.layout import merged_text
from migrator.sample.lineage import Lineage
from migrator.sample.merging import Merge
from migrator.sample.past import Past
from tests.support import commit_all, git, write


def refreshed(ours, *versions, retired=()):
    """The text and the lines of its conflicts, on the way from the last version but one to the last."""
    tags = [(minor, 0) for minor in range(len(versions))]
    lineage = Lineage(dict.fromkeys(tags, "group_vars/all.yml"), dict(zip(tags, versions, strict=True)))
    merge = Merge(Past(parse(ours), [lineage], tags[-2], tags[-1]), lambda name: name in retired)
    return merged_text(ours, merge), [entry.line for entry in merge.conflicts]


def make_clone(folder, samples):
    """A commit for each sample, tagged with its key if that starts with `v`."""
    write(folder, {"cluster.yml": "[]\n", "roles/kubernetes/node/tasks/main.yml": "[]\n"})
    for tag, files in samples.items():
        shutil.rmtree(Path(folder, "inventory"), ignore_errors=True)
        write(Path(folder, "inventory/sample"), files)
        commit_all(folder)
        if tag.startswith("v"):
            git("tag", tag, cwd=folder)
    return folder
