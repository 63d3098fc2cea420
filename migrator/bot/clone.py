"""A throwaway clone of a repository that we do not trust."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass

from migrator.bot.branches import NAMESPACE
from migrator.bot.credentials import Token
from migrator.bot.forges.pacing import Clock
from migrator.bot.settings import Policy
from migrator.delivery.committing import CommitOptions, commit_plan
from migrator.git.repository import GitError, Repository
from migrator.plan.model import Plan

_ATTEMPTS = 3
_BASE, _OURS = "refs/bot/base", "refs/bot/branches/"
_PASSING = re.compile(
    r"error: (?:5\d\d|429|408)|HTTP (?:5\d\d|429|408)|timed out|too slow|Connection reset|Empty reply|early EOF"
    r"|unexpected disconnect|Could not resolve|Failed to connect",
    re.IGNORECASE,
)
_OTHER_HASH = re.compile(r"mismatched algorithms|does not support this repository's object format")
_MEANINGS = {
    "could not read Username": "the forge did not accept the token",
    # An older git ignores our settings, and takes `origin` for a path.
    "transport 'file' not allowed": "git 2.31 or later is needed",
}
# Large files of these kinds are never downloaded. Folders, hosts and groups may be called anything.
_BULKY = "7z bin bz2 deb gif gz img iso jar jpeg jpg mp4 ova pdf png qcow2 rpm tar tgz vmdk whl xz zip zst"
_SPARSE = ["/*", *(f"!*.{suffix}" for suffix in _BULKY.split()), "*/", "**/group_vars/**", "**/host_vars/**"]
# This outranks the repository's .gitattributes, which could otherwise start any filter that the machine defines.
_ATTRIBUTES = ["* -filter -text -ident !eol !working-tree-encoding !merge !diff"]


class BranchMoved(GitError):
    """The lease did not hold: someone changed the branch after we looked at it."""


@dataclass(frozen=True)
class Commit:
    id: str
    tree: str
    parents: Sequence[str]
    people: frozenset[str]
    """Author and committer, as `Name <email>`."""
    is_signed: bool
    message: str


def _environment(folder: str, url: str, token: Token, policy: Policy) -> dict[str, str]:
    """Settings go through the environment, so the token is in no argument and no file.

    The machine's own git settings still apply, for certificates, proxies and signing, except for these.
    """
    settings = [
        ("remote.origin.url", url),
        (f"url.{url}.insteadOf", url),  # the longest match wins, so no other rule sends us elsewhere
        (f"url.{url}.pushInsteadOf", url),
        (f"http.{url}.extraHeader", ""),
        (f"http.{url}.extraHeader", f"Authorization: {token.for_git}"),
        (f"http.{url}.followRedirects", "false"),  # git would take the header along
        ("http.lowSpeedLimit", "1"),
        ("http.lowSpeedTime", "120"),
        ("credential.helper", ""),
        ("core.hooksPath", os.devnull),
        ("core.fsmonitor", "false"),
        ("core.symlinks", "true"),
        ("core.sparseCheckout", "true"),
        ("core.sparseCheckoutCone", "false"),
        ("submodule.recurse", "false"),
        ("rerere.enabled", "false"),
        ("gc.auto", "0"),
        ("maintenance.auto", "false"),
    ]
    if key := policy.signing_key:
        settings += [("user.signingKey", key), ("gpg.format", "ssh" if os.path.isabs(key) else "openpgp")]
    inherited = os.environ.get("GIT_CONFIG_COUNT", "")
    first = int(inherited) if inherited.isdecimal() else 0
    variables = {
        "GIT_CONFIG_COUNT": str(first + len(settings)),
        "GIT_DIR": os.path.join(folder, ".git"),
        "GIT_WORK_TREE": folder,
        "GIT_INDEX_FILE": os.path.join(folder, ".git", "index"),
        "GIT_ALLOW_PROTOCOL": "http:https",
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_ASKPASS": "",
        "GIT_TRACE_REDACT": "1",
    }
    for index, (name, value) in enumerate(settings, first):
        variables |= {f"GIT_CONFIG_KEY_{index}": name, f"GIT_CONFIG_VALUE_{index}": value}
    for role in ("AUTHOR", "COMMITTER"):
        variables |= {f"GIT_{role}_NAME": policy.author.name, f"GIT_{role}_EMAIL": policy.author.email}
    return variables


class Clone:
    """The tip of the base branch, checked out, and the tips of our branches. History is fetched when it is needed."""

    def __init__(self, folder: str, url: str, token: Token, policy: Policy, clock: Clock) -> None:
        self.folder, self._token, self._clock = folder, token, clock
        environment = _environment(folder, url, token, policy)
        self._options = CommitOptions(None, policy.signoff, policy.sign or bool(policy.signing_key), environment)
        self._git = Repository(folder, environment)
        self._has_history = False
        self.base_branch = self.base = ""
        self.tips: dict[str, str] = {}

    def fetch(self, base_branch: str) -> bool:
        """False if there is no such branch."""
        self.base_branch = base_branch
        refs = f"refs/heads/{base_branch}:{_BASE}", f"refs/heads/{NAMESPACE}/*:{_OURS}{NAMESPACE}/*"
        try:
            self._start(refs)
        except GitError as error:
            if "couldn't find remote ref" not in str(error).lower():
                raise
            return False
        lines = self._run("for-each-ref", "--format=%(refname) %(objectname)", "refs/bot").split("\n")
        self.tips = {name.removeprefix(_OURS): tip for name, _, tip in (line.rpartition(" ") for line in lines)}
        self.base = self.tips.pop(_BASE)
        self._back_to_base()
        return True

    def _start(self, refs: Sequence[str], object_format: str = "sha1") -> None:
        """A fetch is the first to tell which hash the repository uses, so the rare one costs a second start."""
        self._run("init", "--quiet", "--template=", f"--object-format={object_format}")
        os.mkdir(info := os.path.join(self.folder, ".git", "info"))
        for name, lines in (("attributes", _ATTRIBUTES), ("sparse-checkout", _SPARSE)):
            with open(os.path.join(info, name), "w", encoding="utf-8") as file:
                file.write("\n".join(lines) + "\n")
        try:
            self._fetch("--depth=1", "--filter=blob:limit=256k", "origin", *refs)
        except GitError as error:
            if object_format != "sha1" or not _OTHER_HASH.search(str(error)):
                raise
            shutil.rmtree(os.path.join(self.folder, ".git"))
            self._start(refs, "sha256")

    def is_empty(self) -> bool:
        return not self._run("ls-remote", "--heads", "origin")

    def remote_tip(self, branch: str) -> str | None:
        """As it is now, not as it was fetched."""
        return self._run("ls-remote", "origin", f"refs/heads/{branch}").partition("\t")[0] or None

    def read(self, revision: str) -> Commit:
        head, _, message = self._run("cat-file", "commit", revision).partition("\n\n")
        fields = [line.partition(" ")[::2] for line in head.split("\n")]
        return Commit(
            revision,
            fields[0][1],
            [value for name, value in fields if name == "parent"],
            frozenset(value.rpartition(">")[0] + ">" for name, value in fields if name in ("author", "committer")),
            any(name.startswith("gpgsig") for name, _ in fields),
            message,
        )

    def commits_on(self, branch: str, most: int = 20) -> list[Commit]:
        """The newest of those that the base lacks."""
        tip = self.read(self.tips[branch])
        if tip.parents == [self.base]:
            return [tip]
        if not self._has_history and os.path.exists(os.path.join(self.folder, ".git", "shallow")):
            self._fetch("--unshallow", "--filter=tree:0", "origin", self.base, *dict.fromkeys(self.tips.values()))
        self._has_history = True
        return list(map(self.read, self._run("rev-list", f"--max-count={most}", f"{self.base}..{tip.id}").split()))

    def tree_after_merging(self, commit: Commit) -> str | None:
        """None for a conflict. Git is asked, since forges work this out late and deny it for drafts."""
        if commit.parents == [self.base]:
            return commit.tree
        try:
            self._run("merge", "--quiet", "--no-commit", "--no-ff", "--no-verify-signatures", commit.id)
            return self._run("write-tree")
        except GitError:
            if not self._run("ls-files", "--unmerged"):
                raise
            return None
        finally:
            self._back_to_base()

    def commit(self, plan: Plan) -> list[Commit]:
        """On top of the base, as `--commit` would make them. The newest is first."""
        try:
            return [self.read(commit) for _, commit in reversed(commit_plan(plan, self._options))]
        finally:
            self._back_to_base()

    def push(self, branch: str, commit: Commit | None) -> None:
        """None deletes the branch. Either happens only if the branch is still as it was fetched."""
        ref, new = f"refs/heads/{branch}", commit.id if commit else ""
        options = "--porcelain", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"
        try:
            self._run(
                "push", *options, f"--force-with-lease={ref}:{self.tips.get(branch, '')}", "origin", f"{new}:{ref}"
            )
        except GitError:
            now = self.remote_tip(branch)
            if now == (new or None):
                return  # it arrived, and the answer was lost
            if now != self.tips.get(branch):
                raise BranchMoved("someone changed the branch during this run; the next run looks again") from None
            raise

    def _back_to_base(self) -> None:
        self._run("checkout", "--quiet", "--force", "--detach", self.base)

    def _fetch(self, *arguments: str) -> None:
        self._run("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *arguments)

    def _run(self, *arguments: str) -> str:
        """Any command may go to the network, for the objects that the filter left out."""
        for attempt in range(_ATTEMPTS):
            self._clock.sleep(attempt * 2)
            status, output, errors = self._git.attempt(*arguments)
            if not status:
                return output
            if not _PASSING.search(errors):
                break
        refusals = [line.rpartition("\t")[2] for line in output.split("\n") if line.startswith("!\t")]
        said = " ".join(self._token.redact(" ".join([*refusals, errors or output])).split())
        said = next((meaning for words, meaning in _MEANINGS.items() if words in said), said)
        raise GitError(f"git {arguments[0]} failed: {said[:600] or f'exit {status}'}")
