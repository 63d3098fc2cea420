"""Say why Ansible failed, in our own words where its own could quote a secret."""

import os
import re

from migrator.effective.estate import Estate
from migrator.secrets import mask_value
from migrator.values import mentions, same
from migrator.verify.roles import Checkout

_LONGEST_QUOTE = 400
_LOOKUPS = {"lookup", "query", "q"}
_LIBRARY = re.compile(
    r"required Python library \((?:netaddr|jmespath)|requires python.{0,4} netaddr|install \W*jmespath"
)
_PLUGIN = re.compile(r"(?:Could not load|[Nn]o (?:filter|test) named) \W{1,3}([\w.]+)")
_UNDEFINED = re.compile(
    r"'(\w+)\\?' is undefined|has no attribute \\?'(\w+)|No variable (?:found with this name:|named) \W*(\w+)"
)
_OURS = r"(?!(?:ansible\.builtin\.)?(?:template|vars)\b)"
_CAUSES = {
    r"no vault secrets|[Dd]ecryption failed|undecryptable": (
        "a value is encrypted: give the right --vault-password-file"
    ),
    r"[Rr]ecursive loop": "a variable refers to itself",
    rf"lookup plugin \W{_OURS}|locate file in lookup|lookup had an issue": (
        "a lookup failed. It runs here from another playbook, so a path built on playbook_dir does not hold"
    ),
    r"has no attribute \W+1\.\d+": "this release has no data for the inventory's kube_version; `check` names the range",
    r"Version comparison": "a version cannot be compared: kube_version takes a leading v up to 2.27, and none after",
    r"template error while templating|Syntax error in (?:template|expression)": "an expression is not valid Jinja",
    r"Could not match supplied host pattern": "it found none of the inventory's hosts",
}


def cause(output: str, checkout: Checkout, estate: Estate) -> str:
    if known := _known_cause(output, checkout, estate):
        return known
    if not _may_hold_secrets(estate):
        quote = " ".join(output.split())
        return quote if len(quote) <= _LONGEST_QUOTE else f"...{quote[-_LONGEST_QUOTE:]}"
    return (
        "its message is withheld, because it may quote a secret. `check` finds common faults, and Kubespray"
        f" {checkout.release} needs ansible-core {checkout.release.ansible_core}"
    )


def _known_cause(output: str, checkout: Checkout, estate: Estate) -> str | None:
    # Only a name that some file spells out is repeated, never one that was computed from a value.
    words = checkout.words | estate.referenced
    install = f"`pip install -r {os.path.join(checkout.folder, 'requirements.txt')}`"
    if _LIBRARY.search(output):
        return f"it lacks a Python library that Kubespray needs: {install}"
    if (plugin := _PLUGIN.search(output)) and words.issuperset(plugin[1].split(".")):
        return f"it lacks the plugin `{plugin[1]}`. Kubespray needs more than ansible-core: {install}"
    for found in _UNDEFINED.finditer(output):
        if (name := next(filter(None, found.groups()))) in words:
            return (
                f"`{name}` is undefined. If a fact or one of Kubespray's tasks provides it in a real play, give a"
                " stand-in with -e @FILE"
            )
    return next((text for pattern, text in _CAUSES.items() if re.search(pattern, output)), None)


def _may_hold_secrets(estate: Estate) -> bool:
    cluster = estate.clusters[0]
    return bool(cluster.unchecked()) or any(
        estate.sites[0].is_secret(layer)
        or not same(mask_value("", values := dict(layer.values)), values)
        or not _LOOKUPS.isdisjoint(mentions(values))
        for layer in cluster.layers()
    )
