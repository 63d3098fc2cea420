"""Compare inventories in two folders."""

from pathlib import Path

from migrator.pipeline.opening import read_site
from migrator.project.selection import Selection
from migrator.project.targets import Project
from migrator.review.comparing import compare_clusters, compare_readings
from tests.support import write
from tests.support.inventories import MIXED_HOSTS

ALL = "group_vars/all.yml"
EVERY_HOST = ("both", "cp1", "e1", "gpu1", "w1")
UNSET = "(unset)"


def site(path, release="2.31", **options):
    project = Project(Selection(paths=(str(path),), release=release, **options))
    return read_site(project, project.candidates[0])


def folder(name, files):
    """`files` is a mapping of paths, or just the text of the variables of all hosts."""
    files = {ALL: files} if isinstance(files, str) else files
    files = {".git/HEAD": "", "hosts.ini": MIXED_HOSTS, **files}
    return write(Path(name), {path: text for path, text in files.items() if text is not None})


def readings(old, new, releases=("2.31", "2.31"), **options):
    before, after = folder("old", old), folder("new", new)
    return compare_readings(site(before, releases[0], **options), site(after, releases[1], **options))


def clusters(first, other, releases=("2.31", "2.31")):
    return compare_clusters(site(folder("prod", first), releases[0]), site(folder("staging", other), releases[1]))


def data(value):
    return value.data if value.is_set else UNSET


def rows(comparison):
    """[(variable.key, hosts, before, after)]"""
    found = [
        (".".join((item.variable, *item.key)), item.hosts, data(item.before), data(item.after))
        for item in comparison.differences
    ]
    return sorted(found, key=repr)


def only(comparison, variable):
    (found,) = [item for item in comparison.differences if item.variable == variable]
    return found
