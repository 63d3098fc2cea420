"""What `set` and `unset` share."""

import sys
from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

import click

from migrator.cli.delivering import Delivery
from migrator.cli.migrate import migrate
from migrator.cli.options import bundled
from migrator.errors import UsageError
from migrator.pipeline.setting import setting_plans
from migrator.project.selection import Selection
from migrator.setting.request import Assignment, Request
from migrator.setting.scope import Scope


def _scope(arguments: dict[str, Any]) -> Scope:
    groups, hosts = arguments.pop("group"), arguments.pop("host")
    if len(groups) + len(hosts) > 1:  # click would keep the last in silence
        raise UsageError("give one --group or one --host; for several, run this once for each")
    return Scope(next(iter(groups), None), next(iter(hosts), None))


scope_options = bundled(
    "scope",
    _scope,
    click.option("--group", multiple=True, metavar="GROUP", help="For this group's hosts. [default: the cluster's]"),
    click.option("--host", multiple=True, metavar="HOST", help="For this host alone."),
)


def carry_out(assignments: Sequence[Assignment], scope: Scope, selection: Selection, delivery: Delivery) -> NoReturn:
    request = Request(assignments, scope)
    idle = "Nothing to edit: " + ("no host in scope has it." if request.is_removal else "every host in scope has it.")
    plans_of = partial(setting_plans, request=request)
    selection = selection._replace(spares_neighbours=True, assumes_dedicated_etcd=True)
    sys.exit(migrate(selection, delivery, plans_of, if_idle=idle))
