"""`--patch-dir`: a file for each commit, as `git am` takes them."""

import base64
import contextlib
import os
import re
from collections.abc import Mapping, Sequence
from email.header import Header
from email.utils import formatdate, quote

from migrator.delivery import files
from migrator.encoding import encode
from migrator.errors import FileError
from migrator.git.repository import GitError, Repository
from migrator.inventory.tree import FileEdit
from migrator.paths import is_within, repository_of
from migrator.plan.model import Plan, Step, combine_edits
from migrator.reports.diff import unchanged_diff, unified_diff
from migrator.reports.message import commit_message

NOBODY = "kubespray-migrator <kubespray-migrator@invalid>"
_NO_EDITS = "This commit changes no file. One is renamed to itself, because `git am` stops at an empty patch.\n\n"


def write_patches(plan: Plan, folder: str, first_number: int, signoff: bool) -> list[str]:
    _check_pins(plan)
    author, converted = NOBODY, converted_files(plan.targets[0].root, plan.edits)
    with contextlib.suppress(GitError):  # patches need neither git nor a repository
        author = Repository(plan.targets[0].root).identity() or NOBODY
    mails = {}
    for number, step in enumerate((step for step in plan.steps if step.is_commit), first_number):
        subject, _, body = commit_message(plan, step).partition("\n\n")
        body += f"\nSigned-off-by: {author}\n" * signoff
        if step.edits:
            diff = unified_diff(as_stored(step.edits, converted), plan.relative)
        else:
            diff = _NO_EDITS + unchanged_diff(plan.relative(_tracked_file(plan, step)))
        name = re.sub(r"[^a-z0-9.]+", "-", subject.lower()).strip("-.")
        mails[os.path.join(folder, f"{number:04}-{name}.patch")] = _mail(author, subject, encode(f"{body}---\n{diff}"))
    _save(mails, folder)
    return list(mails)


def _save(mails: Mapping[str, bytes], folder: str) -> None:
    """Half a series would leave the inventory between two releases, so none gets its name until all are written."""
    path, named = folder, []
    try:
        os.makedirs(folder, exist_ok=True)
        for path, mail in mails.items():
            with open(files.temporary(path), "wb") as file:
                file.write(mail)
        for path in mails:
            os.replace(files.temporary(path), path)
            named.append(path)
    except BaseException as error:
        for leftover in [*named, *map(files.temporary, mails)]:
            with contextlib.suppress(OSError):
                os.unlink(leftover)
        if isinstance(error, OSError):
            raise FileError(path, f"cannot be written ({error.strerror}), so no patch of its series was") from None
        raise


def _check_pins(plan: Plan) -> None:
    """`git am` would stop at a pin that the repository does not hold, perhaps after some of the releases."""
    root = repository_of(plan.targets[0].root)
    if not root or plan.targets[0].bump is None:
        return
    edits = combine_edits(edit for step in plan.steps for edit in step.bookkeeping)
    for edit in edits:
        if repository_of(os.path.dirname(edit.path)) != root:
            raise FileError(edit.path, f"is not in the repository {root}, so a patch cannot edit it; use --write")
    for path in Repository(root).untracked([edit.path for edit in edits if edit.old is not None]):
        raise FileError(path, "is not tracked by git, so `git am` cannot edit it; commit it first, or use --write")


def _tracked_file(plan: Plan, step: Step) -> str:
    """A file of the inventory as this step finds it, and one that git has unchanged if there is any."""
    root, cluster = plan.targets[0].root, step.before.clusters[0]
    paths = sorted(path for path in cluster.paths() if step.before.tree.text(path) is not None)
    inside = [path for path in paths if is_within(path, root)]
    with contextlib.suppress(GitError):
        unfit = Repository(root).uncommitted(inside)
        inside.sort(key=lambda path: plan.relative(path) in unfit)
    return [*inside, *paths, plan.targets[0].path][0]


def converted_files(root: str, edits: Sequence[FileEdit]) -> set[str]:
    """Those that have CRLF here and LF in git, as under autocrlf. New files then get converted too."""
    try:
        converted = Repository(root).stored_with_line_feeds([edit.old_path for edit in edits])
    except GitError:
        return set()
    return converted | {edit.path for edit in edits if converted and (edit.old is None or edit.old_path in converted)}


def as_stored(edits: Sequence[FileEdit], converted: set[str]) -> list[FileEdit]:
    """`git am` and `git apply --index` compare with what git stores, not with the work tree."""
    return [_with_line_feeds(edit) if edit.old_path in converted else edit for edit in edits]


def _with_line_feeds(edit: FileEdit) -> FileEdit:
    old, new = (text and text.replace("\r\n", "\n") for text in (edit.old, edit.new))
    return edit._replace(old=old, new=new)


def _mail(author: str, subject: str, content: bytes) -> bytes:
    # `git am` strips carriage returns from plain mail, but not from encoded mail.
    is_encoded = b"\r" in content
    name, _, address = author.rpartition(" <")
    headers = [
        f"From {'0' * 40} Mon Sep 17 00:00:00 2001",
        f'From: "{quote(name)}" <{address}',
        f"Date: {formatdate(localtime=True)}",
        f"Subject: [PATCH] {subject if subject.isascii() else Header(subject, 'utf-8').encode()}",
        "MIME-Version: 1.0",
        "Content-Type: text/plain; charset=UTF-8",
        f"Content-Transfer-Encoding: {'base64' if is_encoded else '8bit'}",
    ]
    return encode("\n".join([*headers, "", ""])) + (base64.encodebytes(content) if is_encoded else content)
