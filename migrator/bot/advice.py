"""Findings that advise an option of the local commands, reworded for someone who reads a pull request."""

from dataclasses import replace

from migrator.plan.model import Plan
from migrator.project.config import FILE_NAME

_ACTIONS = {
    "hidden-file": (
        "The bot checks out no submodule, and has only this repository: look in a whole checkout before you merge. If"
        f" the file sets none of these, acknowledge `hidden-file` in `{FILE_NAME}`. Otherwise close this, and make the"
        " edits there with the local command."
    ),
    "locked-file": (
        "The bot has no vault password: look with `ansible-vault view` before you merge. If the file sets none of"
        f" these, acknowledge `locked-file` in `{FILE_NAME}`. Otherwise close this, and make the edits with the local"
        " command and `--vault-password-file`."
    ),
    "release-doubtful": f"To be sure, give the inventory a `release` in `{FILE_NAME}`.",
    "release-unknown": f"Give the inventory a `release` in `{FILE_NAME}`.",
}


def for_reviewers(plan: Plan) -> Plan:
    """A view for the pull request's text. The commit stays the one that the local command makes."""
    return plan.with_each_finding(lambda finding: replace(finding, action=_ACTIONS.get(finding.rule, finding.action)))
