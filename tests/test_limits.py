"""Past a limit, a run exits 3 within bounded memory, names the file and the limit, and writes nothing."""

import json
import resource
import subprocess
import sys

import pytest

from tests.support import HOSTS, ROOT, read, write

VARS, MAPPING = "group_vars/all.yml", "kubelet_config_extra_args"
TUNE = ("tune", "prod", "--release", "2.31", "--write")
SIZE, DEPTH, NODES, MANY, JINJA = "16 MiB", "100 levels", "1,000,000 nodes", "100,000 hosts", "1,000,000 characters"


def lines(template, count):
    return "".join(template.format(n=n, next=n + 1) for n in range(count))


def expression(text):
    return f'{MAPPING}: "{{{{ {text} }}}}"\n'


def chain(length):
    return HOSTS + lines("[g{n}:children]\ng{next}\n", length) + f"[g{length}]\nw1\n"


PAST_A_LIMIT = {
    "large file": (VARS, lambda: "#" * (16 * 2**20 + 1), SIZE),
    "large hosts file": ("hosts.ini", lambda: HOSTS + "#" * 16 * 2**20, SIZE),
    "deep flow": (VARS, lambda: "a: " + "[" * 200_000 + "]" * 200_000, DEPTH),
    "deep block": (VARS, lambda: "a:\n" + "- " * 200_000 + "x\n", DEPTH),
    "deep JSON": (VARS, lambda: '{"a":' * 200_000 + "1" + "}" * 200_000, DEPTH),
    "deep aliases": (VARS, lambda: "a0: &a0 [1]\n" + lines("a{next}: &a{next} [*a{n}]\n", 200), DEPTH),
    "alias in its own anchor": (VARS, lambda: "a: &a [*a]\n", DEPTH),
    "deep YAML hosts": ("hosts.yml", lambda: "kube_node: " + "{children: {g: " * 200 + "}}" * 200, DEPTH),
    "deep INI value": ("hosts.ini", lambda: HOSTS + "[all:vars]\na=" + "[" * 150 + "]" * 150, DEPTH),
    "alias bomb": (VARS, lambda: "a0: &a0 [1]\n" + lines("a{next}: &a{next} [*a{n}, *a{n}, *a{n}]\n", 40), NODES),
    "merge bomb": (VARS, lambda: "a0: &a0 {k: 1}\n" + lines("a{next}: &a{next} {{<<: [*a{n}, *a{n}]}}\n", 40), NODES),
    "many nodes": (VARS, lambda: "a: [" + "1," * 8_000_000 + "]", NODES),
    "many JSON nodes": (VARS, lambda: '{"a": [' + "[]," * 5_000_000 + "1]}", NODES),
    "many nested JSON nodes": (VARS, lambda: '{"a": [' + "[[[[[[[[]]]]]]]]," * 900_000 + "1]}", NODES),
    "many INI nodes": ("hosts.ini", lambda: HOSTS + "[all:vars]\na=[" + "1," * 8_000_000 + "]", "100,000 characters"),
    "range": ("hosts.ini", lambda: HOSTS + "[kube_node]\nn[1:99999999999999999999999]\n", MANY),
    "ranges in one name": ("hosts.ini", lambda: HOSTS + "[kube_node]\nn[1:999]-[1:999]-[1:999]\n", MANY),
    "ranges that add up": ("hosts.ini", lambda: HOSTS + "[kube_node]\n" + lines("r{n}-[1:60000]\n", 1000), MANY),
    "repeated range": ("hosts.ini", lambda: HOSTS + "[kube_node]\n" + "n[1:90000] a=1 b=1\n" * 1000, NODES),
    "long range": ("hosts.ini", lambda: HOSTS + "[kube_node]\n" + "n" * 50_000 + "[1:90000]\n", "1,000 characters"),
    "hosts": ("hosts.ini", lambda: HOSTS + "[kube_node]\n" + lines("n{n}\n", 1_000_000), MANY),
    "group cycle": ("hosts.ini", lambda: HOSTS + "[kube_node:children]\nk8s_cluster\n", "cycle"),
    "YAML group cycle": ("hosts.yml", lambda: "kube_node: {children: {a: {children: {kube_node: }}}}", "cycle"),
    "chain of groups": ("hosts.ini", lambda: chain(5000), DEPTH),
    "doubling text": (
        VARS,
        lambda: expression("a0") + lines('a{n}: "' + "{{{{ a{next} }}}}" * 9 + '"\n', 20) + "a20: x\n",
        JINJA,
    ),
    "doubling lists": (
        VARS,
        lambda: expression("a0") + lines("a{n}: [" + '"{{{{ a{next} }}}}",' * 9 + "]\n", 20) + "a20: x\n",
        JINJA,
    ),
    "deep references": (
        VARS,
        lambda: expression("a0") + lines("a{n}: " + "[" * 90 + '"{{{{ a{next} }}}}"' + "]" * 90 + "\n", 20),
        DEPTH,
    ),
    "repetition": (VARS, lambda: expression("'x' * 10 ** 10"), JINJA),
    "power": (VARS, lambda: expression("9 ** (9 ** 9)"), JINJA),
    "filters": (VARS, lambda: expression("'xx'" + " | replace('x', 'xxxxxxxxxx')" * 12), JINJA),
}


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


def inventory(name, text):
    return write("prod", ({} if name.startswith("hosts.") else {"hosts.ini": HOSTS}) | {name: text})


def run_capped(*arguments):
    start = f"import sys; sys.path.insert(0, {str(ROOT)!r}); from migrator.__main__ import run; run()"
    command = [sys.executable, "-c", start]
    cap = capped if sys.platform == "linux" else None
    return subprocess.run([*command, *arguments], preexec_fn=cap, capture_output=True, text=True)


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_past_a_limit(case):
    name, text, limit = PAST_A_LIMIT[case]
    before = read(inventory(name, text()))
    done = run_capped(*TUNE)
    assert done.returncode == 3, done.stderr[-2000:]
    assert f"prod/{name}" in done.stderr
    assert limit in done.stderr
    assert len(done.stderr) < 500
    assert read("prod") == before


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (VARS, f"{MAPPING}: {json.dumps(nested(99))}\n"),
        (VARS, json.dumps({MAPPING: nested(99)})),
        ("hosts.ini", chain(99)),
        ("hosts.ini", HOSTS + "[kube_node]\nn[1:99998]\n"),
        (VARS, "a: '{{ b }}'\nb: '{{ a }}'\n" + expression("a")),
        (VARS, expression(" ~ ".join(["('x' * 100000)"] * 200))),
        (VARS, json.dumps({"text": "," * 1_100_000})),
        (VARS, expression("(" * 5000 + "{}" + ")" * 5000)),
        (VARS, expression("{'a': ('a' * 40 ~ '!') is match('(a+)+$')}")),
        (VARS, f'{MAPPING}: {{a: "{{% for i in range(10 ** 9) %}}x{{% endfor %}}"}}\n'),
    ],
    ids=[
        "YAML",
        "JSON",
        "groups",
        "hosts",
        "circular variables",
        "long sum",
        "commas",
        "brackets",
        "backtracking",
        "loop",
    ],
)
def test_up_to_a_limit(name, text):
    inventory(name, text)
    done = run_capped(*TUNE)
    assert done.returncode == 0, done.stderr[-2000:]
    assert any("concurrent-cron-job-syncs" in text for text in read("prod").values())
