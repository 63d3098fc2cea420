"""Run the operator's ansible-playbook on our playbook, and gather what it reports."""

import base64
import json
import os
import re
import subprocess
import tempfile
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from migrator.encoding import decode
from migrator.errors import MigratorError, UsageError
from migrator.inventory.cluster import Cluster
from migrator.inventory.vault import PasswordFile, find_program, handed_over
from migrator.verify import configuration, play, saved_hosts
from migrator.verify.roles import Checkout

TIME_LIMIT = 900


@dataclass
class HostAnswer:
    """What Ansible says about one host. Nothing in it is masked."""

    groups: frozenset[str] = frozenset()
    defined: frozenset[str] = frozenset()
    """The variables that the inventory gives it."""
    values: dict[str, Any] = field(default_factory=dict)
    templates: dict[str, str] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)


@dataclass
class Answers:
    version: str = ""
    all_hosts: list[str] = field(default_factory=list)
    by_host: dict[str, HostAnswer] = field(default_factory=dict)
    failure: str | None = None
    """Ansible's own output, if the run as a whole failed."""


@dataclass(frozen=True)
class Ansible:
    program: str
    checkout: Checkout
    passwords: Sequence[PasswordFile]

    def ask(self, cluster: Cluster, hosts: Sequence[str], names: Sequence[str]) -> Answers:
        """Render the templates for these hosts, and evaluate these variables on them."""
        sources, marker = cluster.sources, uuid.uuid4().hex
        with tempfile.TemporaryDirectory(prefix="kubespray-migrator-") as scratch:
            folder = Path(scratch)
            playbook, added = play.write_play(folder, self.checkout, hosts, names, marker, cluster)
            command = [
                self.program,
                *(f"--inventory={path}" for path in (*saved_hosts.readable_sources(cluster, folder), *added)),
                f"--extra-vars={json.dumps(play.FACT_MAPPING)}",
                *(f"--extra-vars=@{path}" for path in sources.extra_vars),
                f"--extra-vars={json.dumps(play.FORCED)}",
                str(playbook),
            ]
            status, output = self._run(command, configuration.environment(folder, sources.settings, os.environ))
        answers = _parse(output, marker)
        if status or not answers.version:
            answers.failure = re.sub(rf"{marker}:[\w+/=]*", "", output)
        return answers

    def _run(self, command: list[str], environment: dict[str, str]) -> tuple[int, str]:
        try:
            with handed_over(self.passwords) as handover:
                done = subprocess.run(
                    [*command, *handover.options],
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=TIME_LIMIT,
                    pass_fds=handover.descriptors,
                    check=False,
                )
        except subprocess.TimeoutExpired:
            raise MigratorError(f"{self.program} did not finish in {TIME_LIMIT} s: does a lookup hang?") from None
        except OSError as error:
            raise MigratorError(f"{self.program} cannot be started: {error.strerror}") from None
        return done.returncode, decode(done.stdout + done.stderr)


def find_ansible(checkout: Checkout, passwords: Sequence[PasswordFile]) -> Ansible:
    if program := find_program("ansible-playbook"):
        return Ansible(program, checkout, passwords)
    raise UsageError(
        "verify needs ansible-playbook, which is not on PATH. Activate the environment that you run Kubespray from, or"
        f" install it with `pip install -r {os.path.join(checkout.folder, 'requirements.txt')}`"
    )


def _parse(output: str, marker: str) -> Answers:
    answers = Answers()
    for encoded in re.findall(rf"{marker}:([A-Za-z0-9+/=]+):", output):
        host, kind, content = json.loads(decode(base64.b64decode(encoded)))
        answer = answers.by_host.setdefault(host, HostAnswer())
        if kind == "version":
            answers.version = content
        elif kind == "hosts":
            answers.all_hosts = content
        elif kind == "groups":
            answer.groups = frozenset(content)
        elif kind == "defined":
            answer.defined = frozenset(content)
        elif kind == "value":
            answer.values[content[0]] = content[1]
        elif kind == "error":
            answer.errors[content[0]] = str(content[1])
        else:
            answer.templates[kind], answer.texts[kind] = content
    return answers
