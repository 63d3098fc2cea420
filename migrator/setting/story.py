"""What there is to say about `set` or `unset`: the title, the release note and the rollout."""

import re
from functools import partial

from migrator.effective.estate import Estate
from migrator.plan.findings import all_quoted
from migrator.plan.model import Kind, Story
from migrator.setting.request import Request
from migrator.setting.rows import changed_values

LONGEST_TITLE = 52


def setting_story(before: Estate, after: Estate, request: Request) -> Story:
    told = partial(Story, Kind.SETTING, _title(request), deadline="rolling the change out", variables=request.variables)
    if after.tree is before.tree:
        return told("", values=list)
    names = all_quoted(item.name for item in request.assignments)
    note = f"The inventory {'no longer sets' if request.is_removal else 'changes'} {names}."
    return told(note, values=partial(changed_values, before, after, request))


def _title(request: Request) -> str:
    """The fullest that leaves room for the inventory's name in a commit's subject."""
    names = [str(item.name) for item in request.assignments]
    for listed in (names, request.variables):
        title = f"{request.verb} {' and '.join(listed)}"
        if len(listed) <= 2 and len(title) <= LONGEST_TITLE and re.fullmatch(r"[\w. -]+", title):
            return title
    return f"{request.verb} {'a value' if len(names) == 1 else f'{len(names)} values'}"
