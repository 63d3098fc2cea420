"""Compare one cluster with another, as both are now."""

import os

from migrator.effective.site import Site
from migrator.errors import UsageError
from migrator.git.listing import ignored_in
from migrator.git.repository import Repository
from migrator.inventory.reader import Reader
from migrator.inventory.tree import Disk
from migrator.paths import ancestors, folder_of, is_within, repository_of
from migrator.project.config import FILE_NAME
from migrator.project.selection import Selection
from migrator.project.surroundings import is_ansible_project
from migrator.reports.text import code, some
from migrator.review.comparing import compare_clusters
from migrator.review.findings import findings_by_site, new_findings
from migrator.review.readings import reading_of, release_notes, with_release_of
from migrator.review.result import Outcome, Review
from migrator.review.sides import Side, refuse_link_out
from migrator.review.unseen import settings_left_out, unchecked_alone

_LEVELS_UP = 2


def review_with(selection: Selection, other: str, is_trusted: bool) -> Outcome:
    """The selection is `before`, and the other `after`."""
    reader, outcome = Reader(selection.passwords), Outcome()
    path = [*selection.paths, *reversed(selection.inventories), os.curdir][0]
    first, before = _only_site(selection, path, other, reader, is_trusted)
    second, after = _only_site(selection._replace(paths=(other,), inventories=()), other, path, reader, is_trusted)
    notes = release_notes(before, after, (f"for {code(before.target.name)}", f"for {code(after.target.name)}"))
    before, after = with_release_of(first, before, after), with_release_of(second, after, before)
    old = findings_by_site(first, [before], outcome.failures)
    new = findings_by_site(second, [after], outcome.failures)
    if outcome.failures:
        return outcome
    comparison = compare_clusters(before, after)
    unchecked = [*unchecked_alone(first, before, None), *unchecked_alone(second, after, None)]
    unchecked = list(dict.fromkeys([*unchecked, *settings_left_out(second, after)]))
    findings = list(new_findings(before, old[before], after, new[after]))
    readings = [reading_of(before), reading_of(after)]
    if before.target.root != after.target.root:  # they may have one name in their repositories
        readings = [reading_of(site, os.path.relpath(site.target.path)) for site in (before, after)]
    outcome.reviews.append(Review(readings[0], readings[1], comparison, findings, unchecked, comparison.notes + notes))
    return outcome


def _only_site(selection: Selection, path: str, other: str, reader: Reader, is_trusted: bool) -> tuple[Side, Site]:
    if not is_trusted:
        refuse_link_out(path)
    repository = repository_of(folder_of(path))
    ignored = [os.path.join(repository, name) for name in ignored_in(Repository(repository))] if repository else []
    # An inventory that is ignored as a whole was asked for, and would show nothing.
    ignored = [place for place in ignored if not is_within(folder_of(path), place)]
    side = Side(selection, repository or _top_outside_git(path, other), reader, is_trusted, ignored)
    candidates = side.project.candidates
    if len(candidates) > 1:
        names = some(os.path.relpath(candidate.found.path) for candidate in candidates)
        raise UsageError(f"--with compares one inventory with one other, and {path} has several: name one of {names}")
    return side, side.read(candidates[0])


def _top_outside_git(path: str, other: str) -> str:
    """What stands for the repository. All below it is searched, so a current folder as far up as `/` is none."""
    folder = folder_of(path)
    configured = (place for place in ancestors(folder) if os.path.isfile(os.path.join(place, FILE_NAME)))
    if top := next(configured, None):
        return top
    here, above = os.getcwd(), list(ancestors(folder))[1:]
    if here in above[:_LEVELS_UP] or (here in above and is_ansible_project(Disk(), here)):
        return here
    both = os.path.commonpath([folder, folder_of(other)])
    return both if both in above[:_LEVELS_UP] else os.path.dirname(folder)
