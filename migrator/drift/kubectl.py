"""GET requests to the API server, through the user's own kubectl.

A kubectl for each request would take 75 ms of CPU, and would ask for the login each time. So one `kubectl proxy` serves
them all, on a Unix socket that only this user can reach, and refuses every request that writes.
"""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

import httpx
import msgspec
import psutil

from migrator.errors import MigratorError
from migrator.secrets import mask_lines

NO_ANSWER, UNAUTHORIZED, FORBIDDEN, NOT_FOUND, FAILED = 0, 401, 403, 404, 500
LOGIN_SECONDS = 300
NODES = "/api/v1/nodes"
_STATUS_IN_TEXT = {
    "(Unauthorized)": UNAUTHORIZED,
    "be logged in": UNAUTHORIZED,
    "(Forbidden)": FORBIDDEN,
    "(NotFound)": NOT_FOUND,
}
_NOT_FOR_PEOPLE = re.compile(r"(?:Starting to serve on |^[IWEF]\d{4} \d\d:).*\n?", re.MULTILINE)


class Refused(Exception):
    """A request that failed."""

    def __init__(self, status: int, text: str) -> None:
        # Word by word: "getting credentials: ..." is a cause, and no secret.
        super().__init__(" ".join(mask_lines(text.split()))[:500])
        self.status = status


class Kubectl:
    def __init__(self, kubeconfig: str | None, context: str | None, timeout: float) -> None:
        program = shutil.which("kubectl")
        if not program:
            raise MigratorError(
                "drift reads the cluster with kubectl, which is not on PATH. Install it"
                " (https://kubernetes.io/docs/tasks/tools/), or run drift with --save-snapshot where kubectl works"
                " and use that file here with --snapshot."
            )
        options = {"kubeconfig": kubeconfig, "context": context}
        self._command = [program, *(f"--{name}={value}" for name, value in options.items() if value)]
        self._client: httpx.Client | None = None
        self.timeout = timeout
        self.context = context or self._current_context()

    def _current_context(self) -> str:
        try:
            return self._run("config", "current-context").decode(errors="replace").strip()
        except Refused as refusal:
            # In a pod, kubectl needs no context. Elsewhere it would try localhost:8080.
            if "current-context is not set" in str(refusal) and "KUBERNETES_SERVICE_HOST" not in os.environ:
                raise MigratorError("kubectl has no current context. Give --kubeconfig or --context.") from None
            return ""

    def get(self, path: str, patience: float | None = None) -> dict[str, Any]:
        """The JSON object at the path. Raises Refused."""
        if self._client:
            body = self._fetch(self._client, path, patience)
        elif path.partition("?")[0] == NODES:
            body = self._run("get", "nodes", "-o", "json")  # every wrapper knows this, and it reads all pages
        else:
            body = self._run("get", "--raw", path)
        try:
            return msgspec.json.decode(body, type=dict[str, Any])
        except (msgspec.DecodeError, ValueError, RecursionError):
            raise Refused(FAILED, "the answer is not from a Kubernetes API server") from None

    def _fetch(self, client: httpx.Client, path: str, patience: float | None) -> bytes:
        try:
            response = client.get(f"http://localhost{path}", timeout=patience or self.timeout)
        except httpx.TimeoutException:
            raise self._silence() from None
        except httpx.HTTPError:
            raise Refused(FAILED, "the connection broke") from None
        if response.is_success:
            return response.content
        try:
            text = str(response.json()["message"])
        except (ValueError, LookupError, TypeError):
            text = response.text or response.reason_phrase
        raise Refused(response.status_code, text)

    def _run(self, *arguments: str) -> bytes:
        pipes: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with _started([*self._command, *arguments], **pipes) as process:
            try:
                output, errors = process.communicate(timeout=self.timeout)
            except subprocess.TimeoutExpired:
                raise self._silence() from None
        if process.returncode == 0:
            return bytes(output)
        text = _NOT_FOR_PEOPLE.sub("", errors.decode(errors="replace")) or f"kubectl exited with {process.returncode}"
        raise Refused(next((status for words, status in _STATUS_IN_TEXT.items() if words in text), FAILED), text)

    def _silence(self) -> Refused:
        return Refused(NO_ANSWER, f"no answer within {self.timeout:g} s")

    @contextlib.contextmanager
    def connected(self, show: Callable[[str], None]) -> Iterator[None]:
        """Log in, with `show` for what kubectl or its credential plugin has to say. Raises Refused."""
        with contextlib.ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="drift-"))
            socket, log = os.path.join(folder, "api"), os.path.join(folder, "log")
            output = stack.enter_context(open(log, "ab"))
            login = _Login(stack.enter_context(open(log, "rb")), show, self.timeout)
            waiter = stack.enter_context(ThreadPoolExecutor(1))
            options = [f"--unix-socket={socket}", "--reject-methods=^(POST|PUT|PATCH|DELETE)$", "--append-server-path"]
            proxy = stack.enter_context(_started([*self._command, "proxy", *options], stdout=output, stderr=output))
            if not login.wait_until(lambda: proxy.poll() is not None or login.is_serving()):
                raise self._silence()
            # A kubectl that runs on another machine or account cannot serve us, and gets a process for each request.
            if proxy.poll() is None and os.access(socket, os.W_OK):
                transport = httpx.HTTPTransport(uds=socket, verify=False)
                self._client = stack.enter_context(httpx.Client(transport=transport, trust_env=False))
                first = waiter.submit(self.get, "/version", LOGIN_SECONDS + self.timeout)
                if not login.wait_until(first.done):
                    raise self._silence()
                login.pass_on()
                # Whatever else it answers, the server is there.
                if isinstance(error := first.exception(), Refused) and error.status not in (FORBIDDEN, NOT_FOUND):
                    raise error
            yield


class _Login:
    """Waits for kubectl, and longer once it has asked a person for something."""

    def __init__(self, log: IO[bytes], show: Callable[[str], None], timeout: float) -> None:
        self._log, self._show, self._patience = log, show, timeout
        self._said, self._shown = "", 0

    def _text(self) -> str:
        self._said += self._log.read().decode(errors="replace")
        return self._said

    def is_serving(self) -> bool:
        return "Starting to serve" in self._text()

    def pass_on(self) -> None:
        text = _NOT_FOR_PEOPLE.sub("", self._text())
        if new := text[self._shown :]:
            self._show(new)
            self._shown = len(text)
            if sys.stdin and sys.stdin.isatty():
                self._patience = LOGIN_SECONDS

    def wait_until(self, is_done: Callable[[], bool]) -> bool:
        start = time.monotonic()
        while not is_done():
            waited = time.monotonic() - start
            if waited > 1:  # earlier words are mostly an error, which is reported in its place
                self.pass_on()
            if waited > self._patience:
                return False
            time.sleep(0.01)
        return True


@contextlib.contextmanager
def _started(command: list[str], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """It shares our terminal, for prompts. It ends with all that it has started, as it may be a wrapper."""
    try:
        process = subprocess.Popen(command, **options)
    except OSError as error:
        raise MigratorError(f"{command[0]} cannot be started: {error.strerror}") from None
    with process:
        try:
            yield process
        finally:
            if process.poll() is None:
                _end(psutil.Process(process.pid))


def _end(process: psutil.Process) -> None:
    for member in (*process.children(recursive=True), process):
        with contextlib.suppress(psutil.Error):
            if member.uids().effective == os.geteuid():
                member.kill()
            else:  # killing `sudo` would leave its child, which we may not signal; it passes this one on
                member.terminate()
