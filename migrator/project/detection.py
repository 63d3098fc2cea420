"""From all that names a release to the one that a cluster runs."""

from collections.abc import Callable, Sequence
from functools import cached_property

from msgspec import Struct, structs

from migrator.catalog.release import Release
from migrator.catalog.rules import INFO, WARNING
from migrator.effective.target import Pin, Remark
from migrator.errors import UsageError
from migrator.project.evidence import Evidence, claim_of


class Claims(Struct, dict=True):
    """For one inventory at one time. What is slow to find is only asked for when it is needed."""

    evidence: Evidence
    recorded: Pin | None
    find_hints: Callable[[], Evidence]
    objection: Callable[[Release], str | None]
    """Why the inventory cannot be on that release."""

    @cached_property
    def hints(self) -> Evidence:
        return self.find_hints()

    @property
    def is_firm(self) -> bool:
        """Whether something names the release that a playbook run cannot do without."""
        return bool(self.evidence.pins or self.evidence.unknown)

    @property
    def names_a_release(self) -> bool:
        return self.is_firm or bool(self.recorded or self.evidence.branches or self.hints.pins or self.hints.unknown)


class Detected(Struct, frozen=True):
    pin: Pin | None
    other_pins: tuple[Pin, ...] = ()
    remarks: tuple[Remark, ...] = ()
    doubts: tuple[str, ...] = ()


def detect(claims: Claims, option: str, is_start: bool) -> Detected:
    """Firm pins must agree with each other and with the recorded release. Failing all those, weaker ones count."""
    evidence = claims.evidence
    if evidence.unknown:
        raise UsageError(f"{evidence.unknown[0]}: say which release to go by with {option}")
    if firm := [*filter(None, [claims.recorded]), *evidence.pins]:
        if not (pin := agreed(firm, is_start)):
            listed = "; ".join(map(claim_of, firm))
            raise UsageError(f"which Kubespray release does the cluster run? {listed}. Say which with {option}")
        return structs.replace(going_by(pin, claims), remarks=(*evidence.remarks, *_between(firm, pin)))
    weak = [*evidence.branches, *claims.hints.pins]
    pin = agreed(weak, is_start)
    objection = claims.objection(pin.release) if pin and pin.origin in _origins(evidence.branches) else None
    if not pin or objection or claims.hints.unknown:
        doubts = (*map(claim_of, weak), *filter(None, [objection]), *claims.hints.unknown, *evidence.unreadable)
        return Detected(None, (), (*evidence.remarks, *_doubtful(doubts, weak, option)), doubts)
    remarks = [*evidence.remarks, *_between(weak, pin)]
    if evidence.branches or evidence.unreadable:
        message = f"The submodule's commit cannot be read, so {pin.release} was taken from {pin.origin}."
        message += " That is easily left behind when the commit moves."
        action = f"To be sure, check the submodule out, or give {option}."
        remarks.append(Remark("release-doubtful", INFO, message, action, pin.file, pin.line))
    return Detected(pin, _as_release(weak, pin.release), tuple(remarks))


def going_by(pin: Pin, claims: Claims) -> Detected:
    """For a release that is settled. Another pin may know its patch number."""
    evidence = claims.evidence
    others = _as_release([*evidence.pins, *evidence.branches], pin.release)
    if pin.patch is None:
        weak = claims.hints.pins if pin == claims.recorded and not others else []
        alike = (other for other in (claims.recorded, *others, *weak) if other and other.release == pin.release)
        pin = pin._replace(patch=next((other.patch for other in alike if other.patch is not None), None))
    return Detected(pin, others, tuple(evidence.remarks))


def agreed(pins: Sequence[Pin], is_start: bool) -> Pin | None:
    """A commit between two releases agrees with either. Left to itself, it is the earlier for an upgrade's start."""
    exact = [pin.release for pin in pins if not pin.is_between]
    rounded = [(pin.rounded_down() if is_start else pin).release for pin in pins]
    if not pins:
        return None
    release = (exact or rounded)[0]
    settled = _as_release(pins, release)
    if any(pin.release != release for pin in settled):
        return None
    return next((pin for pin in settled if pin.patch is not None), settled[0])


def _as_release(pins: Sequence[Pin], release: Release) -> tuple[Pin, ...]:
    return tuple(pin.rounded_down() if pin.rounded_down().release == release else pin for pin in pins)


def _origins(pins: Sequence[Pin]) -> set[str]:
    return {pin.origin for pin in pins}


def _between(pins: Sequence[Pin], chosen: Pin) -> list[Remark]:
    remarks = []
    for pin in (pin for pin in pins if pin.is_between):
        later = pin.release
        message = f"Kubespray is between {later.previous} and {later} by {pin.origin}, though its files say {later}."
        if chosen.release < later:
            message += f" It counts as {chosen.release}, so that no rule of {later} is passed over."
        else:
            message += f" It counts as {later}, but may lack changes that an inventory for {later} relies on."
        remarks.append(Remark("between-releases", WARNING, message, "Pin a release's tag.", pin.file, pin.line))
    return remarks


def _doubtful(doubts: Sequence[str], pins: Sequence[Pin], option: str) -> list[Remark]:
    message = f"The release is not settled: {'; '.join(doubts)}."
    place = (pins[0].file, pins[0].line) if pins else (None, None)
    return [Remark("release-doubtful", INFO, message, f"Correct that, or give {option}.", *place)] if doubts else []
