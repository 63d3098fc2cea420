import os
import pty
import re
import shutil
import subprocess
import sys

import pytest

from migrator import __version__
from migrator.cli import COMMANDS
from tests.support import FIXTURES, HOSTS, ROOT, program, run, write


def on_terminal(*arguments, **environment):
    reader, writer = pty.openpty()
    options = {"stdout": writer, "stderr": writer, "env": {**os.environ, "TERM": "xterm", **environment}}
    with subprocess.Popen([sys.executable, "-m", "migrator", *arguments], **options):
        os.close(writer)
        chunks = []
        try:
            while chunk := os.read(reader, 65536):
                chunks.append(chunk)
        except OSError:  # the other end has closed
            pass
    os.close(reader)
    return b"".join(chunks).decode()


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(command):
    assert f"  kubespray-migrator {command}" in run(command, "--help").stdout


def test_help_lists_the_commands_under_four_headings():
    sections = re.findall(r"^(\w+):\n((?:  .*\n)+)", run("--help").stdout, re.MULTILINE)
    listed = [(heading, re.findall(r"^  (\w+)  +[A-Z]", rows, re.MULTILINE)) for heading, rows in sections]
    assert [(heading, names) for heading, names in listed if names] == [
        ("Change", ["tune", "upgrade", "set", "unset"]),
        ("Review", ["diff", "check", "explain", "verify", "rules"]),
        ("Confirm", ["drift"]),
        ("Automate", ["bot"]),
    ]


def test_help_has_the_exit_codes_of_the_docs():
    documented = re.findall(r"^\| (\d+) \|", (ROOT / "docs/output.md").read_text(), re.MULTILINE)
    assert re.findall(r"^  (\d+) ", run("--help").stdout, re.MULTILINE) == documented != []


def test_version():
    assert __version__ in run("--version").stdout


@pytest.mark.parametrize(
    ("words", "completion"), [("up", "upgrade"), ("tune --cron", "--cronjobs"), ("rules krew", "krew-removed")]
)
def test_shell_completion(words, completion):
    request = {"COMP_WORDS": f"kubespray-migrator {words}", "COMP_CWORD": str(len(words.split()))}
    environment = {**os.environ, **request, "_KUBESPRAY_MIGRATOR_COMPLETE": "bash_complete"}
    done = subprocess.run([program("kubespray-migrator")], env=environment, capture_output=True, text=True)
    assert done.stdout == f"plain,{completion}\n"


def test_colour_is_for_terminals_unless_no_color_is_set():
    shutil.copytree(FIXTURES / "prod", "prod")
    assert "\x1b[32m+kubelet_status_report_frequency" in on_terminal("tune", "prod")
    assert "\x1b" not in on_terminal("tune", "prod", NO_COLOR="1")
    assert "\x1b" not in "".join(run("tune", "prod")[1:])


def test_a_terminal_never_shows_a_secret_even_where_git_needs_the_line():
    write(".", {"hosts.ini": HOSTS, "group_vars/all.yml": "kube_version: v1.31.4\nregistry_password: hunter2\n"})
    output = on_terminal("upgrade", "--from", "2.27", "--to", "2.28")
    assert "registry_password" in output and "hunter2" not in output


def test_many_inventories_get_a_progress_bar():
    write(".", {f"c{number}/hosts.ini": HOSTS for number in range(6)})
    assert "Planning" in on_terminal("tune")
    assert "Planning" not in run("tune").stderr


def test_a_bug_exits_3_without_the_text_of_its_exception():
    write(".", {"hosts.ini": HOSTS})
    script = (
        "import migrator.cli.tune\n"
        "migrator.cli.tune.plan_tuning = lambda *_: int('hunter' + '2')\n"
        "migrator.cli.run_as_program()\n"
    )
    done = subprocess.run([sys.executable, "-c", script, "tune", "--check"], capture_output=True, text=True)
    assert done.returncode == 3
    assert "ValueError" in done.stderr and "hunter2" not in done.stderr
