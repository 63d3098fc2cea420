"""Heartbeats, on a made-up clock."""

import pytest

from migrator.drift.heartbeats import Watch
from migrator.drift.objects import Metadata, NodeObject
from tests.drift.stand_in import Api, Node, control_plane, timestamp
from tests.support import report, run
from tests.support.inventories import KUBELET, inventory

START = 1_800_000_000
EVERY_TURN = range(-10, 200, 10)


def judged(beats, changes=(), has_lease=True, dies=None, skew=0):
    """The pace and the second at which it was found. Times count from the first look; a change is a beat too."""
    watch = Watch(10)
    for now in range(0, int(watch.patience) + 1, 5):
        alive = now if dies is None else min(now, dies)
        last = max(time for time in (*beats, *changes) if time <= alive)
        ready = {"type": "Ready", "status": "Unknown" if now - alive > 50 else "True"}
        conditions = [{**ready, "lastHeartbeatTime": timestamp(START + skew + last)}]
        status = {"conditions": conditions, "images": sum(time <= alive for time in changes)}
        renewed = START + skew + alive // 10 * 10 if has_lease else None
        watch.observe(NodeObject(Metadata("node"), status=status), renewed, START + now)
        if watch.pace:
            return watch.pace, now
    return "", None


@pytest.mark.parametrize(
    ("story", "with_lease", "without"),
    [
        ({"beats": EVERY_TURN}, ("short", 20), ("short", 20)),
        ({"beats": EVERY_TURN, "skew": -3600}, ("short", 20), ("short", 20)),
        ({"beats": [0, 21, 31]}, ("short", 35), ("short", 35)),
        ({"beats": [-200]}, ("long", 5), ("long", 30)),
        ({"beats": [-200], "skew": 3600}, ("long", 5), ("long", 60)),
        ({"beats": [0, 1, 11], "changes": [2]}, ("long", 40), ("long", 70)),
        ({"beats": [-200], "changes": [3, 13]}, ("long", 50), ("long", 70)),
        ({"beats": [-9], "changes": EVERY_TURN}, ("", None), ("", None)),
        ({"beats": EVERY_TURN, "dies": 0}, ("", None), ("", None)),
    ],
    ids=["short", "slow clock", "missed turn", "long", "fast clock", "just started", "just changed", "busy", "dead"],
)
def test_pace(story, with_lease, without):
    assert (judged(**story), judged(**story, has_lease=False)) == (with_lease, without)


def test_a_long_frequency_that_an_undo_has_missed_is_kept_in_a_snapshot(connect):
    inventory("kubelet_status_update_frequency: 2s\n")
    connect(Api(control_plane("cp1"), Node("w1"), refused={"configz": 403}))
    done = run("drift", ".", "--save-snapshot", "snapshot", code=1)
    assert "Watching the heartbeats of 2 nodes" in done.stderr
    assert "over 7s (by heartbeats)" in done.stdout
    assert "nodes/proxy" not in done.stdout.partition("Roll out")[0]
    assert run("drift", ".", "--snapshot", "snapshot", code=1).stdout == done.stdout


def test_a_watch_that_settles_nothing_is_unknown(connect, monkeypatch):
    monkeypatch.setattr("migrator.drift.heartbeats.LONGEST_WATCH", 0)
    inventory()
    connect(Api(control_plane("cp1"), Node("w1"), refused={"configz": 403, "leases": 403}))
    entry = report("drift", ".")
    assert [row["host"] for row in entry["unknown"] if "heartbeats did not tell" in row["reason"]] == ["cp1", "w1"]


def test_a_frequency_that_heartbeats_cannot_tell_is_unknown_without_a_wait(connect):
    inventory(f"{KUBELET}: {{nodeStatusReportFrequency: 20s}}\n", hosts="[kube_node]\nw[001:100]\n")
    api = connect(Api(*(Node(f"w{number:03}") for number in range(1, 101)), refused={"configz": 403}))
    entry = report("drift", ".")
    assert (entry["drift"], len(entry["unknown"])) == ([], 100)
    assert api.requests.count("/api/v1/nodes") == 1
    assert sum("configz" in path for path in api.requests) == 32
