"""Commit messages and release notes, by the rules of Kubernetes' release tooling."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from migrator.catalog.rules import ACTION_REQUIRED, WARNING
from migrator.effective.rows import Row
from migrator.plan.findings import Finding
from migrator.plan.model import Kind, Plan, Step
from migrator.reports.folding import Entry, fold, fold_instructions, grouped, in_plan, words
from migrator.reports.inert import plain_text
from migrator.reports.locations import shown_place
from migrator.reports.text import change_lines, code, pin_line, printable, some, with_whole_code
from migrator.secrets import mask_lines

SUBJECT_WIDTH = 72
MARKER = "action required: "
NO_NOTE = "NONE"
_MOST_ITEMS, _MOST_PLACES = 30, 10
_ON_ROUTE = (Kind.UPGRADE, Kind.SAMPLE)


def release_note(steps: Sequence[Step]) -> str:
    """One line. Prow labels a note as urgent wherever the marker's words appear, so they appear only when it is."""
    told = [step for step in steps if step.changes or step.is_commit or (step.kind is Kind.UPGRADE and step.actions)]
    last_of_kind = {step.kind: step for step in told}
    sentences = [step.story.note for step in last_of_kind.values() if step.story.note]
    sentences += [_open_points(step) for step in steps if step.actions]
    marker = MARKER if any(step.needs_action for step in steps) else ""
    return marker + " ".join(sentences) if sentences else NO_NOTE


def _open_points(step: Step) -> str:
    names = {name for finding in step.actions for name in finding.variables[:1] if re.fullmatch(r"\w+", name)}
    subject = f" on {some(map(code, sorted(names)), 8)}" if names else ""
    return f"Before {step.story.deadline}, settle the open points{subject}."


def subject(plan: Plan, step: Step) -> str:
    """The inventory's name gives way, from the left, to what the step does."""
    name, room = re.sub(r"[^\w./, -]", "_", plan.name), SUBJECT_WIDTH - len(step.story.title) - len(" in ")
    if name == ".":
        return step.story.title
    while len(name) > room and "/" in name and len(plan.targets) == 1:
        name = name.partition("/")[2]
    if len(name) > room:
        name = f"{len(plan.targets)} inventories" if len(plan.targets) > 1 else name[: room - 3] + "..."
    return f"{step.story.title} in {name}"


def _wrapped(text: str, first: str = "", rest: str = "") -> str:
    wrapper = textwrap.TextWrapper(SUBJECT_WIDTH, first, rest, break_long_words=False, break_on_hyphens=False)
    # A line that starts with a slash would be a command to Prow or GitLab, so such a word stays with the one before.
    glued = re.sub(r" (?=[/#]|```)", "\0", with_whole_code(printable(text)))
    return wrapper.fill(glued).replace("\0", " ")


def commit_message(plan: Plan, step: Step) -> str:
    """For a step that is a commit. It also speaks for the releases around it that have none."""
    index = next(index for index, item in enumerate(plan.steps) if item is step)
    earlier, later = _spoken_for(plan, index)
    entries = _entries(plan, index, [*earlier, step, *later])
    paragraphs = [subject(plan, step), *map(_wrapped, (*step.story.reasons, *step.story.workings))]
    if len(plan.targets) > 1:
        names = ", ".join(code(item.name) for item in plan.targets)
        paragraphs.append(_wrapped(f"These inventories share files or a pin: {names}."))
    for others, which in ((earlier, "as it was before this commit"), (later, "as this commit leaves it")):
        if listed := ", ".join(str(item.release) for item in others if item.release):
            them = "each" if "," in listed else "it"
            how = f"with the inventory {which}"
            if any(item.actions for item in others):
                how = f"only once its points below are settled, starting from the inventory {which}"
            paragraphs.append(_wrapped(f"No edits are needed for {listed}. Upgrade to {them} {how}."))
    paragraphs.append(_changes(plan, step, entries))
    actions = [entry for entry in entries if entry.finding.level == ACTION_REQUIRED]
    paragraphs += [_findings(plan, heading, alike) for heading, alike in grouped(actions, _deadline).items()]
    paragraphs.append(_findings(plan, "Worth knowing:", [entry for entry in entries if entry.finding.level == WARNING]))
    if unchecked := plan.unchecked():
        paragraphs.append(_wrapped(f"Not checked: {some((code(plan.relative(path)) for path in unchecked), 10)}."))
    for instruction in fold_instructions([step.story.rollout]):
        paragraphs += [
            _wrapped(instruction.text),
            "\n".join(f"    {printable(line).replace('`', '')}" for line in instruction.commands),
        ]
    body = plain_text("\n\n".join(filter(None, paragraphs)))
    return f"{body}\n\n```release-note\n{release_note([*earlier, step])}\n```\n"


def _spoken_for(plan: Plan, index: int) -> tuple[list[Step], list[Step]]:
    """The route's steps without a commit since the last one and, if no other follows, those up to the end."""
    if plan.steps[index].kind not in _ON_ROUTE:
        return [], []
    earlier: list[Step] = []
    for step in plan.steps[:index]:
        earlier = [] if step.is_commit else [*earlier, step]
    later = [step for step in plan.steps[index + 1 :] if step.kind in _ON_ROUTE]
    return earlier, [] if any(step.is_commit for step in later) else later


def _entries(plan: Plan, index: int, steps: Sequence[Step]) -> list[Entry]:
    """General findings go into the first commit, and no warning into a second one."""
    before = [number for number, step in enumerate(plan.steps[:index]) if step.is_commit]
    general = [] if before else plan.general_findings
    said: list[Finding] = []
    if before:
        said = [*plan.general_findings, *(item for step in plan.steps[: before[-1] + 1] for item in step.findings)]
    warned = {(words(item), item.file) for item in said if item.level == WARNING}
    found: list[tuple[Step | None, Finding]] = [(None, item) for item in general]
    found += [(step, item) for step in steps for item in step.findings if (words(item), item.file) not in warned]
    serious = (pair for pair in found if pair[1].level in (ACTION_REQUIRED, WARNING))
    return fold(in_plan(plan, serious, plan.steps[index].after.tree))


def _deadline(entry: Entry) -> str:
    step = entry.occurrences[0].step
    if entry.releases:
        return f"To do by hand before {', '.join(entry.releases)}:"
    return "To do by hand before the rollout:" if step and step.story.rollout else "To do by hand:"


def _changes(plan: Plan, step: Step, entries: Sequence[Entry]) -> str:
    """A setting's values stand below the change that names it. A change that is a finding too is listed as that."""
    rows = [] if step.kind in _ON_ROUTE else list(dict.fromkeys(row for item in step.values for row in item.rows))
    as_findings = {entry.finding.message for entry in entries[:_MOST_ITEMS]}
    items = [_wrapped(pin_line(plan, pin), "- ", "  ") for pin in dict.fromkeys(step.pins)]
    for line in (line for line in change_lines(step.changes) if line not in as_findings):
        own = [row for row in rows if code(row.name.split()[-1]) in line]
        rows = [row for row in rows if row not in own]
        items += [_wrapped(line, "- ", "  "), *(f"      {_before_and_after(row)}" for row in own[:_MOST_PLACES])]
    items += [f"- {printable(row.name)}: {_before_and_after(row)}" for row in rows[:_MOST_ITEMS]]
    return "\n".join(items)


def _before_and_after(row: Row) -> str:
    return printable(" -> ".join(row.shown)).replace("`", "'")


def _findings(plan: Plan, heading: str, entries: Sequence[Entry]) -> str:
    lines = [line for entry in entries[:_MOST_ITEMS] for line in _finding(plan, entry)]
    if len(entries) > _MOST_ITEMS:
        lines.append(f"- And {len(entries) - _MOST_ITEMS:,} more, which a dry run lists.")
    return "\n".join([heading, *lines]) if lines else ""


def _finding(plan: Plan, entry: Entry) -> Iterator[str]:
    finding, advice = entry.finding, entry.advice
    places = dict.fromkeys(code(shown_place(plan, item.place)) for item in entry.occurrences if item.place)
    start = f"{some(places, _MOST_PLACES)}:" if places else ""
    parts = [start, finding.message, advice[0].text if len(advice) == 1 else "", finding.source]
    yield _wrapped(" ".join(filter(None, parts)), "- ", "  ")
    for text, by_hand in advice:
        if len(advice) > 1:
            yield _wrapped(text, "  - ", "    ")
        yield from (f"      {printable(line)}" for line in mask_lines(by_hand.splitlines()))
    yield from (f"      {command}" for command in entry.commands)
