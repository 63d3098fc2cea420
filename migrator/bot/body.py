"""The title and body of a pull request, cut to the forge's size where it must be."""

import re
import shlex
from collections.abc import Sequence

from msgspec.structs import asdict

from migrator.bot.advice import for_reviewers
from migrator.bot.branches import SET
from migrator.bot.forges.base import Text
from migrator.bot.introduction import introduction
from migrator.bot.proposal import Proposal
from migrator.catalog import rollout
from migrator.catalog.rules import INFO, WARNING
from migrator.errors import MigratorError
from migrator.reports import markdown
from migrator.reports.inert import disarmed, plain_text
from migrator.reports.message import release_note, subject
from migrator.reports.text import code, count
from migrator.secrets import mask_value
from migrator.setting.entries import with_entry
from migrator.setting.request import Assignment
from migrator.values import MISSING, same

_MARKER_ROOM = 1500
_CUT = "**Cut to fit the forge's size limit: {} left out here.** The command at the end prints everything."
_ITEM = re.compile(r"(?=\n- |\n\| (?!Hosts \||Release \|))")


def describe(proposal: Proposal, limit: int) -> Text:
    plan = for_reviewers(proposal.plan)
    step = plan.steps[-1]
    note = f"```release-note\n{release_note(plan.steps)}\n```"
    opening, closing = disarmed(introduction(proposal)), disarmed(_closing(proposal))
    sections = [
        markdown.checklist_section(plan),
        *(markdown.step_section(plan, item) for item in plan.steps if item.inventory_edits or item.pins),
        markdown.findings_section(plan, WARNING),
        markdown.rollout_section([step]),
        _route(proposal),
        _links(proposal),
        markdown.findings_section(plan, INFO),
        _unchecked(proposal),
    ]
    room = limit - _MARKER_ROOM - size(note + opening + closing)
    if room < len(sections) * 2 * len(_CUT):
        raise MigratorError(f"the release note does not fit into the {limit:,} characters of a pull request")
    fitted = fit([list(map(disarmed, section)) for section in sections if section], room)
    return Text(plain_text(subject(plan, step)), "\n\n".join([note, opening, *fitted, closing]))


def size(text: str) -> int:
    """In bytes, which no forge's way of counting exceeds."""
    return len(text.encode())


def fit(sections: Sequence[Sequence[str]], room: int) -> list[str]:
    """Short sections stay whole, and long ones share what is left. Each is a heading followed by its blocks."""
    texts = ["\n\n".join(section) for section in sections]
    for done, index in enumerate(sorted(range(len(texts)), key=lambda index: size(texts[index]))):
        share = room // (len(texts) - done) - len("\n\n")
        if size(texts[index]) > share:
            texts[index] = _cut(sections[index], share)
        room -= size(texts[index]) + len("\n\n")
    return texts


def _cut(section: Sequence[str], room: int) -> str:
    """Only between list items, table rows and blocks, so that no fence stays open."""
    heading, *blocks = section
    pieces = [
        piece
        for block in blocks
        for piece in ([f"\n\n{block}"] if block.startswith("```") else _ITEM.split(f"\n\n{block}"))
    ]
    entries = [piece for piece in pieces if piece.strip()]
    room -= size(f"{heading}\n\n{_CUT.format(count(len(entries), 'entry', 'entries'))}")
    kept = []
    for piece in pieces:
        if (room := room - size(piece)) < 0:
            break
        kept.append(piece)
    left_out = len(entries) - sum(1 for piece in kept if piece.strip())
    return f"{heading}{''.join(kept).rstrip()}\n\n{_CUT.format(count(left_out, 'entry', 'entries'))}"


def _route(proposal: Proposal) -> list[str]:
    section = markdown.route_section(proposal.plan, [*proposal.plan.steps, *proposal.plan.later])
    if later := proposal.plan.later:
        which = "" if proposal.policy.bump else " that needs edits, or that `check` would reject the inventory for"
        section.append(
            f"This pull request ends at {proposal.plan.destination}. Once it is merged, the bot proposes the next"
            f" release on the way to {later[-1].release}{which}."
        )
    return section


def _links(proposal: Proposal) -> list[str]:
    """Changes and findings carry their own."""
    items = [f"- [Kubespray {step.release}]({step.release.source})" for step in proposal.plan.steps if step.release]
    guide = f"- [Upgrading a cluster with Kubespray]({rollout.UPGRADE_SOURCE})"
    return markdown.section("Upstream", ["\n".join([*items, guide])] if items else [])


def _unchecked(proposal: Proposal) -> list[str]:
    always = (
        "The edits were proved on the files in this repository that could be read: by those, no other value changes on"
        " any host. The running cluster, and variables passed to Ansible from elsewhere, were not looked at."
    )
    files = markdown.unchecked_section(proposal.plan)[1:]
    vault = "The bot has no vault password. To check such files too, add `--vault-password-file` to the command below."
    has_vault = any("ansible-vault" in reason for reason in proposal.plan.unchecked().values())
    return markdown.section("Not checked", [always, *files, vault * has_vault])


def _closing(proposal: Proposal) -> str:
    plan = proposal.plan
    names = proposal.inventories if len(proposal.inventories) <= 10 else ["."]
    paths = " ".join(shlex.quote(f"./{name}" if name.startswith("-") else name) for name in names)
    target = plan.targets[0]
    if plan.destination and target.pin:
        named = target.destination
        goal = named.version if named and named.release == plan.destination else plan.destination
        command = f"upgrade {paths} --from {target.pin.release} --to {goal}"
        if target.bump:
            command += " --bump --keep-kubernetes" if target.bump.keeps_kubernetes else " --bump"
    elif proposal.kind == SET:
        command = shlex.join(["set", *map(_without_secret, proposal.policy.assignments)]) + f" {paths}"
    else:
        command = " ".join(["tune", paths, *_tuning_options(proposal)])
    return (
        "---\n\nkubespray-migrator keeps this pull request up to date. Add a commit of your own and it leaves the"
        " branch alone; close the pull request and it is not proposed again. An update rewrites this text, but keeps"
        " your ticks and what you add after its hidden last line. For the full report, run"
        f" {code(f'kubespray-migrator {command} --format markdown')} on the base branch."
    )


def _without_secret(assignment: Assignment) -> str:
    name, value = assignment.name, with_entry(MISSING, assignment.name.keys, assignment.value)
    is_shown = same(mask_value(name.variable, value), value) and assignment.written.isprintable()
    return f"{name}={assignment.written if is_shown else 'VALUE'}"


def _tuning_options(proposal: Proposal) -> list[str]:
    """Those that all inventories of the plan have in common; the rest come from the configuration file."""
    each = []
    for target in proposal.plan.targets:
        tuning = target.tuning.overridden_by(proposal.policy.tuning).narrowed()
        values = {name: value for name, value in asdict(tuning).items() if name != "concurrent"}
        options = [f"--{name.replace('_', '-')} {value}" for name, value in values.items() if value is not None]
        each.append(options + [f"--concurrent {name}={n}" for name, n in sorted(tuning.concurrent.items())])
    return [option for option in each[0] if all(option in options for options in each)]
