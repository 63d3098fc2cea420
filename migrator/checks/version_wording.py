"""What to say about a version that a table lacks. The bot keeps ticks by these words."""

import re
from typing import Any

from migrator.catalog.conditions import VERSION_MATTERS
from migrator.catalog.downloads import KUBERNETES, MINIMUM
from migrator.catalog.release import Version, format_version, numbers_of, parse_version
from migrator.effective.cohort import Cohort
from migrator.effective.disclosure import is_secret
from migrator.effective.version_choice import default_kubernetes, nearest
from migrator.effective.version_gaps import USUAL_ARCHITECTURE, Gap, Kind, Walk
from migrator.plan.findings import all_quoted, quoted
from migrator.plan.remedies import Remedy, remedy_of


def stated(cohort: Cohort, walk: Walk, name: str) -> str:
    version = parse_version(walk.given.get(name))
    return f"`{name}` is {format_version(version) if version and not is_secret(cohort, name) else 'pinned'}"


def message(gaps: list[Gap], cohort: Cohort, walk: Walk, kubespray: str) -> str:
    """`kubespray` is what lacks the entry: a release, a tag or a checkout."""
    gap = gaps[0]
    if gap.kind is Kind.NUMBER:
        return "`kube_version` is read as a number, in which 1.30 is 1.3."
    if gap.kind is Kind.TOO_OLD:
        needs = "a later Kubernetes"
        if MINIMUM not in walk.given or not is_secret(cohort, MINIMUM):
            needs = f"Kubernetes {format_version(gap.wanted)} or later"
        return f"{stated(cohort, walk, KUBERNETES)}, but {kubespray} needs {needs}."
    if gap.kind is Kind.MISSPELT:
        text = f"{stated(cohort, walk, gap.subject)}, but `{gap.table}` lists it {_form(gap)}."
    elif gap.is_pinned:
        text = f"{stated(cohort, walk, gap.subject)}, for which {_lack(gaps, cohort, walk, kubespray)}."
    elif gap.subject == gap.table:
        text = f"`{gap.table}` replaces Kubespray's own table, and has no entry for the `{gap.key}` of these hosts."
    else:
        keys = all_quoted(dict.fromkeys(item.key for item in gaps))
        lack = _lack(gaps, cohort, walk, kubespray)
        text = f"With this `{gap.subject}`, {lack} for the {keys} that these hosts get."
    if gap.is_sure and not walk.tag.is_of_packages(gap.table) and walk.holds(VERSION_MATTERS.get(gap.key, "")) is False:
        text += " Kubespray looks it up even when the component is not used."
    return text


def _form(gap: Gap) -> str:
    if not isinstance(gap.wanted, str):
        return "as a number, without quotes"
    if gap.wanted.startswith("v"):
        return "with a leading `v`"
    return "without a leading `v`" if isinstance(gap.version, str) else "as text, in quotes"


def _lack(gaps: list[Gap], cohort: Cohort, walk: Walk, kubespray: str) -> str:
    tables = all_quoted(gap.table for gap in gaps if gap.kind is gaps[0].kind)
    if gaps[0].kind is Kind.NOT_IN_OWN_TABLE:
        return f"there is no entry in the inventory's own {tables}"
    if gaps[0].kind is Kind.NO_PACKAGE:
        return f"{kubespray} knows no package on any distribution"
    if gaps[0].kind is Kind.NO_CHOICE:
        return f"{kubespray} has no entry in {tables}"
    if walk.architecture == USUAL_ARCHITECTURE or is_secret(cohort, walk.architecture_variable):
        return f"{kubespray} has no checksum"
    return f"{kubespray} has no checksum on {quoted(walk.architecture)}"


def action(gaps: list[Gap], cohort: Cohort, walk: Walk) -> str:
    gap = gaps[0]
    if gap.kind is Kind.MISSPELT:
        return "Write it that way."
    if gap.kind is Kind.NOT_IN_OWN_TABLE:
        return f"Add the entry to `{gap.table}`, or remove that table to use Kubespray's."
    if not gap.is_pinned:
        keys = all_quoted(dict.fromkeys(item.key for item in gaps))
        return f"Set {keys} to a version that Kubespray lists.{_remedies(gaps)}"
    choose = choice(cohort, walk, gap.subject)
    if gap.kind is Kind.TOO_OLD:
        return f"{choose} Kubernetes itself moves one minor version at a time."
    return choose if gap.kind is Kind.NUMBER else choose + _remedies(gaps)


def _remedies(gaps: list[Gap]) -> str:
    if not all(gap.remedy for gap in gaps):
        return ""
    checksums = [gap.remedy for gap in gaps if gap.table.endswith("_checksums")]
    others = [gap.remedy for gap in gaps if gap.remedy not in checksums]
    ways = []
    if checksums:
        ways.append(f"give its {'checksum' if len(checksums) == 1 else 'checksums'} in {all_quoted(checksums)}")
    if others:
        ways.append(f"set {all_quoted(others)}")
    return f" Or {' and '.join(ways)}."


def choice(cohort: Cohort, walk: Walk, name: str) -> str:
    """One sentence that starts "For 2.x, set it to". Ticks do not depend on the rest of it."""
    # The nearest version would give a secret one away.
    current = () if is_secret(cohort, name) else _meant(name, walk.given.get(name))
    version = nearest(walk, name, current)
    if version is None:
        return "Remove it to take the default."
    start, wanted = f"For {walk.tag.release}, set it to", numbers_of(version)
    if not current:
        return f"{start} a version that it lists, of which the newest is {_as_yaml(version)}."
    if wanted < current:
        return f"{start} {_as_yaml(version)}, the newest that it installs, unless the cluster is past that."
    if name == KUBERNETES and wanted[:2] > _next_minor(current):
        before = format_version((wanted[0], wanted[1] - 1))
        return f"{start} {version} once earlier releases have taken the cluster to {before}."
    if name == KUBERNETES and default_kubernetes(walk.tag)[:2] > _next_minor(current):
        return f"{start} {version}."
    return f"{start} {_as_yaml(version)}, or remove the pin to take the default."


def remedy(gaps: list[Gap], cohort: Cohort, walk: Walk) -> Remedy | None:
    """The version that the action names, unless going there is a downgrade, a leap or a guess."""
    gap, name = gaps[0], gaps[0].subject
    has_own_checksum = any(key.endswith("_checksum") and key in walk.given for key in walk.tag.lookups_following(name))
    if not gap.is_pinned or gap.kind is Kind.NOT_IN_OWN_TABLE or is_secret(cohort, name):
        return None
    if gap.kind is Kind.MISSPELT:
        # Another table may spell only its minor.
        spelt = [item.wanted for item in gaps if item.kind is Kind.MISSPELT and item.key == name]
        return remedy_of({name: spelt[0]}) if spelt else None
    current = _meant(name, walk.given.get(name))
    version = nearest(walk, name, current)
    if not current or version is None or has_own_checksum or numbers_of(version) < current:
        return None
    is_leap = name == KUBERNETES and numbers_of(version)[:2] > _next_minor(current)
    return None if is_leap else remedy_of({name: version})


def reminder(walk: Walk, name: str) -> str:
    """For a version that we cannot see."""
    newest = nearest(walk, name, ())
    listed = f"Make sure that {walk.tag.release} lists it."
    return listed if newest is None else f"{listed} Its newest is {_as_yaml(newest)}."


def _meant(name: str, value: Any) -> Version:
    """YAML reads Kubernetes 1.30 as the number 1.3."""
    numbers = numbers_of(value)
    is_cut_short = name == KUBERNETES and isinstance(value, float) and len(numbers) == 2 and numbers[1] < 10
    return (numbers[0], numbers[1] * 10) if is_cut_short else numbers


def _next_minor(version: Version) -> Version:
    major, minor, *_ = (*version, 0)
    return major, minor + 1


def _as_yaml(version: Any) -> str:
    """In quotes where the table has a text that YAML would read as a number."""
    return f'"{version}"' if isinstance(version, str) and re.fullmatch(r"\d+(\.\d+)?", version) else str(version)
