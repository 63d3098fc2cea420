"""Tell a long report frequency from a short one, by how a node's `Ready` heartbeat moves.

A kubelet looks at its status once in each update period, and reports it if it has changed or a report is due. So one
fresh heartbeat proves nothing. A short frequency shows in beats that bring no change, and a long one in silence.
"""

import hashlib
from dataclasses import dataclass

import msgspec

from migrator.drift.objects import NodeObject
from migrator.drift.snapshot import Pace

LONGEST_WATCH = 120
# By then a node whose kubelet has died is no longer shown as ready: node-monitor-grace-period is 40 or 50 s.
GRACE = 55
# A restart brings one report without a change.
QUIET_BEATS = 2


def longest_short_gap(update_seconds: float) -> float:
    """A report that is due may just miss its turn, turns have some jitter, and the times are in whole seconds."""
    return 2.5 * update_seconds + 2


def pace_of(report_seconds: float, update_seconds: float) -> Pace:
    """What the heartbeats of a kubelet with these settings would show. Empty if it could be either."""
    if report_seconds <= update_seconds:
        return "short"
    return "long" if report_seconds >= longest_short_gap(update_seconds) + update_seconds else ""


@dataclass
class Watch:
    """One node's heartbeats."""

    update_seconds: float
    pace: Pace = ""
    seconds: int = 0
    """Between its beats if they are short, or else what they are longer than."""
    _beat: float | None = None
    _first_seen: float = 0
    _status: bytes = b""
    _quiet_beats: int = 0

    @property
    def patience(self) -> float:
        """Enough for a change of status on the way."""
        return min(max(2 * longest_short_gap(self.update_seconds), GRACE) + 20, LONGEST_WATCH)

    def observe(self, node: NodeObject, renewed: float | None, now: float) -> None:
        """`renewed` is when the node last renewed its lease, by its own clock, if we may know."""
        beat, status = node.heartbeat, _without_heartbeats(node)
        if beat is None or node.is_down:
            self._beat, self._quiet_beats = None, 0
        elif beat == self._beat:
            self._judge_silence(beat, renewed, now)
        else:
            gap = beat - self._beat if self._beat is not None else 0
            is_regular = self.update_seconds / 2 <= gap <= longest_short_gap(self.update_seconds)
            self._quiet_beats = self._quiet_beats + 1 if is_regular and status == self._status else 0
            self._beat, self._first_seen, self._status = beat, now, status
            if self._quiet_beats == QUIET_BEATS:
                is_one_turn = gap <= 1.5 * self.update_seconds + 1
                self.pace, self.seconds = "short", round(self.update_seconds if is_one_turn else gap)

    def _judge_silence(self, beat: float, renewed: float | None, now: float) -> None:
        """A dead kubelet is silent too."""
        bound, watched = longest_short_gap(self.update_seconds), now - self._first_seen
        if renewed is not None:
            is_long = renewed - beat > bound
        else:
            is_long = watched > bound and max(watched, now - beat) > GRACE
        if is_long:
            self.pace, self.seconds = "long", int(bound)


def _without_heartbeats(node: NodeObject) -> bytes:
    conditions = [{**condition, "lastHeartbeatTime": None} for condition in node.conditions]
    state = [{**node.status, "conditions": conditions}, node.spec.get("podCIDRs")]
    return hashlib.sha256(msgspec.json.encode(state, order="sorted")).digest()
