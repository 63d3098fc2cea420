"""Compare the inventories of the work tree with what they were at a revision."""

import os
import tempfile
from collections.abc import Iterator, Sequence

from migrator.effective.site import Site
from migrator.errors import UsageError
from migrator.git.repository import Repository
from migrator.inventory.reader import Reader
from migrator.paths import folder_of, is_within, repository_of
from migrator.pipeline.running import Failure
from migrator.project.replica import Replica
from migrator.project.selection import Selection
from migrator.reports.folding import grouped
from migrator.reports.text import code
from migrator.review.comparing import compare_readings
from migrator.review.fates import Fates, failing
from migrator.review.findings import findings_by_site, new_findings
from migrator.review.model import Comparison
from migrator.review.readings import reading_of, release_notes, with_checkout_of, with_release_of
from migrator.review.result import NewFinding, Outcome, Reading, Review, Unchecked
from migrator.review.sides import BrokenThen, OlderSide, Side, refuse_link_out
from migrator.review.unseen import Twins, settings_left_out, unchecked_alone
from migrator.secrets import mask_shapes


def review_against(selection: Selection, revision: str, is_trusted: bool) -> Outcome:
    outcome, reader = Outcome(revision), Reader(selection.passwords)
    for root, part, path in _by_repository(selection, is_trusted, outcome.failures):
        with failing(outcome.failures, path), tempfile.TemporaryDirectory(prefix=".kubespray-migrator-") as scratch:
            replica = Replica(root, revision, scratch, "--against")
            outcome.revision = replica.label
            outcome.commits.append(replica.object)
            outcome.notes += _has_moved_on(replica)
            newer = Side(part, root, reader, is_trusted, replica.ignored)
            _Run(OlderSide(newer, replica), newer, outcome).compare()
    return outcome


def _by_repository(
    selection: Selection, is_trusted: bool, failures: list[Failure]
) -> Iterator[tuple[str, Selection, str]]:
    """With the part of the selection that lies in it, and the path to blame if all of it fails."""
    roots = {}
    for path in (*selection.paths, *selection.inventories[-1:]) or [os.curdir]:
        with failing(failures, path or os.curdir):
            roots[path] = _root_of(selection.inventories if path in selection.inventories else [path], is_trusted)
    for root, paths in grouped(roots, roots.__getitem__).items():
        own = tuple(path for path in selection.paths if path in paths)
        sources = selection.inventories if set(paths) & set(selection.inventories) else ()
        yield root, selection._replace(paths=own, inventories=sources), paths[0] or os.curdir


def _root_of(paths: Sequence[str], is_trusted: bool) -> str:
    for path in () if is_trusted else paths:
        refuse_link_out(path)
    if root := next(filter(None, (repository_of(folder_of(path)) for path in reversed(paths))), None):
        return root
    if not os.path.lexists(paths[-1]):
        raise UsageError(f"{paths[-1]} does not exist")
    raise UsageError(
        f"--against needs a git repository, and {os.path.abspath(paths[-1])} is in none. To compare two folders, give"
        " --with"
    )


def _has_moved_on(replica: Replica) -> list[str]:
    repository = Repository(replica.root)
    base = repository.answer("merge-base", replica.object, "HEAD")
    if not base or base == replica.object or repository.answer("rev-parse", "--quiet", "--verify", "MERGE_HEAD"):
        return []
    return [
        f"{code(replica.label)} has commits that this branch lacks, and what they changed shows here as undone. To see"
        f" only this branch's changes, give {code('--against ' + base[:12])}, where the two part."
    ]


class _Run:
    """The inventories of one repository."""

    def __init__(self, older: OlderSide, newer: Side, outcome: Outcome) -> None:
        self._older, self._newer, self._outcome = older, newer, outcome
        self._notes: dict[str, list[str]] = {}

    def compare(self) -> None:
        failures = self._outcome.failures
        fates = Fates(self._older, self._newer, failures)
        twins = []
        for after, before in fates.pairs.items():
            with failing(failures, after.target.path):
                twins.append(self._twins(before, after))
        present = [*(item.after for item in twins), *fates.added, *fates.repaired]
        found = findings_by_site(self._newer, present, failures)
        twins = [item for item in twins if item.after in found]
        known = self._earlier_findings(twins) if any(found[item.after] for item in twins) else {}
        reviews = [self._added(site, found[site]) for site in fates.added if site in found]
        reviews += [self._repaired(site, found[site], why) for site, why in fates.repaired.items() if site in found]
        reviews += [_removed(site, site in fates.demoted) for site in fates.removed]
        reviews += [self._removed_unread(path, why) for path, why in fates.removed_unread.items()]
        for item in twins:
            with failing(failures, item.after.target.path):
                reviews.append(self._compared(item, known.get(item.before, []), found[item.after]))
        self._outcome.reviews += sorted(reviews, key=lambda review: review.latest.path)

    def _earlier_findings(self, twins: Sequence[Twins]) -> dict[Site, list[NewFinding]]:
        """Where the checks fail at the revision, every finding of today counts as new."""
        return findings_by_site(self._older, [item.before for item in twins], [])

    def _twins(self, before: Site, after: Site) -> Twins:
        older, newer = self._older, self._newer
        names = f"at {code(older.replica.label)}", "in the work tree"
        self._notes[after.target.path] = release_notes(before, after, names)
        before, after = with_release_of(older, before, after), with_release_of(newer, after, before)
        twins = Twins(older, with_checkout_of(older, before, after), newer, after)
        twins.hide_alike()
        return twins

    def _compared(self, twins: Twins, old: Sequence[NewFinding], new: Sequence[NewFinding]) -> Review:
        before, after = twins.before, twins.after
        comparison = compare_readings(before, after)
        return Review(
            reading_of(before),
            reading_of(after),
            comparison,
            list(new_findings(before, old, after, new)),
            [*twins.unchecked(), *settings_left_out(self._newer, after)],
            [*comparison.notes, *self._notes[after.target.path]],
        )

    def _added(self, site: Site, findings: Sequence[NewFinding]) -> Review:
        side, path = self._newer, site.target.path
        unchecked = [*unchecked_alone(side, site, True), *settings_left_out(side, site)]
        if side.disk.is_ignored(path) or not is_within(path, side.root):
            unchecked.append(Unchecked(site.target.name, "git does not keep it, so its earlier state is unknown", None))
        return Review(None, reading_of(site), Comparison(hosts_added=_hosts(site)), findings, unchecked)

    def _repaired(self, site: Site, findings: Sequence[NewFinding], error: BrokenThen) -> Review:
        side = self._newer
        unchecked = [self._unread(site.target.name, error), *unchecked_alone(side, site, None)]
        unchecked += settings_left_out(side, site)
        return Review(None, reading_of(site), Comparison(), findings, unchecked, was_broken=True)

    def _removed_unread(self, path: str, error: BrokenThen) -> Review:
        name = os.path.relpath(path, self._newer.root)
        return Review(Reading(name, "", None, 0), None, Comparison(), unchecked=[self._unread(name, error)])

    def _unread(self, name: str, error: BrokenThen) -> Unchecked:
        cause = mask_shapes(str(error).replace(os.path.join(self._newer.root, ""), ""))
        return Unchecked(name, f"its earlier state cannot be read: {code(cause)}", True)


def _removed(site: Site, is_demoted: bool) -> Review:
    notes = ["Its files are still there, but are no longer taken for an inventory."] if is_demoted else []
    return Review(reading_of(site), None, Comparison(hosts_removed=_hosts(site)), notes=notes)


def _hosts(site: Site) -> list[str]:
    return [name for name in site.cluster.graph.hosts if name not in site.cluster.assumed]
