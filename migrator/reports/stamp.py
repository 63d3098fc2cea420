"""The revision and the date that a report speaks of, as a change ticket needs them."""

import os
from collections.abc import Sequence
from datetime import datetime, timezone

from migrator.git.repository import GitError, Repository, RepositoryRefused
from migrator.paths import is_within
from migrator.plan.model import Plan
from migrator.reports.folding import grouped
from migrator.reports.text import code


def stamp(plans: Sequence[Plan]) -> str:
    sentences = [f"Report of {datetime.now(timezone.utc):%Y-%m-%d} (UTC)."]
    by_root = grouped(plans, lambda plan: plan.targets[0].root)
    for root, here in by_root.items():
        subject = code(os.path.basename(root)) if len(by_root) > 1 else "The repository"
        try:
            state = _state(root, here)
        except GitError:
            state = None
        except RepositoryRefused as error:  # the edits may be written by now, and their report must still come
            sentences.append(f"No git revision is known, because {code(' '.join(str(error).split()))}.")
            continue
        if state:
            sentences.append(f"{subject} is at revision {state}.")
        else:
            sentences.append("No git revision is known" + (f" for {subject}." if len(by_root) > 1 else "."))
    return " ".join(sentences)


def _state(root: str, plans: Sequence[Plan]) -> str | None:
    is_inside = all(is_within(target.path, root) for plan in plans for target in plan.targets)
    if not (is_inside and os.path.exists(os.path.join(root, ".git"))):
        return None
    repository = Repository(root)
    if not (head := repository.head()):
        return None
    paths = {path for plan in plans for cluster in plan.estate.clusters for path in cluster.paths()}
    paths.update(edit.path for plan in plans for edit in plan.edits)
    if repository.changed([path for path in sorted(paths) if is_within(path, root)]):
        return f"{code(head[:12])}, with uncommitted changes to the inventory"
    if not any(plan.edits for plan in plans):
        return code(head[:12])
    return f"{code(head[:12])}, which {'includes' if plans[0].is_read_after_edits else 'precedes'} this change"
