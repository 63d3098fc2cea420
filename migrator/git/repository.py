"""Everything that we ask of a git repository. No other module starts git."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from functools import cached_property
from typing import IO, Any

from migrator.encoding import decode, encode
from migrator.errors import MigratorError
from migrator.paths import repository_of
from migrator.regex import Regex

_PATHS_PER_CALL = 500
SUBMODULE_MODE = "160000"
# Asked for an object that it lacks, a partial clone would go and fetch it.
OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
_FATAL = 128  # git's own exit code when it cannot work
_IN_ENGLISH = {"LANGUAGE": "C", "LC_ALL": "C"}
_CORRUPT_OBJECT = Regex(r"^fatal: (?:loose|packed) object \w+ .* is corrupt$", re.MULTILINE)
_COMMIT = ("commit", "--quiet", "--allow-empty", "--cleanup=whitespace")
_UNFINISHED = {"MERGE_HEAD": "a merge", "CHERRY_PICK_HEAD": "a cherry-pick"}
# With another index in use, garbage collection would take what only the real one holds for garbage.
_NO_COLLECTION = ("-c", "gc.auto=0", "-c", "maintenance.auto=false")
# Otherwise `git status` may refresh the index on the way, and fail for that on a full disk.
_READ_ONLY = ("--no-optional-locks",)
# Merely reading or writing an index starts these programs, and showing a commit may start gpg.
_NO_PROGRAMS = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=", "-c", "log.showSignature=false")
# A hook is given these, and they would lead a command for another repository to the user's.
_PLACES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
_is_inert = ContextVar("is_inert", default=False)


class GitError(MigratorError):
    pass


class RepositoryRefused(MigratorError):
    """Git will not work here at all. It is no GitError, which callers may take for "git does not have it"."""

    def __init__(self, root: str, errors: str) -> None:
        # Its advice, such as the command for safe.directory, is for the user to take or leave.
        said = "\n".join(f"  {line.strip()}" for line in errors[-1500:].splitlines() if line.strip())
        super().__init__(f"git refuses the repository {root}:\n{said}")
        self.said = said


@contextlib.contextmanager
def _file_of(text: str) -> Iterator[str]:
    import tempfile

    try:
        with tempfile.NamedTemporaryFile() as file:
            file.write(encode(text))
            file.flush()
            yield file.name
    except OSError as error:
        raise GitError(f"a temporary file for git cannot be written: {error.strerror}") from None


@contextlib.contextmanager
def inert_git() -> Iterator[None]:
    """Meanwhile git starts no hook or monitor, fetches nothing, and refreshes no index."""
    token = _is_inert.set(True)
    try:
        yield
    finally:
        _is_inert.reset(token)


class Repository:
    def __init__(self, root: str, environment: Mapping[str, str] | None = None) -> None:
        import shutil

        if not shutil.which("git"):
            raise GitError("git is not installed, or not on PATH")
        self.root, self.environment = root, dict(environment or {})

    def attempt(
        self, *arguments: str, given: IO[bytes] | None = None, settings: Sequence[str] = ()
    ) -> tuple[int, str, str]:
        """The exit code, the output and the errors, each text without its last line break."""
        status, output, errors = self._start(arguments, given, settings)
        if status == _FATAL:
            if _CORRUPT_OBJECT.search(errors):
                raise RepositoryRefused(self.root, errors)
            self.check()
        return status, output, errors

    def check(self) -> None:
        """Raise git's own error if it refuses the repository here: for its owner, format, settings or index."""
        if root := repository_of(self.root):
            status, _, errors = self._start(("ls-files", "--", ":(literal).git"))
            if status and os.path.isdir(self.root):
                raise RepositoryRefused(root, errors)

    def _start(
        self, arguments: Sequence[str], given: IO[bytes] | None = None, settings: Sequence[str] = ()
    ) -> tuple[int, str, str]:
        # Not subprocess.run: on an interrupt it would kill git, which then leaves its locks behind.
        try:
            process = self._process([*settings, *arguments], given)
        except OSError as error:
            return _FATAL, "", f"git cannot be started: {error.strerror}"
        output, errors = (decode(data).removesuffix("\n") for data in process.communicate())
        return process.returncode, output, errors

    def _process(self, arguments: Sequence[str], given: IO[bytes] | None, errors: IO[bytes] | None = None) -> Any:
        from subprocess import DEVNULL, PIPE, Popen

        inherited = dict(os.environ)
        if _is_inert.get():
            inherited = {name: value for name, value in inherited.items() if name not in _PLACES} | OFFLINE
            arguments = [*_READ_ONLY, *_NO_PROGRAMS, *arguments]
        environment = {**inherited, **_IN_ENGLISH, **self.environment}
        streams: Any = {"stdin": given or DEVNULL, "stdout": PIPE, "stderr": errors or PIPE}
        return Popen(["git", *arguments], cwd=self.root, env=environment, **streams)

    def stored(self, objects: Sequence[str], most_bytes: int) -> Iterator[bytes | None]:
        """The content of each blob as git keeps it, through no filter. None for one that is larger."""
        with (
            _file_of("".join(f"{name}\n" for name in objects)) as path,
            open(path, "rb") as given,
            open(os.devnull, "wb") as errors,
            self._process(["cat-file", "--batch", "--buffer"], given, errors) as process,
        ):
            for name in objects:
                header = process.stdout.readline().split()
                if header[1:2] != [b"blob"]:
                    raise GitError(f"{self.root}: the clone lacks the object {name}")
                size = int(header[2])
                if size <= most_bytes:
                    yield process.stdout.read(size + 1)[:-1]
                    continue
                for start in range(0, size + 1, most_bytes):
                    process.stdout.read(min(most_bytes, size + 1 - start))
                yield None

    def mark_skipped(self, names: Iterable[str]) -> None:
        """As a sparse checkout marks what it leaves out."""
        with _file_of("".join(f"{name}\0" for name in names)) as path, open(path, "rb") as given:
            self.attempt("update-index", "--skip-worktree", "-z", "--stdin", given=given)

    def run(self, *arguments: str, settings: Sequence[str] = ()) -> str:
        status, output, errors = self.attempt(*arguments, settings=settings)
        if status:
            cause = (errors or output).strip()[-1500:] or f"exit {status}"
            raise GitError(f"git {arguments[0]} failed in {self.root}: {cause}")
        return output

    def answer(self, *arguments: str) -> str | None:
        """None where git fails, as it does for what it does not have."""
        status, output, _ = self.attempt(*arguments)
        return None if status else output

    def ask(self, paths: Iterable[str], *arguments: str) -> list[str]:
        """The fields that `check-attr` or `check-ignore` answers for these paths. Exit code 1 means none."""
        with _file_of("".join(f"./{path}\0" for path in paths)) as name, open(name, "rb") as file:
            status, output, errors = self.attempt(*arguments, "-z", "--stdin", given=file)
        if status > 1:
            raise GitError(f"git {arguments[0]} failed: {errors.strip()[-1500:]}")
        return output.split("\0")[:-1]

    def _pathspecs(self, paths: Iterable[str]) -> list[str]:
        return [f":(literal){os.path.relpath(path, self.root)}" for path in paths]

    def _run_on(self, paths: Sequence[str], *arguments: str) -> None:
        with _file_of("\0".join(self._pathspecs(paths))) as file:
            self.run(*arguments, f"--pathspec-from-file={file}", "--pathspec-file-nul")

    def _list(self, paths: Sequence[str], *arguments: str) -> list[str]:
        batches = (paths[start : start + _PATHS_PER_CALL] for start in range(0, len(paths), _PATHS_PER_CALL))
        outputs = (self.run(*arguments, "-z", "--", *self._pathspecs(batch), settings=_READ_ONLY) for batch in batches)
        return [item for output in outputs for item in output.split("\0") if item]

    def head(self) -> str | None:
        return self.attempt("rev-parse", "--quiet", "--verify", "HEAD")[1] or None

    def branch(self) -> str | None:
        return self.attempt("symbolic-ref", "--quiet", "HEAD")[1].removeprefix("refs/heads/") or None

    def blob(self, name: str) -> bytes:
        """Through one git process that stays open, since there may be thousands."""
        try:
            return bytes(self._objects.get_object_data(name)[3])
        except ValueError:
            raise GitError(f"{self.root}: the clone lacks the object {name}") from None

    @cached_property
    def _objects(self) -> Any:
        import git  # GitPython takes as long to import as twenty git commands take to run

        return git.Git(self.root)

    def submodule_commit(self, path: str) -> str | None:
        """The commit that the index has for a submodule, even where it is not checked out."""
        entries = self.attempt("ls-files", "--stage", "-z", "--", *self._pathspecs([path]))[1]
        name = re.escape(os.path.relpath(path, self.root))
        match = re.fullmatch(rf"{SUBMODULE_MODE} (\w+) 0\t{name}\0", entries)
        return match[1] if match else None

    def committed_submodule(self, path: str) -> str | None:
        """The commit that HEAD has for a submodule."""
        return self.attempt("rev-parse", "--quiet", "--verify", f"HEAD:{os.path.relpath(path, self.root)}")[1] or None

    def stage_submodule(self, path: str, commit: str) -> None:
        """Neither the submodule nor the commit needs to be here."""
        name = os.path.relpath(path, self.root)
        is_sparse = any(item.startswith("S") for item in self._list([path], "ls-files", "-t"))
        keeping_sparse = ["--skip-worktree", "--", name] if is_sparse else []
        self.run("update-index", "--cacheinfo", f"{SUBMODULE_MODE},{commit},{name}", *keeping_sparse)

    def has_whole(self, commit: str) -> bool:
        """Whether the commit is here with all its files, which a partial clone may lack."""
        status, output, _ = self.attempt("rev-list", "--objects", "--no-walk", "--missing=print", commit, "--")
        return status == 0 and output.startswith(commit) and "\n?" not in output

    def is_partial(self) -> bool:
        """Whether it was cloned with --filter, and so fetches objects when they are asked for."""
        return bool(self.answer("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"))

    def is_clean(self) -> bool:
        return self.attempt("status", "--porcelain", "--untracked-files=normal", settings=_READ_ONLY)[:2] == (0, "")

    def submodules(self) -> dict[str, dict[str, str]]:
        """The settings in .gitmodules, by submodule."""
        found: dict[str, dict[str, str]] = {}
        for item in self.attempt("config", "--file=.gitmodules", "--no-includes", "--null", "--list")[1].split("\0"):
            if match := re.fullmatch(r"submodule\.(.*)\.(\w+)\n(.*)", item):
                found.setdefault(match[1], {})[match[2]] = match[3]
        return found

    def identity(self) -> str | None:
        status, output, _ = self.attempt("var", "GIT_AUTHOR_IDENT")
        return None if status else output.rpartition(">")[0] + ">"

    def changed(self, paths: Sequence[str]) -> list[str]:
        """Those of the paths that `git status` lists."""
        lines = self._list(paths, "status", "--porcelain", "--no-renames", "--untracked-files=all")
        return [line[3:] for line in lines]

    def uncommitted(self, paths: Sequence[str]) -> list[str]:
        """Those of the paths that differ from HEAD, or that git does not track."""
        tracked = {item[2:] for item in self._list(paths, "ls-files", "-v") if item[0] == "H"}
        present = (os.path.relpath(path, self.root) for path in paths if os.path.exists(path))
        return sorted({*self.changed(paths), *(path for path in present if path not in tracked)})

    def untracked(self, paths: Sequence[str]) -> list[str]:
        tracked = set(self._list(paths, "ls-files"))
        return [path for path in paths if os.path.relpath(path, self.root) not in tracked]

    def stored_with_line_feeds(self, paths: Sequence[str]) -> set[str]:
        """Those of the paths that git keeps with LF, but checks out with CRLF."""
        items = (item.partition("\t") for item in self._list(paths, "ls-files", "--eol"))
        return {os.path.join(self.root, path) for info, _, path in items if info.split()[:2] == ["i/lf", "w/crlf"]}

    def is_ignored(self, path: str) -> bool:
        return self.attempt("check-ignore", "--quiet", "--", os.path.join(self.root, path))[0] == 0

    def commit(self, paths: Sequence[str], message: str, options: Sequence[str]) -> None:
        """Only these paths, which may be none: other staged work stays staged."""
        self._stage(paths)
        with _file_of(message) as file:
            self._run_on(paths, *_COMMIT, "--only", f"--file={file}", *options)

    def commit_with_submodules(
        self, paths: Sequence[str], submodules: Mapping[str, str], message: str, options: Sequence[str], scratch: str
    ) -> None:
        """As `commit`, from an index of its own, because `--only` takes what a submodule has checked out.

        The submodules must be staged already. `scratch` is a folder inside the git directory.
        """
        for name, work in _UNFINISHED.items():
            if self.attempt("rev-parse", "--quiet", "--verify", name)[0] == 0:
                raise GitError(f"{self.root}: cannot commit during {work}; finish or abort it first")
        index = os.path.join(scratch, "index")
        self.run("read-tree", "--reset", "--no-recurse-submodules", f"--index-output={index}", "HEAD")
        apart = Repository(self.root, {**self.environment, "GIT_INDEX_FILE": index})
        for repository in (self, apart):
            repository._stage(paths)
        for path, commit in submodules.items():
            apart.stage_submodule(path, commit)
        with _file_of(message) as file:
            apart.run(*_COMMIT, f"--file={file}", *options, settings=_NO_COLLECTION)

    def _stage(self, paths: Sequence[str]) -> None:
        if paths:
            self._run_on(paths, "add", "--force")

    def unstage(self, paths: Sequence[str]) -> None:
        if paths and self._list(paths, "diff", "--cached", "--name-only", "--no-renames", "--ignore-submodules=none"):
            self._run_on(paths, "reset", "--quiet")
