"""A run over the fleet."""

import os
import time
import traceback
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Protocol

from migrator.bot.credentials import Token, origin_of
from migrator.bot.forges import FORGES
from migrator.bot.forges.base import Forge, Repo
from migrator.bot.forges.client import ForgeError
from migrator.bot.forges.pacing import Clock
from migrator.bot.handling import Allowance
from migrator.bot.outcomes import Outcome, RepoResult, RunResult, Status
from migrator.bot.settings import Fleet, Policy, Shard
from migrator.bot.visit import visit
from migrator.errors import MigratorError, UsageError


class Watcher(Protocol):
    def announce(self, text: str) -> None: ...

    def begin(self, total: int) -> None: ...

    def finish(self, result: RepoResult) -> None: ...


@dataclass(frozen=True)
class _Member:
    name: str
    policy: Policy
    repo: Repo | None = None
    """Known already if the organization's list gave it."""


def run_fleet(
    fleet: Fleet, environ: Mapping[str, str], watcher: Watcher, jobs: int, shard: Shard, is_dry_run: bool
) -> RunResult:
    kind = FORGES[str(fleet.forge)]
    token = Token.from_environment(environ, kind.token_variables, kind.git_user)
    forge = kind(str(fleet.url), token, Clock(), watcher.announce)
    scheme, host, _ = origin_of(forge.url) or ("", "", 0)
    if scheme == "http" and host not in ("localhost", "127.0.0.1", "::1"):
        watcher.announce(f"{forge.url} is not HTTPS, so the token travels unencrypted.")
    allowance, pool = Allowance(fleet.max_new), ThreadPoolExecutor(jobs)

    def work(member: _Member) -> list[Outcome]:
        return visit(forge, member.repo or _look_up(forge, member.name), member.policy, allowance, is_dry_run)

    try:
        members = [member for member in _members(fleet, forge) if shard.holds(member.name)]
        watcher.begin(len(members))
        futures = [pool.submit(_contained, work, member, token) for member in members]
        for future in as_completed(futures):
            watcher.finish(future.result())
    finally:
        forge.clock.stopped.set()
        pool.shutdown(cancel_futures=True)
        forge.client.close()
    requests = forge.client.requests
    return RunResult([future.result() for future in futures], is_dry_run, requests["reads"], requests["writes"])


def _members(fleet: Fleet, forge: Forge) -> list[_Member]:
    members = {name.lower(): _Member(name, policy) for name, policy in fleet.repos.items()}
    try:
        listed = list(forge.repositories(fleet.org)) if fleet.org else []
    except ForgeError as error:
        if error.status != 404:
            raise
        raise ForgeError(f"{forge.url} has no organization or group {fleet.org} that the token can see") from None
    except (KeyError, TypeError, AttributeError):
        raise ForgeError(f"{forge.url} does not list repositories as {fleet.forge} would; check --forge") from None
    for repo in listed:
        name = repo.name.lower()
        has_topic = not fleet.topic or fleet.topic.lower() in map(str.lower, repo.topics)
        if has_topic and not any(fnmatchcase(name, pattern.lower()) for pattern in fleet.exclude):
            members[name] = _Member(repo.name, members[name].policy if name in members else fleet.policy, repo)
    if not members:
        raise UsageError(f"{fleet.org} has no repository" + (f" with the topic {fleet.topic}" if fleet.topic else ""))
    return [members[name] for name in sorted(members)]


def _look_up(forge: Forge, name: str) -> Repo:
    try:
        return forge.repository(name)
    except ForgeError as error:
        if error.status != 404:
            raise
        raise ForgeError(f"{forge.url} has no such repository, or the token cannot see it") from None


def _contained(work: Callable[[_Member], list[Outcome]], member: _Member, token: Token) -> RepoResult:
    """Whatever one repository holds or its forge answers, the others go on."""
    start = time.monotonic()
    try:
        outcomes = work(member)
    except (MigratorError, OSError) as error:
        outcomes = [Outcome(Status.FAILED, [str(error)])]
    except Exception as error:
        # Its message could quote a value from the inventory.
        outcomes = [Outcome(Status.FAILED, [f"unexpected {type(error).__name__} in {_place(error)}; please report it"])]
    for outcome in outcomes:
        outcome.details = list(map(token.redact, outcome.details))
    return RepoResult(member.name, outcomes, time.monotonic() - start)


def _place(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    frame = next(frame for frame in reversed(frames) if f"{os.sep}migrator{os.sep}" in frame.filename)
    return f"{frame.filename.rpartition(f'{os.sep}migrator{os.sep}')[2]}:{frame.lineno}"
