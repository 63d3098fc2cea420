"""What there is to say about `set` or `unset`: the title, the release note and the rollout."""

import re
from functools import partial

from migrator.effective.estate import Estate
from migrator.plan.findings import all_quoted
from migrator.plan.model import Kind, Story
from migrator.rollout.applying import applying
from migrator.setting.cautions import was_encrypted
from migrator.setting.request import Request
from migrator.setting.rows import changed_values

LONGEST_TITLE = 52


def setting_story(before: Estate, after: Estate, request: Request) -> Story:
    told = partial(Story, Kind.SETTING, _title(request), deadline="rolling the change out", variables=request.variables)
    if after.tree is before.tree:
        return told("", values=list)
    names = all_quoted(item.name for item in request.assignments)
    application = applying(before, after, request.variables)
    replaces_secret = any(was_encrypted(before, item.name) for item in request.assignments)
    return told(
        f"The inventory {'no longer sets' if request.is_removal else 'changes'} {names}. {application.note}",
        values=partial(changed_values, before, after, request),
        rollout=application.steps,
        is_urgent=application.is_urgent,
        secret_files=sorted(after.tree.changed_since(before.tree)) if replaces_secret else (),
    )


def _title(request: Request) -> str:
    """The fullest that leaves room for the inventory's name in a commit's subject."""
    names = [str(item.name) for item in request.assignments]
    for listed in (names, request.variables):
        title = f"{request.verb} {' and '.join(listed)}"
        if len(listed) <= 2 and len(title) <= LONGEST_TITLE and re.fullmatch(r"[\w. -]+", title):
            return title
    return f"{request.verb} {'a value' if len(names) == 1 else f'{len(names)} values'}"
