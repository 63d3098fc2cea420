"""What must hold for any text. Wherever another implementation exists, it is the judge."""

import contextlib
import os
import random
import re
import tempfile
import warnings
import zlib
from fractions import Fraction

import jinja2

from migrator import limits
from migrator.catalog.kubernetes import seconds
from migrator.editing import jinja
from migrator.editing.operations import CannotEdit
from migrator.editing.yaml_editor import edit_yaml, excerpt
from migrator.errors import FileError
from migrator.inventory import host_patterns, sandbox
from migrator.syntax import document
from migrator.syntax.outline import outline
from migrator.values import MISSING, same
from tests.editing.generating import Author, intended
from tests.inventory import resolving
from tests.support import FIXTURES, HOSTS, ansible

warnings.simplefilter("ignore")
_JINJA = jinja2.Environment()
_UNITS = {"ns": 1, "us": 10**3, "µs": 10**3, "μs": 10**3, "ms": 10**6, "s": 10**9, "m": 60 * 10**9, "h": 3600 * 10**9}


def _is_unfit_for_ansible(text: str) -> bool:
    """Ansible has no limits, so long ranges stall it; and it takes whatever starts like an IPv6 address for one."""
    if any("::" in inside or inside.count(":") > 5 for inside in re.findall(r"\[(.*)\]:\d", text)):
        return True
    return any(re.search(r"(?:\d_?){3}", bounds) for bounds in re.findall(r"\[[^\]]*", text)) or any(
        len(re.findall(r"\[[^\]]*:", line)) > 2 for line in text.split("\n")
    )


def ini(text: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        with open(path := os.path.join(folder, "hosts.ini"), "w", encoding="utf-8", newline="") as file:
            file.write(text)
        try:
            found = resolving.host_vars([path])
        except FileError as error:
            found = None
            if re.search("byte order mark|UTF-16|the limit", error.cause):  # refused on purpose
                return
        if _is_unfit_for_ansible(text) or text.startswith(("#!", "$ANSIBLE_VAULT")):
            return
        try:
            expected = ansible.host_vars(path)
        except ansible.Refused:
            expected = None
    assert same(found, expected), (found, expected)


def ranges(text: str) -> None:
    from ansible.plugins.inventory import BaseInventoryPlugin

    found = expected = None
    with contextlib.suppress(ValueError):
        found = host_patterns.expand(text)
        assert len(found[0]) <= limits.HOSTS
    if not _is_unfit_for_ansible(text) and text.isprintable():
        with contextlib.suppress(Exception):
            expected = BaseInventoryPlugin()._expand_hostpattern(text)
        assert found == expected, (found, expected)


def durations(text: str) -> None:
    """Against the grammar of Go's time.ParseDuration, in exact arithmetic."""
    sign, body = (text[0], text[1:]) if text[:1] in ("+", "-") else ("", text)
    pieces = re.split(r"([^0-9.]+)", body)
    pairs = list(zip(pieces[:-1:2], pieces[1::2], strict=True))
    is_valid = pairs and not pieces[-1]
    is_valid = is_valid and all(
        unit in _UNITS and number.count(".") < 2 and number.strip(".") for number, unit in pairs
    )
    nanoseconds = sum(Fraction(number) * _UNITS[unit] for number, unit in pairs) if is_valid else None
    found = seconds(text)
    if body == "0":
        assert found == 0
    elif nanoseconds is None or nanoseconds >= 2**63:
        assert found is None
    elif nanoseconds < 2**62:  # floats blur the last few microseconds below the bound, at 292 years
        assert found is not None
        assert abs(found * 10**9 - (-nanoseconds if sign == "-" else nanoseconds)) <= 1 + nanoseconds / 10**12


def expressions(text: str) -> None:
    with contextlib.suppress(limits.LimitExceeded):
        sandbox.render(text, lambda name: {"old": {"a": [1, "x"]}, "b": "text"}.get(name, MISSING))
    renamed = jinja.replace_variables(text, {"old": "zzzz"})
    jinja.replace_variables(text, {"old[]": "a[{}]", "b": "c | d"})
    jinja.rename_groups(jinja.rename_filters(text, {"old": "a.b"}), {"old": "new"})
    with contextlib.suppress(CannotEdit):
        jinja.append_filter(text, "list")
    try:
        tree = _JINJA.parse(text)
    except (jinja2.TemplateError, RecursionError, ValueError, SyntaxError):
        return
    called = {id(call.node) for call in tree.find_all(jinja2.nodes.Call)}
    uses = [node for node in tree.find_all(jinja2.nodes.Name) if node.name == "old"]
    if "zzzz" not in text and all(node.ctx == "load" and id(node) not in called for node in uses):
        names = [node.name for node in _JINJA.parse(renamed).find_all(jinja2.nodes.Name)]
        assert (names.count("old"), names.count("zzzz")) == (0, len(uses))


def editor(text: str) -> None:
    """An edit gives the intended data or is refused; it never crashes."""
    try:
        data = document.load("", text) or {}
    except FileError:
        return
    if not isinstance(data, dict):
        return
    list(outline(text).duplicates())
    operations = Author(random.Random(zlib.crc32(text.encode()))).operations(data, 3)
    with contextlib.suppress(CannotEdit):
        excerpt(text, operations[0].route)
        assert same(document.load("", edit_yaml(text, operations)) or {}, intended(data, operations))


TARGETS = {
    "ini": (
        ini,
        [HOSTS, "n[1:3]:22 a=1 b=\"{'c': [2]}\" # why\n[g]\nn1 c=a\\ b\n[g:vars]\nansible_group_priority=2\n"],
    ),
    "ranges": (ranges, ["n[01:10:2].example.org:22", "[a:f]-[1:2]", "[2001:db8::[1:3]]:22", "[::ffff:10.0.0.1]:22"]),
    "durations": (durations, ["1h30m", "-1.5s", ".5ms", "0", "5µs", "2562047h47m16s"]),
    "jinja": (
        expressions,
        [
            "{{ old.a | map('string') | join(b) ~ hostvars[b]['old'] if old is defined else {'old': 2 ** 3} }}",
            "{%- if not old %}{# old #}{% elif b %}{% raw %}{{ old }}{% endraw %}{% endif -%}",
            "{% for x in old %}{% set y = x * 2 %}{{ y | default(old, boolean=true) }}{% endfor %}",
        ],
    ),
    "editor": (editor, [path.read_bytes().decode(errors="ignore") for path in (FIXTURES / "yaml-forms").iterdir()]),
}
