"""Bring a pull request's text, labels and reviewers up to date, keeping what people have done to it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from migrator.bot.body import size
from migrator.bot.branches import digest
from migrator.bot.checklist import with_ticks_of
from migrator.bot.forges.base import Forge, Pull, Repo, ReviewerRefused, Text
from migrator.bot.marker import Marker, join_body, split_body

ACTION_LABEL = "release-note-action-required"
_WITHDRAWN = "**kubespray-migrator closed this, because "
_NOT_NEEDED = "it is no longer needed.** It is proposed again if that changes."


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
        """Returns what the forge refused. The marker is written last, as the record that all else is done."""
        pull, wanted, refusals = self._pull, self._wanted, []
        if not self.due:
            return []
        asked = {
            *self._marker.asked,
            *(_key("label", name) for name in self._labels),
            *(_key("reviewer", name) for name in self._reviewers),
        }
        if self._labels:
            forge.add_labels(repo, pull, self._labels)
        if self._drops_label:
            forge.remove_label(repo, pull, ACTION_LABEL)
            asked.remove(_key("label", ACTION_LABEL))
        for name in self._reviewers:
            try:
                forge.request_review(repo, pull, name)
            except ReviewerRefused as error:
                refusals.append(f"{name} was not asked to review: {error}")
        title, ours = pull.title, self._ours
        if self._is_stale:
            title, ours = forge.keeping_draft(pull, wanted.text.title), with_ticks_of(ours, wanted.text.body)
        body = _within(forge.body_limit, ours, Marker(wanted.digest, frozenset(asked)), self._theirs)
        forge.edit(repo, pull, Text(title, body), wanted.base)
        return refusals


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
