"""What the operator asks for, on the command line or in a fleet file. A repository has no say in any of it."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from migrator.bot.branches import SET, TUNE, UPGRADE, digest, setting_topic
from migrator.bot.credentials import VARIABLE, origin_of
from migrator.catalog.release import Release, find_release, latest, split_release
from migrator.catalog.tuning import Tuning
from migrator.errors import UsageError
from migrator.setting.request import Assignment, Request, parse_assignment


class Identity(NamedTuple):
    name: str
    email: str

    def __str__(self) -> str:
        return f"{self.name} <{self.email}>"


# Not the token's account: where that is a person's, their own commits would pass for ours.
DEFAULT_AUTHOR = Identity("kubespray-migrator", "kubespray-migrator@noreply.invalid")


@dataclass(frozen=True)
class Policy:
    """The work for a repository, and how it is proposed."""

    tune: bool = False
    to: Release | None = None
    to_tag: str | None = None
    """Where `to` was given with a patch number."""
    bump: bool = False
    keep_kubernetes: bool = False
    tuning: Tuning = field(default_factory=Tuning)
    assignments: tuple[Assignment, ...] = ()
    inventories: tuple[str, ...] = ()
    """Patterns. With none, all inventories are chosen."""
    base: str | None = None
    labels: tuple[str, ...] = ()
    reviewers: tuple[str, ...] = ()
    draft: bool = False
    signoff: bool = False
    sign: bool = False
    signing_key: str | None = None
    author: Identity = DEFAULT_AUTHOR
    recreate: bool = False

    @property
    def kinds(self) -> list[str]:
        return [UPGRADE] * bool(self.to) + [TUNE] * self.tune + [SET] * bool(self.assignments)

    def topics(self, kind: str) -> list[str]:
        """As the names of branches have them."""
        return sorted(setting_topic(item.name) for item in self.assignments) if kind == SET else [kind]

    def chooses(self, inventory: str) -> bool:
        """A pattern may stand for any run of whole folders in the path."""
        matches = (fnmatchcase(f"/{inventory}/", f"*/{pattern}/*") for pattern in self.inventories)
        return not self.inventories or any(matches)

    def overridden_by(self, given: Mapping[str, Any]) -> "Policy":
        return replace(self, **{**given, "tuning": self.tuning.overridden_by(given.get("tuning", Tuning()))})


class Shard(NamedTuple):
    number: int
    total: int

    def holds(self, repository: str) -> bool:
        """By name alone, so that jobs agree even if they list the fleet at different moments."""
        return int(digest(repository.lower(), 8), 16) % self.total == self.number - 1


@dataclass(frozen=True)
class Fleet:
    forge: str | None = None
    url: str | None = None
    repos: Mapping[str, Policy] = field(default_factory=dict)
    org: str | None = None
    topic: str | None = None
    exclude: tuple[str, ...] = ()
    policy: Policy = field(default_factory=Policy)
    """For repositories that are not in `repos`."""
    max_new: int | None = None


def _matching(pattern: str, what: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if not re.fullmatch(pattern, text):
            shown = "an address" if "://" in text else repr(text)  # an address may hold a token
            raise UsageError(f"{shown} is not {what}")
        return text

    return parse


_SEGMENT = r"(?!\.\.?(?:/|$))[\w.+-]+"
parse_repo = _matching(rf"{_SEGMENT}(?:/{_SEGMENT})+", "a repository's name, such as platform/clusters")
parse_org = _matching(rf"{_SEGMENT}(?:/{_SEGMENT})*", "the name of an organization or group")
parse_base = _matching(r"(?!.*\.\.|.*@\{|.*//|[-/])[^\x00-\x20\x7f~^:?*\[\\]+(?<![/.])", "a branch's name")
parse_label = _matching(r"[^\s,][^,\n]{0,49}", "a label: up to 50 characters, without a comma")
_parse_account = _matching(r"@?[\w.-]+(?:/[\w.-]+)?", "a user's name, or ORG/TEAM")


def parse_reviewer(text: str) -> str:
    return _parse_account(text).removeprefix("@")


def parse_forge(text: str) -> str:
    return _matching("github|gitlab|gitea", "github, gitlab or gitea")("gitea" if text == "forgejo" else text)


def parse_url(text: str) -> str:
    if "@" in text or "?" in text:
        raise UsageError(f"the forge's address must hold no user, token or query: put the token in {VARIABLE}")
    if not origin_of(text) or re.search(r"[\s#]", text):
        raise UsageError(f"{text!r} is not a forge's address, such as https://git.example.org")
    return text.rstrip("/")


def parse_goal(text: str) -> dict[str, Any]:
    """As settings of a policy."""
    _, patch = split_release(text) or (None, None)
    return {"to": latest() if text == "latest" else find_release(text), "to_tag": None if patch is None else text}


def parse_pattern(text: str) -> str:
    if not text.strip():
        raise UsageError("a pattern of inventories cannot be empty")
    return os.path.normpath(text.strip()).strip("/")


def parse_assignments(texts: Iterable[str]) -> tuple[Assignment, ...]:
    return tuple(Request(list(map(parse_assignment, texts))).assignments)


def parse_author(text: str) -> Identity:
    if not (match := re.fullmatch(r"\s*(\w[^<>\n]*?)\s*<([^<>\s]+@[^<>\s]+)>\s*", text)):
        raise UsageError(f"{text!r} is not an author, such as 'Cluster Bot <bot@example.org>'")
    return Identity(match[1], match[2])


def parse_signing_key(text: str) -> str:
    """The absolute path of an SSH key, or else an OpenPGP key's id."""
    if os.path.isfile(text):
        return os.path.abspath(text)
    if not re.fullmatch(r"(?:0x)?[0-9A-Fa-f]{8,64}!?", text):
        raise UsageError("the signing key is neither an SSH key's file nor an OpenPGP key's id")
    return text


def parse_shard(text: str) -> Shard:
    if not (match := re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)) or not 1 <= int(match[1]) <= int(match[2]):
        raise UsageError(f"--shard takes K/N with K from 1 to N, as in 2/4, not {text!r}")
    return Shard(int(match[1]), int(match[2]))


# Settings by their name in a fleet file, each with what checks its text.
FLEET_TEXTS: dict[str, Callable[[str], Any]] = {"forge": parse_forge, "url": parse_url, "org": parse_org, "topic": str}
POLICY_TEXTS: dict[str, Callable[[str], Any]] = {
    "base": parse_base,
    "author": parse_author,
    "signing_key": parse_signing_key,
}
POLICY_LISTS = {"labels": parse_label, "reviewers": parse_reviewer, "inventories": parse_pattern}
POLICY_SWITCHES = ("tune", "bump", "keep_kubernetes", "draft", "signoff", "sign", "recreate")


def with_options(fleet: Fleet, options: Mapping[str, Any]) -> Fleet:
    """The command line overrides the fleet file. Naming repositories or an organization replaces the file's."""
    given = {name: value for name, value in options.items() if value is not None and value != ()}
    overrides = {
        **{name: parse(given[name]) for name, parse in POLICY_TEXTS.items() if name in given},
        **{name: tuple(map(parse, given[name])) for name, parse in POLICY_LISTS.items() if name in given},
        **{name: given[name] for name in (*POLICY_SWITCHES, "tuning") if name in given},
    }
    if "to" in given:
        overrides |= parse_goal(given["to"])
    if "assignments" in given:
        overrides["assignments"] = parse_assignments(given["assignments"])
    if "repos" in given or "org" in given:
        known = {name.lower(): policy for name, policy in fleet.repos.items()}
        repos = {parse_repo(name): known.get(name.lower(), fleet.policy) for name in given.get("repos", ())}
        if "org" in given:
            inside = f"{given['org'].lower()}/"
            repos |= {name: policy for name, policy in fleet.repos.items() if name.lower().startswith(inside)}
        fleet = replace(fleet, repos=repos, org=None, topic=fleet.topic if "org" in given else None)
    fleet = replace(
        fleet,
        **{name: parse(given[name]) for name, parse in FLEET_TEXTS.items() if name in given},
        repos={name: policy.overridden_by(overrides) for name, policy in fleet.repos.items()},
        policy=fleet.policy.overridden_by(overrides),
        max_new=given.get("max_new", fleet.max_new),
    )
    _check(fleet, given.get("tuning", Tuning()).asks_for_values)
    return fleet


def _check(fleet: Fleet, has_tuning_options: bool) -> None:
    policies = [fleet.policy, *fleet.repos.values()]
    if not fleet.forge:
        raise UsageError("say which forge with --forge github, gitlab or gitea")
    if has_tuning_options and not any(policy.tune for policy in policies):
        raise UsageError("the tuning options need --tune")
    if any(policy.bump for policy in policies) and not any(policy.to for policy in policies):
        raise UsageError("--bump goes with --to 2.N or --to latest")
    if any(policy.keep_kubernetes for policy in policies) and not any(policy.bump for policy in policies):
        raise UsageError("--keep-kubernetes goes with --bump")
    if not any(policy.kinds for policy in policies):
        raise UsageError("choose the work with --tune, --to 2.N or --set NAME=VALUE, or with several")
    if fleet.topic and not fleet.org:
        raise UsageError("--topic goes with --org")
