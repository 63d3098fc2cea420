"""What a person should know about the controller manager's workers and rate limit."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from msgspec import Struct

from migrator.catalog import kubernetes
from migrator.catalog.kubernetes import CONTROLLER_SOURCE, Setting
from migrator.catalog.playbook import CONTROL_PLANE, is_in
from migrator.catalog.rules import INFO, WARNING
from migrator.catalog.tuning import Tuning
from migrator.effective.cohort import Cohort
from migrator.effective.comparison import Pair, pairs
from migrator.effective.components import Received, State, disclosed, effective_entry, is_meant_for, names_for, received
from migrator.effective.disclosure import is_protected
from migrator.effective.estate import Estate
from migrator.inventory.expansion import is_known
from migrator.plan.findings import Finding
from migrator.secrets import MASK
from migrator.tuning.requests import Force, Requests, requests_for, sized_for_cronjobs
from migrator.values import MISSING

STEEPEST_RISE = 5


class Amount(Struct, frozen=True):
    """What the controller manager gets for a setting."""

    number: float | None
    """None where it cannot be read."""
    is_secret: bool = False

    @property
    def shown(self) -> str | None:
        return None if self.number is None or self.is_secret else f"{self.number:.10g}"


class Excess(Struct, frozen=True):
    """A value that stays above what was asked for."""

    setting: Setting
    pair: Pair
    asked: int


def controller_advice(
    before: Estate, after: Estate, requests: Sequence[Requests], options: Tuning
) -> Iterator[Finding]:
    yield from _workers_alone(after, requests)
    yield from _steep_rises(before, after)
    yield from _not_lowered(before, after, requests, options)


def _workers_alone(estate: Estate, requests: Sequence[Requests]) -> Iterator[Finding]:
    qps = kubernetes.rate_limit()[0]
    workers = [
        setting for setting in kubernetes.concurrency().values() if any(setting in item.by_setting for item in requests)
    ]
    for cohort in estate.cohorts(name for setting in (qps, *workers) for name in names_for(setting)):
        if not is_in(cohort.groups, CONTROL_PLANE):
            continue
        values = {item: received(item, cohort).value for item in (qps, *workers)}
        raised = [item for item, value in values.items() if (_number(item, value) or 0) > item.default]
        if raised and qps not in raised and is_known(values[qps]):
            message = (
                "More workers alone barely help: each controller may still make only 20 API requests a second. With"
                " 1,000 CronJobs due each minute, going from 5 to 50 workers raised the Jobs started from 507 to 600."
            )
            action = "Raise the rate limit too, with --api-qps and --api-burst, or let --cronjobs N size them together."
            finding = Finding(
                "workers-without-rate-limit",
                WARNING,
                message,
                action,
                tuple(item.variable for item in raised),
                source=qps.source,
            )
            yield finding.at(cohort.winner(raised[0].variable) or cohort.winner(qps.mapping)).on([cohort])


def _steep_rises(before: Estate, after: Estate) -> Iterator[Finding]:
    qps = kubernetes.rate_limit()[0]
    for pair in _control_planes(before, after, [qps]):
        old, new = _amount(qps, pair.old), _amount(qps, pair.new)
        first_stage = STEEPEST_RISE * (old.number or qps.default)
        if new.number is None or new.number <= first_stage:
            continue
        stages = "Raise it in stages of at most fivefold"
        if old.number is None:
            rise = f"from a value that cannot be read to more than five times Kubernetes' default of {qps.default}"
        elif old.shown and new.shown:
            rise = f"more than fivefold, from {old.shown} to {new.shown} requests a second"
            stages += f", adding `--api-qps {math.floor(first_stage)}` for the first"
        else:
            rise = "more than fivefold"
        message = (
            f"`{qps.variable}` raises the controller manager's rate limit {rise}. Every controller gets that limit for"
            " itself, so together they can overload the API server and etcd, above all when they catch up after a"
            " restart."
        )
        action = f"{stages}. After each, watch the API server's latency, memory and 429 answers, and etcd's latency."
        finding = Finding("rate-limit-jump", WARNING, message, action, (qps.variable,), source=qps.source)
        yield _placed(finding, qps, pair)


def _not_lowered(before: Estate, after: Estate, requests: Sequence[Requests], options: Tuning) -> Iterator[Finding]:
    for number, site in enumerate(after.members):
        configured, nodes = site.target.tuning, requests[number].nodes
        # What is given together with the number of CronJobs is meant, however high it is.
        tuning = options if options.cronjobs else configured.overridden_by(options)
        if not tuning.cronjobs:
            continue
        asked = requests_for(tuning, nodes).by_setting
        settings = [
            setting
            for setting in sized_for_cronjobs(tuning.cronjobs)
            if setting in requests[number].by_setting and asked[setting].force is Force.AT_LEAST
        ]
        planes = [pair for pair in _control_planes(before, after, settings) if pair.new.number == number]
        excesses = [
            Excess(setting, pair, asked[setting].value)
            for setting in settings
            for pair in planes
            if _stays_above(asked[setting].value, setting, pair)
        ]
        if excesses:
            yield from _excess_findings(tuning.cronjobs, excesses, requests_for(configured, nodes))


def _stays_above(asked: int, setting: Setting, pair: Pair) -> bool:
    kept = _amount(setting, pair.new).number or 0
    was_there = kept in (_amount(setting, pair.old).number, _number(setting, pair.old.expanded(setting.variable)))
    return was_there and kept > asked


def _excess_findings(cronjobs: int, excesses: Sequence[Excess], configured: Requests) -> Iterator[Finding]:
    """The same words at each place, which the reports fold into one entry."""
    values = ", ".join(dict.fromkeys(map(_described, excesses)))
    message = (
        f"Sizing for {cronjobs:,} CronJobs lowers nothing, since a higher value may be there for another reason."
        f" So {values}."
    )
    action = _how_to_lower(excesses, configured)
    for excess in excesses:
        setting, pair = excess.setting, excess.pair
        finding = Finding("higher-value-kept", INFO, message, action, (setting.variable,), source=CONTROLLER_SOURCE)
        yield _placed(finding, setting, pair)


def _described(excess: Excess) -> str:
    shown = _amount(excess.setting, excess.pair.new).shown
    return f"`{excess.setting.key}` stays {f'at {shown} instead of' if shown else 'above'} {excess.asked}"


def _how_to_lower(excesses: Sequence[Excess], configured: Requests) -> str:
    asked = {item.setting: item.asked for item in excesses}
    by_hand = {item.setting for item in excesses if not _follows_options(item.setting, item.pair.new)}
    ways = []
    if pasted := " ".join(_option(setting, value) for setting, value in asked.items() if setting not in by_hand):
        ways.append(f"To go lower, tune this inventory with `{pasted}`.")
    if edits := ", ".join(f"`{setting.key}` to {value}" for setting, value in asked.items() if setting in by_hand):
        ways.append(f"No option changes an entry of your own or an encrypted file: set {edits} there.")
    standing = configured.by_setting
    if any(setting in standing and standing[setting].value > value for setting, value in asked.items()):
        ways.append("The configuration's `tuning` asks for more too. Lower that, or the next run goes back to it.")
    return " ".join(ways)


def _follows_options(setting: Setting, cohort: Cohort) -> bool:
    return effective_entry(setting, cohort).state is not State.LITERAL and not is_protected(cohort, setting.variable)


def _option(setting: Setting, value: int) -> str:
    qps, burst = kubernetes.rate_limit()
    workers = {item: f"--concurrent {name}=" for name, item in kubernetes.concurrency().items()}
    return {**workers, qps: "--api-qps ", burst: "--api-burst "}[setting] + str(value)


def _control_planes(before: Estate, after: Estate, settings: Sequence[Setting]) -> list[Pair]:
    names = [name for setting in settings for name in names_for(setting)]
    return [pair for pair in pairs(before, after, names) if any(is_meant_for(item, pair.new) for item in settings)]


def _amount(setting: Setting, cohort: Cohort) -> Amount:
    found = received(setting, cohort)
    if found.value is MISSING:
        return Amount(setting.default)
    if not is_known(found.value) and setting.wiring_filter in str(cohort.value(setting.mapping)):
        # Our entry goes on top of whatever the play puts into the mapping.
        found = Received(cohort.expanded(setting.variable), setting.variable)
    return Amount(_number(setting, found.value), disclosed(found, cohort) == MASK)


def _number(setting: Setting, value: Any) -> float | None:
    return setting.number(value) if is_known(value) else None


def _placed(finding: Finding, setting: Setting, pair: Pair) -> Finding:
    """At the line that holds the value."""
    entry, variable = effective_entry(setting, pair.new), pair.new.winner(setting.variable)
    if entry.state is State.LITERAL or not variable:
        finding = finding.at(pair.new.winner(entry.mapping), entry.key)
    else:
        finding = finding.at(variable)
    return replace(finding, hosts=tuple(pair.hosts))
