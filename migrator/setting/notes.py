"""Why a value stands where it does, where that is more than one plain edit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from migrator.catalog.rules import INFO, WARNING
from migrator.effective.comparison import Pair, pairs
from migrator.effective.disclosure import in_effect
from migrator.effective.estate import Estate
from migrator.inventory.layer import Definition, LayerKey
from migrator.plan.findings import Finding, quoted
from migrator.setting.request import Request
from migrator.syntax.names import Name
from migrator.values import same

PRECEDENCE_SOURCE = "https://docs.ansible.com/ansible/latest/inventory_guide/intro_inventory.html#how-we-merge"


def placement_notes(
    before: Estate, after: Estate, request: Request, name: Name, edited: Sequence[Definition]
) -> Iterator[Finding]:
    variable = name.variable
    changed = [
        pair
        for pair in pairs(before, after, [variable])
        if not same(pair.old.value(variable), pair.new.value(variable))
    ]
    keys = {item.layer.key for item in edited}
    overridden = [] if request.is_removal else [pair for pair in changed if not _was_edited(pair, variable, keys)]
    if len(edited) > 1 or (edited and overridden):
        audiences = before.audiences(variable)
        verb = "so it is edited too" if not request.is_removal else "so it goes too"
        for item in edited:
            hosts = audiences.get(item.layer.key, [])
            state = "decides its value on these hosts" if hosts else "would show through"
            finding = Finding("definition-edited", INFO, f"This definition of {quoted(name)} {state}, {verb}.")
            yield replace(finding, variables=(variable,), hosts=tuple(hosts)).at(item, *name.keys)
    for pair in overridden:
        yield from _override_notes(pair, request, name)


def _was_edited(pair: Pair, variable: str, keys: set[LayerKey]) -> bool:
    return any(item.layer.key in keys for item in in_effect(pair.old, variable))


def _override_notes(pair: Pair, request: Request, name: Name) -> Iterator[Finding]:
    variable, scope = name.variable, request.scope
    old, new = pair.old.winner(variable), pair.new.winner(variable)
    if not (old and new) or old.layer.key == new.layer.key:
        return
    about = Finding("definition-overridden", INFO, "", variables=(variable,), hosts=tuple(pair.hosts)).at(old)
    if new.layer.is_for_host and scope.host is None:
        message = (
            f"This outranks every place for {scope}, and is not theirs alone to edit. So `{variable}` is written for"
            " each of these hosts, and one that joins later will not get it."
        )
        action = "Run this again after adding hosts."
        if scope.group is not None and old.layer.is_for_group:
            action += (
                f" Or first make {quoted(scope.group)} a child of {quoted(old.layer.owner)}, which it then outranks."
            )
        yield replace(
            about, rule="set-for-each-host", level=WARNING, message=message, action=action, source=PRECEDENCE_SOURCE
        )
    elif old.layer.protection:
        message = f"This definition stays, because {old.layer.protection.value}. It no longer counts on these hosts."
        yield replace(about, level=WARNING, message=message, action="Change or remove it by hand, if nothing needs it.")
    elif not scope.is_narrowed:
        message = "This definition stays, because hosts outside the cluster get it too. A new one overrides it."
        action = "To edit it for them all, name every inventory that reads it, and give `--group all`."
        yield replace(about, message=message, action=action)
    if name.keys and not pair.old.cluster.merge and old.value:
        message = f"These hosts get a `{variable}` of their own, which repeats the entries of this one."
        yield replace(about, message=message, action="A later edit here does not reach them; `set` edits both.")
