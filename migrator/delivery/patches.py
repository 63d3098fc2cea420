"""`--patch-dir`: a file for each commit, as `git am` takes them."""

import base64
import contextlib
import os
import re
from email.header import Header
from email.utils import formatdate, quote

from migrator.encoding import encode
from migrator.errors import FileError
from migrator.git.repository import GitError, Repository
from migrator.inventory.tree import FileEdit
from migrator.plan.model import Plan
from migrator.reports.diff import unified_diff
from migrator.reports.message import commit_message

NOBODY = "kubespray-migrator <kubespray-migrator@invalid>"


def write_patches(plan: Plan, folder: str, first_number: int, signoff: bool) -> list[str]:
    author, converted = NOBODY, set[str]()
    with contextlib.suppress(GitError):  # patches need neither git nor a repository
        repository = Repository(plan.targets[0].root)
        author = repository.identity() or NOBODY
        converted = repository.stored_with_line_feeds([edit.old_path for edit in plan.edits])
    # Under autocrlf the new files get converted too, and `git am` compares with what is stored.
    converted |= {edit.path for edit in plan.edits if converted and (edit.old is None or edit.old_path in converted)}
    paths: list[str] = []
    try:
        for number, step in enumerate((step for step in plan.steps if step.edits), first_number):
            subject, _, body = commit_message(plan, step).partition("\n\n")
            body += f"\nSigned-off-by: {author}\n" * signoff
            edits = [_with_line_feeds(edit) if edit.old_path in converted else edit for edit in step.edits]
            name = re.sub(r"[^a-z0-9.]+", "-", subject.lower()).strip("-.")
            paths.append(os.path.join(folder, f"{number:04}-{name}.patch"))
            os.makedirs(folder, exist_ok=True)
            with open(paths[-1], "wb") as file:
                file.write(_mail(author, subject, encode(f"{body}---\n{unified_diff(edits, plan.relative)}")))
    except OSError as error:
        for path in paths:  # half a series would leave the inventory between two releases
            with contextlib.suppress(OSError):
                os.unlink(path)
        raise FileError(paths[-1], f"cannot be written: {error.strerror}") from None
    return paths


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
