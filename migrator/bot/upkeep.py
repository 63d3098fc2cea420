"""Bring a pull request's text, labels and reviewers up to date, keeping what people have done to it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from migrator.bot.body import size
from migrator.bot.branches import digest
from migrator.bot.checklist import with_ticks_of
from migrator.bot.forges.base import Forge, Pull, Repo, ReviewerRefused, Text
from migrator.bot.forges.client import ForgeError
from migrator.bot.marker import Marker, join_body, split_body

ACTION_LABEL = "release-note-action-required"
_WITHDRAWN = "**kubespray-migrator closed this, because "
_NOT_NEEDED = "it is no longer needed.** It is proposed again if that changes."
_Subject = TypeVar("_Subject")


def _key(kind: str, name: str) -> str:
    return digest(f"{kind}:{name}", 8)


@dataclass(frozen=True)
class Wanted:
    text: Text
    base: str
    labels: Sequence[str]
    reviewers: Sequence[str]

    @property
    def digest(self) -> str:
        return digest(f"{self.text.title}\n{self.text.body}", 16)

    @property
    def first_text(self) -> Text:
        """Its marker lists no label or reviewer yet, so a run that is killed leaves those to the next."""
        return Text(self.text.title, join_body(self.text.body, Marker(self.digest)))


class Upkeep:
    def __init__(self, pull: Pull, wanted: Wanted) -> None:
        self._pull, self._wanted = pull, wanted
        self._ours, self._marker, self._theirs = split_body(pull.body)
        asked = self._marker.asked
        self._is_stale = self._marker.text != wanted.digest or self._marker.is_closed_by_us
        self._labels = [name for name in wanted.labels if _key("label", name) not in asked]
        self._reviewers = [name for name in wanted.reviewers if _key("reviewer", name) not in asked]
        self._drops_label = ACTION_LABEL not in wanted.labels and _key("label", ACTION_LABEL) in asked

    @property
    def due(self) -> list[str]:
        parts = {
            "text": self._is_stale,
            "base": self._pull.base != self._wanted.base,
            "labels": self._labels or self._drops_label,
            "reviewers": self._reviewers,
        }
        return [name for name, is_due in parts.items() if is_due]

    def carry_out(self, forge: Forge, repo: Repo) -> list[str]:
        """Returns what the forge refused. What is left to a later run is no longer `due`.

        The marker is written last, as the record that all else is done.
        """
        refusals = [*self._add_labels(forge, repo), *self._drop_label(forge, repo), *self._ask_reviewers(forge, repo)]
        if self.due:
            self._write(forge, repo)
        return refusals

    def _add_labels(self, forge: Forge, repo: Repo) -> Iterator[str]:
        """One label spoils a request for all, so they are then sent singly."""
        if len(self._labels) > 1 and not _refusal_of(forge.add_labels, repo, self._pull, self._labels):
            return
        for name in list(self._labels):
            if error := _refusal_of(forge.add_labels, repo, self._pull, [name]):
                self._labels.remove(name)
                remedy = f"create the label beforehand, or give the token {forge.label_access}"
                yield _put_off(f"the label {name} was not added", error, remedy)

    def _drop_label(self, forge: Forge, repo: Repo) -> Iterator[str]:
        if self._drops_label and (error := _refusal_of(forge.remove_label, repo, self._pull, ACTION_LABEL)):
            self._drops_label = False
            remedy = f"remove it by hand, or give the token {forge.label_access}"
            yield _put_off(f"the label {ACTION_LABEL} was not removed", error, remedy)

    def _ask_reviewers(self, forge: Forge, repo: Repo) -> Iterator[str]:
        for name in list(self._reviewers):
            error = _refusal_of(forge.request_review, repo, self._pull, name)
            if isinstance(error, ReviewerRefused):
                yield f"{name} was not asked to review: {error}"
            elif error:
                self._reviewers.remove(name)
                access = forge.team_access if "/" in name and forge.team_access else "the right to ask for reviews"
                yield _put_off(f"{name} was not asked to review", error, f"give the token {access}")

    def _write(self, forge: Forge, repo: Repo) -> None:
        pull, wanted = self._pull, self._wanted
        asked = {
            *self._marker.asked,
            *(_key("label", name) for name in self._labels),
            *(_key("reviewer", name) for name in self._reviewers),
        }
        if self._drops_label:
            asked.remove(_key("label", ACTION_LABEL))
        title, ours = pull.title, self._ours
        if self._is_stale:
            title, ours = forge.keeping_draft(pull, wanted.text.title), with_ticks_of(ours, wanted.text.body)
        body = _within(forge.body_limit, ours, Marker(wanted.digest, frozenset(asked)), self._theirs)
        forge.edit(repo, pull, Text(title, body), wanted.base)


def _refusal_of(
    call: Callable[[Repo, Pull, _Subject], None], repo: Repo, pull: Pull, subject: _Subject
) -> ForgeError | None:
    """A forge that does not answer has refused nothing, and that error goes on."""
    try:
        call(repo, pull, subject)
    except ForgeError as error:
        if error.status is None and not isinstance(error, ReviewerRefused):
            raise
        return error
    return None


def _put_off(what: str, error: ForgeError, remedy: str) -> str:
    is_forges_fault = error.status is not None and error.status >= 500
    return f"{what}: {error}; the next run tries again" + ("" if is_forges_fault else f", so {remedy}")


def withdraw(forge: Forge, repo: Repo, pull: Pull, successor: str | None) -> None:
    """The marker tells later runs that no person declined it."""
    ours, marker, theirs = split_body(pull.body)
    reason = f"{successor} replaces it.**" if successor else _NOT_NEEDED
    ours = f"{ours.partition(_WITHDRAWN)[0].rstrip()}\n\n{_WITHDRAWN}{reason}"
    forge.close(repo, pull, _within(forge.body_limit, ours, replace(marker, is_closed_by_us=True), theirs))


def _within(limit: int, ours: str, marker: Marker, theirs: str) -> str:
    """Our text leaves room for the marker. What others wrote below it gives way if the whole is too long."""
    body = join_body(ours, marker, theirs)
    notice = "\n\n**Cut to fit the forge's size limit.**"
    if size(body) <= limit or not theirs:
        return body
    room = max(limit - size(join_body(ours, marker, notice)), 0)
    return join_body(ours, marker, theirs.encode()[:room].decode(errors="ignore") + notice)
