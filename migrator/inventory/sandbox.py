"""Evaluate plain Jinja: expressions and `if`, with a few of Ansible's filters. No lookups, loops or macros."""

import json
import operator
import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, reduce
from typing import Any, cast

import jinja2
from jinja2 import nodes
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from migrator import limits
from migrator.inventory import addresses, folding
from migrator.inventory.expansion import TOO_LARGE, Unknown, Unresolved, is_known, weigh
from migrator.limits import LimitExceeded
from migrator.values import MISSING, leaves, merged, truthy

_PLAIN_FILTERS = (
    *("abs", "first", "float", "int", "items", "last", "length", "count", "list", "lower", "map", "max", "min"),
    *("reject", "rejectattr", "select", "selectattr", "sort", "string", "trim", "unique", "upper"),
)
_METHODS = {"endswith", "get", "items", "keys", "lower", "lstrip", "rstrip", "split", "startswith", "strip", "values"}
_MOST_ENLARGEMENTS = 100  # each may give a result as large as the limit
_PLAIN_TYPES = frozenset({str, int, bool, type(None)})
_COMPARISONS = {"==": "eq", "=": "eq", "!=": "ne", "<>": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


def _within_limit(size: float) -> None:
    if size > limits.JINJA_SIZE:
        raise LimitExceeded(TOO_LARGE)


def safe_pattern(pattern: str, subject: str) -> re.Pattern[str]:
    """Only patterns that cannot backtrack for long: nothing can interrupt the matcher."""
    bare = re.sub(r"\\.|\[[^\]]*\]|\(\?", "x", pattern)
    if len(subject) > 200 or re.search(r"\)[*+{]", bare) or len(re.findall(r"[*+{]", bare)) > 3 or len(bare) > 100:
        raise Unresolved
    if len(re.findall(r"[?|]", bare)) > 8:
        raise Unresolved
    return re.compile(pattern)


def _replace(text: Any, old: Any, new: Any) -> str:
    _within_limit(str(text).count(str(old)) * len(str(new)))
    return str(text).replace(str(old), str(new))


def _regex_replace(text: Any, pattern: str = "", replacement: str = "") -> str:
    _within_limit(len(str(text)) * len(replacement))
    return safe_pattern(pattern, str(text)).sub(replacement, str(text))


def _regex_search(text: Any, pattern: str) -> str | None:
    return match[0] if (match := safe_pattern(pattern, str(text)).search(str(text))) else None


def _join(items: Any, separator: str = "") -> str:
    texts = [str(item) for item in items]
    _within_limit(len(texts) * len(separator))
    return separator.join(texts)


def _combine(*parts: Any, recursive: bool = False) -> Any:
    mappings = [item for part in parts for item in (part if isinstance(part, list) else [part])]
    if not all(isinstance(mapping, dict) for mapping in mappings):
        raise Unresolved
    return reduce(merged if recursive else operator.or_, mappings, {})


def _is_defined(value: Any) -> bool:
    if isinstance(value, Unknown) and not value.is_set:
        raise Unresolved
    return not isinstance(value, jinja2.Undefined)


def _default(value: Any, fallback: Any = "", boolean: bool = False) -> Any:
    return value if _is_defined(value) and (not boolean or value) else fallback


def _version(value: Any, other: Any, comparison: str = "eq") -> bool:
    left, right = ([int(part) for part in re.findall(r"\d+", str(item))] for item in (value, other))
    return bool(getattr(operator, _COMPARISONS.get(comparison, comparison))(left, right))


def _guarded(function: Callable[..., Any], takes_unknown_parts: bool = False) -> Callable[..., Any]:
    def guarded(*args: Any, **kwargs: Any) -> Any:
        if any(isinstance(arg, Unknown) for arg in args) or not (takes_unknown_parts or is_known(args)):
            raise Unresolved
        result = function(*args, **kwargs)
        result = list(result) if isinstance(result, Iterator) else result
        weigh(result)
        return result

    guarded.__dict__.update(getattr(function, "__dict__", {}))
    return guarded


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**", "%"})

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        numbers = [item for item in (left, right) if isinstance(item, int | float)]
        if len(numbers) < 2 and operator != "*":
            raise Unresolved
        if len(numbers) == 1:
            _within_limit(numbers[0] * (weigh([left, right]) + 1))
        elif operator == "**":
            _within_limit(abs(right) * max(int(left).bit_length(), 1))
        elif len(numbers) == 2:
            _within_limit(int(left).bit_length() + int(right).bit_length())
        return super().call_binop(context, operator, left, right)

    def is_safe_callable(self, obj: Any) -> bool:
        return isinstance(getattr(obj, "__self__", None), str | dict) and obj.__name__ in _METHODS


@cache
def sandboxed() -> _Sandbox:
    environment = _Sandbox(
        undefined=jinja2.StrictUndefined, optimized=False, trim_blocks=True, keep_trailing_newline=True
    )
    environment.globals.clear()
    filters: dict[str, Callable[..., Any]] = {
        **{name: environment.filters[name] for name in _PLAIN_FILTERS},
        "bits_for": addresses.bits_for,
        "bool": truthy,
        "combine": _combine,
        "join": _join,
        "prefix_length": addresses.prefix_length,
        "regex_replace": _regex_replace,
        "regex_search": _regex_search,
        "replace": _replace,
        "split": lambda text, *args: str(text).split(*args),
        "ternary": lambda test, yes, no: yes if test else no,
        "to_json": lambda value: json.dumps(value),
    }
    by_shape = ("combine", "length", "count", "list", "first", "last", "map", "selectattr", "rejectattr")
    environment.filters = {name: _guarded(function, name in by_shape) for name, function in filters.items()}
    environment.filters |= {f"ansible.builtin.{name}": function for name, function in environment.filters.items()}
    environment.filters |= {"default": _default, "d": _default}
    tests: dict[str, Callable[..., Any]] = {
        **cast("dict[str, Callable[..., Any]]", environment.tests),
        "address_range": addresses.is_range,
        "inside_range": addresses.is_inside,
        "ipv4_address": addresses.is_ipv4,
        "version": _version,
        "match": lambda text, pattern: bool(safe_pattern(pattern, str(text)).match(str(text))),
        "search": lambda text, pattern: _regex_search(text, pattern) is not None,
    }
    environment.tests = {name: _guarded(function, True) for name, function in tests.items()}
    environment.tests |= {"defined": _is_defined, "undefined": lambda value: not _is_defined(value)}
    return environment


@lru_cache(maxsize=4096)
def _compile(text: str) -> tuple[list[str], Callable[[dict[str, Any]], Any]]:
    """Each use of a variable, and a function that gives the result: a value for a lone expression, else text."""
    environment = sandboxed()
    tree = environment.parse(text)
    inside = list(tree.find_all(nodes.Node))
    if any(not isinstance(node, nodes.Output | nodes.If) for node in inside if isinstance(node, nodes.Stmt)):
        raise Unresolved
    if sum(isinstance(node, (nodes.Mul, nodes.Pow, nodes.Filter)) for node in inside) > _MOST_ENLARGEMENTS:
        raise Unresolved
    uses = [node.name for node in inside if isinstance(node, nodes.Name)]
    parts = tree.body[0].nodes if len(tree.body) == 1 and isinstance(tree.body[0], nodes.Output) else []
    parts = [part for part in parts if not (isinstance(part, nodes.TemplateData) and part.data == "\n")]
    if len(parts) != 1 or isinstance(parts[0], nodes.TemplateData):
        return uses, environment.from_string(tree).render
    value_of = folding.evaluator(environment, parts[0])
    ending = "\n" if text.endswith("}}\n") and not text.endswith("-}}\n") else ""

    def evaluate(variables: dict[str, Any]) -> Any:
        result = value_of(variables)
        return result + ending if isinstance(result, str) else result

    return uses, evaluate


def render(text: str, variable: Callable[[str], Any], recurs: bool = False) -> Any:
    """The template's value, or Unknown. One that `recurs` is remembered for the same plain values."""
    try:
        uses, _ = _compile(text)
    except (jinja2.TemplateError, Unresolved, RecursionError, SyntaxError, ValueError, MemoryError):
        return Unknown(text)
    variables = {name: value for name in set(uses) if (value := variable(name)) is not MISSING}
    if recurs and _PLAIN_TYPES.issuperset(map(type, variables.values())):
        return _remembered(text, **variables)
    return _rendered(text, variables)


@lru_cache(maxsize=4096, typed=True)
def _remembered(text: str, /, **variables: Any) -> Any:
    return _rendered(text, variables)


def _rendered(text: str, variables: dict[str, Any]) -> Any:
    uses, function = _compile(text)
    sizes = {name: weigh(value) for name, value in variables.items()}
    _within_limit(sum(sizes.get(name, 0) for name in uses))
    try:
        result = function(variables)
    except LimitExceeded:
        raise
    except Exception:  # an expression can fail in any way that Python can
        return Unknown(text)
    plain = (str, int, float, bool, type(None), Unknown)
    return result if all(isinstance(leaf, plain) for leaf in leaves(result)) else Unknown(text)
