"""`set` or `unset`, as one step of a plan. Its assignments are made together or not at all."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from migrator.catalog import kubernetes, other_names
from migrator.catalog.defaults import assembled_default_of
from migrator.catalog.rules import INFO, WARNING
from migrator.editing import yaml_render
from migrator.editing.operations import CannotEdit
from migrator.effective.comparison import pairs
from migrator.effective.estate import Estate
from migrator.plan.draft import Draft
from migrator.plan.findings import SIDE_EFFECT, Finding, all_quoted, quoted
from migrator.plan.model import Change, Step
from migrator.plan.proof import ProofError
from migrator.secrets import mask_value
from migrator.setting import cautions
from migrator.setting.assigning import Assigner
from migrator.setting.entries import with_entry
from migrator.setting.mistakes import reject_mistakes
from migrator.setting.notes import Made, placement_notes
from migrator.setting.references import reference_findings
from migrator.setting.request import Assignment, Request
from migrator.setting.story import setting_story
from migrator.setting.unsetting import unset
from migrator.values import MISSING, same

MOST_FILES = 4


def setting_step(estate: Estate, request: Request) -> Step:
    reject_mistakes(estate, request)
    draft = Draft(estate)
    made = []
    with draft.change(_about(request)) as outcome:
        for assignment in request.assignments:
            before = draft.estate
            if request.is_removal:
                edited = unset(draft, request.scope, assignment.name)
            else:
                edited = Assigner(draft, request, assignment).run()
            made.append(Made(assignment.name, before, draft.estate, edited))
    after = draft.estate
    if outcome.made:
        _prove_others_untouched(estate, after, request)
        draft.changes = [change for item in made for change in _described(outcome.made, request, item)]
        draft.findings = [*_side_effects(draft), *reference_findings(estate, after, request)]
        for item in made:
            draft.findings += placement_notes(item, request)
    if not outcome.refusal:
        draft.findings += cautions.cautions(estate, after, request)
    return draft.finish(setting_story(estate, after, request))


def _about(request: Request) -> Finding:
    names = all_quoted(item.name for item in request.assignments)
    about = Finding("value-set", INFO, f"{request.verb} {names} for {request.scope}.", variables=(*request.variables,))
    if request.is_removal:
        return replace(about, rule="value-unset")
    action = "Write this into the definition that wins on these hosts:"
    lines = [line for item in request.assignments for line in _lines(item)]
    return replace(about, action=action, by_hand="\n".join(lines)) if lines else about


def _lines(assignment: Assignment) -> list[str]:
    variable, keys = assignment.name
    try:
        return yaml_render.block({variable: mask_value(variable, with_entry(MISSING, keys, assignment.value))})
    except CannotEdit:
        return []


def _prove_others_untouched(before: Estate, after: Estate, request: Request) -> None:
    """The draft proves that each edit does what it says. This holds all of them to the request."""
    for pair in pairs(before, after, request.variables):
        cohort = pair.new
        outsiders = [host for _, host in pair.hosts if not request.scope.covers(cohort.site, cohort.groups, host)]
        for variable in request.variables if outsiders else ():
            if not same(pair.old.value(variable), cohort.value(variable)):
                raise ProofError(f"{variable} would change on {outsiders[0]}")


def _described(whole: Change, request: Request, made: Made) -> Iterator[Change]:
    """One assignment's share of the change."""
    variable = made.name.variable
    files = [edit.path for edit in made.after.tree.edits_since(made.before.tree)]
    if not files:
        return
    target = made.after.sites[0].target
    listed = all_quoted(map(target.relative, files[:MOST_FILES]))
    more = f" and {len(files) - MOST_FILES:,} more" if len(files) > MOST_FILES else ""
    yield whole._replace(
        message=f"{request.verb} {quoted(made.name)} for {request.scope}, in {listed}{more}.",
        variables=(variable,),
        files=tuple(files),
        hosts=tuple(host for pair in made.changed for host in pair.hosts),
    )


def _side_effects(draft: Draft) -> Iterator[Finding]:
    """Only a warning where a variable is plainly meant to follow, and nothing for the entries of the tuning."""
    carriers = {(setting.variable, setting.mapping) for setting in kubernetes.settings()}
    for finding in draft.findings:
        follower, *causes = finding.variables
        if finding.rule != SIDE_EFFECT or not causes:
            yield finding
        elif not carriers.issuperset((cause, follower) for cause in causes):
            yield replace(finding, level=WARNING) if _is_meant_to_follow(draft.estate, follower, causes) else finding


def _is_meant_to_follow(estate: Estate, follower: str, causes: Sequence[str]) -> bool:
    """It is written as Kubespray's own default is, or follows variables that Kubespray has no other use for."""
    site = estate.sites[0]
    default = assembled_default_of(follower, site.release, site.patch)
    if all(same(item.value, default) for item in estate.definitions(follower)):
        return True
    return not any(other_names.is_read(name, site.release) for name in causes)
