"""What may keep a value from taking effect, or make it unwise, that `check` does not look for."""

from collections.abc import Iterator
from dataclasses import replace

from migrator.catalog import kubernetes
from migrator.catalog.rules import ACTION_REQUIRED, WARNING
from migrator.effective.cohort import Cohort, HostId
from migrator.effective.components import State, effective_entry, is_meant_for, names_for
from migrator.effective.disrupted import disruptions_between
from migrator.effective.estate import Estate
from migrator.inventory.layer import Layer
from migrator.plan.findings import Finding, quoted
from migrator.plan.unread import unread_by_host, unread_file
from migrator.secrets import mask_value
from migrator.setting.entries import entry_of, with_entry
from migrator.setting.kubelet import hiding_entries
from migrator.setting.request import Assignment, Request
from migrator.setting.scope import Scope, divide
from migrator.setting.unsetting import may_have_entry
from migrator.syntax.names import Name
from migrator.values import MISSING, Encrypted, is_template, leaves, map_leaves, same


def cautions(before: Estate, after: Estate, request: Request) -> Iterator[Finding]:
    yield from _disruptions(before, after)
    for assignment in request.assignments:
        yield from _unread_files(before, after, request, assignment.name)
        if request.is_removal:
            yield from _unknown_mappings(after, request.scope, assignment.name)
        else:
            yield from hiding_entries(after, request.scope, assignment.name)
            yield from _own_entries(after, request.scope, assignment.name)
            yield from _plain_secret(before, after, request.scope, assignment)


def _disruptions(before: Estate, after: Estate) -> Iterator[Finding]:
    for pair, found in disruptions_between(before, after):
        variable = found.variable
        message = f"A running cluster cannot safely change {quoted(Name(variable, found.key))}. {found.consequence}"
        finding = Finding("disruptive-change", ACTION_REQUIRED, message, found.action, (variable,), source=found.source)
        yield replace(finding, hosts=tuple(pair.hosts)).at(pair.new.winner(variable), *found.key)


def _unread_files(before: Estate, after: Estate, request: Request, name: Name) -> Iterator[Finding]:
    if not after.locked_files():
        return
    variable = name.variable
    had = {item.layer.key for item in before.definitions(variable)}
    hosts: dict[str, list[HostId]] = {}
    for cohort in divide(after, request.scope, variable).inside:
        winner = cohort.winner(variable)
        is_new_mapping = bool(name.keys and winner and winner.layer.key not in had)
        do_lower_count = is_new_mapping or (cohort.cluster.merge and request.is_removal)
        outranked = _paths_below(cohort, winner.layer) if winner and not do_lower_count else set()
        for path, host in unread_by_host(cohort):
            if path not in outranked:
                hosts.setdefault(path, []).append((cohort.number, host))
    if request.is_removal:
        risk = f"If it defines {quoted(name)}, these hosts still have it."
    elif name.keys:
        risk = f"If it defines `{variable}`, either it hides the new entry or a new mapping hides its own."
    else:
        risk = f"If it defines `{variable}`, it hides the new value."
    yield from (unread_file(after, path, ACTION_REQUIRED, risk, (variable,), tuple(ids)) for path, ids in hosts.items())


def _paths_below(cohort: Cohort, winner: Layer) -> set[str]:
    below = {layer.path for layer in cohort.layers[: cohort.layers.index(winner)]}
    if not winner.is_for_group and not winner.is_for_host:  # a wrapper's, or extra variables
        own = cohort.cluster.own.by_host
        below.update(layer.path for host in cohort.hosts for layer in own.get(host, ()))
    return below


def _own_entries(estate: Estate, scope: Scope, name: Name) -> Iterator[Finding]:
    """Entries that do not pass on the variable of `tune` that is set."""
    for setting in (item for item in kubernetes.settings() if item.variable == name.variable):
        for cohort in divide(estate, scope, name.variable, names_for(setting)).inside:
            if is_meant_for(setting, cohort) and (entry := effective_entry(setting, cohort)).state is State.LITERAL:
                rival = quoted(Name(entry.mapping, (entry.key,)))
                message = f"{rival} has a value of its own, so {quoted(name)} has no effect there."
                action = "Set that entry instead, or unset it and run `kubespray-migrator tune`."
                variables = (name.variable, entry.mapping)
                finding = Finding("key-shadowed", ACTION_REQUIRED, message, action, variables, source=setting.source)
                yield finding.at(cohort.winner(entry.mapping), entry.key).on([cohort])


def _unknown_mappings(estate: Estate, scope: Scope, name: Name) -> Iterator[Finding]:
    for cohort in divide(estate, scope, name.variable).inside:
        if may_have_entry(cohort, name):
            message = f"Only the play knows what this mapping holds, so these hosts may still have {quoted(name)}."
            finding = Finding(
                "value-unknown", ACTION_REQUIRED, message, "Look at where it comes from.", (name.variable,)
            )
            yield finding.at(cohort.winner(name.variable)).on([cohort])


def was_encrypted(estate: Estate, name: Name) -> bool:
    """What takes the place of an inline vault value is a secret, whatever it is called."""
    return any(isinstance(entry_of(item.value, name.keys), Encrypted) for item in estate.definitions(name.variable))


def _plain_secret(before: Estate, after: Estate, scope: Scope, assignment: Assignment) -> Iterator[Finding]:
    """A reference to a secret, or an encrypted one, is the way to do it."""
    variable, keys = name = assignment.name
    exposed = map_leaves(
        assignment.value, lambda leaf: None if is_template(leaf) or isinstance(leaf, Encrypted) else leaf
    )
    whole = with_entry(MISSING, keys, exposed)
    if not any(leaves(exposed)) or (same(mask_value(variable, whole), whole) and not was_encrypted(before, name)):
        return
    edited = after.tree.changed_since(before.tree)
    message = f"{quoted(name)} looks secret, and is written to this file in plain text."
    action = "Before you push it, set it to the output of `ansible-vault encrypt_string`, or to a reference to a vault."
    for cohort in divide(after, scope, variable).inside:
        winner = cohort.winner(variable)
        if winner and winner.layer.path in edited and not cohort.site.is_secret(winner.layer):
            yield Finding("plain-secret", WARNING, message, action, (variable,)).at(winner, *keys).on([cohort])
