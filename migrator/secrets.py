"""Recognise secrets by their name or shape, so that reports can leave them out."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from migrator.regex import Regex
from migrator.secret_shapes import Span, secret_spans
from migrator.values import Encrypted

MASK = "********"
# Names are matched in lower case, with underscores between their words.
_NAME = Regex(
    r"pass_?w|pass_?phrase|(?:^|_)pass(?:$|_)|secret|token|credential|private|authorization|psk"
    r"|(?:^|_)(?:auth|key|pwd|pw|creds|cookie|storepass|keypass|requirepass|masterauth)$"
    r"|(?:api|access|encryption|license|client)_?key|(?:account|activation|auth)key$"
)
# Settings whose names merely speak of secrets.
_PLAIN_ENDINGS = (
    *("_enabled", "_syncs", "_secret_data", "_token_auth", "_stdin", "authorization_mode", "authorization_modes"),
    *("_dir", "_file", "_path", "_ttl", "_timeout", "_duration", "_expiration", "_checksum", "_digest", "_cert_hash"),
    *("secret_name", "secret_namespace", "token_name", "credential_name", "topology_key", "public_key"),
    *("_api_version", "_config_authorizers"),
)
_ASSIGNMENT = Regex(r"""(?<![\w.-])([\w.-]+)(?:\\?["'])?(?::[ \t]+|[ \t]*=[ \t]*|(?<=["']):)(?=\S)""")
_HARMLESS = Regex(r"""["']?(?:true|false|yes|no|null|~|\{\}|\[\]|\{\{\s*\w+\s*\}\}|["'])["']?\s*$""", re.I)
_ENTRY = Regex(r"""([\ufeff\s#-]*)["']?([\w.][\w.-]*)["']?:(?:\s|$)""")
_KEY_MATERIAL = Regex(r"[\s#]*(?!==)([A-Za-z0-9+/=]{60,})\s*$")

# These are seldom needed, and so are compiled on first use.
_BLOCK_HEADER = r"\s*(?:[!&]\S+(?:\s+|$)){0,2}(?:[|>][-+\d]*\s*)?(?:#.*)?$"
_KEY_FENCE = r"-----(BEGIN|END) [A-Z ]*PRIVATE KEY"
_FLAG_BEFORE_VALUE = r"""(?<![\w.-])(--?\w[\w.-]*)(?:[ \t]+|["']?,[ \t]*)(?=["']?[^\s#\\"'-])"""
_FLAG_AT_END = r"""(?<![\w.-])(--\w[\w.-]*)["']?(?:,| \\)?$"""
_ARGUMENT = r"""(\s*(?:- +)?)(?!["']?-|[\w.-]+:(?:\s|$)|[\s#\]])"""
# The path of a file, or a label of Kubernetes. Base64 can start with a slash, but has no dot.
_PLACE = (
    r"""["']?(?:(?:~|\.\.?|/(?:etc|home|opt|root|run|srv|usr|var)|[a-z.-]+\.io)/[\w./-]+"""
    r"""|(?:\{\{ ?\w+ ?\}\})?[\w./-]*\.(?:key|pem|crt|pub))(?![^\s"',\]}])"""
)
_Parts = list[tuple[int, re.Match[str]]]  # each with the number of its line
_PAIR_NAMES, _PAIR_VALUE = ("name", "key"), "value"
_ANY_PAIR_VALUE = r"""value(?<![\w.-]value)\\?["']?[:=]"""
_PAIR_PART = (
    r"""(?i)(?<![\w.-])(?:(?:name|key)\\?["']?[:=] *\\?["']?(?P<name>[\w.-]+)(?![\w.-]| +[a-z]+(?: |$))"""
    r"""|(?P<value>value)\\?["']?[:=] *)|(?P<opening>(?<![^\s\[,="'])\{(?![{%]))"""
)


def is_secret_name(name: object) -> bool:
    return _names_secret(str(name))


def may_be_secret(word: str) -> bool:
    """Of a word in an expression, whose value we cannot see."""
    return is_secret_name(word) or "vault" in word.lower()


@lru_cache(maxsize=4096)
def _names_secret(text: str) -> bool:
    if not text.islower():
        text = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", text).lower()
    text = text.replace("-", "_")
    return bool(_NAME.search(text)) and not text.endswith(_PLAIN_ENDINGS)


def name_of(key: object, mapping: Mapping[Any, Any]) -> object:
    """What the item is called. In `{name: DB_PASSWORD, value: x}`, that is not its key."""
    if key == "key" and ("operator" in mapping or "effect" in mapping):  # a toleration, taint or selector
        return "label"
    if str(key).lower() != _PAIR_VALUE:
        return key
    names = (item for other, item in mapping.items() if str(other).lower() in _PAIR_NAMES and isinstance(item, str))
    return next(filter(is_secret_name, names), key)


def mask_value(name: object, value: Any) -> Any:
    """A copy of the value that is safe to show."""
    if isinstance(value, Encrypted):
        return MASK
    if is_secret_name(name) and value and not is_plain(value):
        return MASK
    if isinstance(value, dict):
        return {key: mask_value(name_of(key, value), item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [mask_value(flag, item) for flag, item in zip(flags_before(value), value, strict=True)]
    return "\n".join(mask_lines(value.split("\n"), str(name))) if isinstance(value, str) else value


def is_plain(value: Any) -> bool:
    """Whether it is no secret, whatever its name."""
    if isinstance(value, str):
        return value.lower() in ("true", "false") or bool(re.fullmatch(_PLACE, value))
    return isinstance(value, bool)


def flags_before(items: Sequence[Any]) -> Iterator[str]:
    """For each item, the flag whose value it is, as in `[--password, x]`."""
    flag = ""
    for item in items:
        is_flag = isinstance(item, str) and item.startswith("-")
        yield "" if is_flag else flag
        flag = item if is_flag and "=" not in item and " " not in item else ""


def mask_lines(lines: list[str], name: str = "", wanted: Container[str] | None = None) -> list[str]:
    """The lines of a file, or of the named value, with what looks secret replaced. Line ends stay.

    A line that is not among the `wanted` ones may be replaced whole, which saves searching it.
    """
    bodies = [line.rstrip("\r\n") for line in lines]
    pair_values = _pair_values(bodies)
    masked = []
    lead: str | None = None  # what precedes the key of the secret whose value may go on
    in_private_key, previous = False, ""
    for number, body in enumerate(bodies):
        shown, starts = body, pair_values.get(number, [])
        is_wanted = wanted is None or lines[number] in wanted
        fences = re.findall(_KEY_FENCE, body) if "PRIVATE KEY" in body else []
        is_key = in_private_key or fences or _is_key_material(body, previous or name)
        if not body.strip():
            pass
        elif is_key or (lead is not None and _continues(lead, body)):
            shown = body[: len(body) - len(body.lstrip())] + MASK
        elif (entry := _ENTRY.match(body)) and (is_secret_name(entry[2]) or (starts and entry[2].lower() == "value")):
            lead = entry[1].removeprefix("\ufeff")
            shown = body if re.match(_BLOCK_HEADER, body[entry.end() :]) else _mask_line(body, name, *starts)
        else:
            owner = previous if previous.endswith((":", ">-")) else name
            shown = _mask_line(body, owner, *starts, *_argument(previous, body)) if is_wanted else MASK
            lead = lead if body.lstrip()[0] == "#" and "#" not in (lead or "") else None
        in_private_key = fences[-1] == "BEGIN" if fences else in_private_key
        masked.append(shown + lines[number][len(body) :])
        previous = body
    return masked


def mask_shapes(text: str) -> str:
    """For prose, where `token: ...` starts a cause and not a secret."""
    return "\n".join(_without(line, secret_spans(line)) for line in text.split("\n"))


def mask_every_value(lines: list[str]) -> list[str]:
    """For a file that is secret as a whole. Only the names of its variables stay."""
    masked = []
    for line in lines:
        body = line.rstrip("\r\n")
        entry = _ENTRY.match(body)
        name = f"{entry[2]}: " if entry and not entry[1] else ""
        masked.append(name + MASK + line[len(body) :] if body.strip() not in ("", "---") else line)
    return masked


def _continues(lead: str, line: str) -> bool:
    """Whether the line is part of the value of a key with this lead, which may be commented out."""
    if "#" in lead and not line.lstrip().startswith("#"):
        return False
    rest = line.lstrip(" \t#" if "#" in lead else " \t")
    depth = len(line) - len(rest)
    return depth > len(lead) or (depth == len(lead) and rest.startswith("- "))


def _is_key_material(line: str, label: str) -> bool:
    if not (match := _KEY_MATERIAL.match(line)):
        return False
    return not (re.fullmatch("[0-9a-f]+", match[1]) and re.search("(?i)sum|sha|digest|hash", label))


def _pair_values(lines: list[str]) -> dict[int, list[int]]:
    """By line, where each `value` starts whose `name` is that of a secret. Either may come first."""
    found: dict[int, list[int]] = {}
    if not re.search(_ANY_PAIR_VALUE, "\n".join(lines).lower()):
        return found
    for parts in _mappings(lines):
        if any(part["name"] and is_secret_name(part["name"]) for _, part in parts):
            for number, part in parts:
                if part["value"]:
                    found.setdefault(number, []).append(part.end())
    return found


def _mappings(lines: list[str]) -> list[_Parts]:
    """The names and values of each. Those in braces belong together, and so do those in one column of a block."""
    mappings: list[_Parts] = []
    blocks: list[tuple[int, _Parts]] = []
    braced: _Parts | None = None
    for number, line in enumerate(lines):
        text = line.lstrip(" \t#")
        indent, column = len(line) - len(text), len(line) - len(text.lstrip("- "))
        if text.startswith("- ") or _ENTRY.match(line):
            while blocks and blocks[-1][0] > indent:
                blocks.pop()
        if not blocks or blocks[-1][0] < column:
            blocks.append((column, []))
            mappings.append(blocks[-1][1])
        open_braces = line.count("{") - line.count("}") + (braced is not None)
        for part in re.finditer(_PAIR_PART, line):
            if part["opening"]:
                mappings.append(braced := [])
            else:
                (blocks[-1][1] if braced is None else braced).append((number, part))
        braced = braced if open_braces > 0 else None
    return mappings


def _argument(previous: str, line: str) -> Iterator[int]:
    """Where the value starts of a secret flag that ended the line before."""
    flag = re.search(_FLAG_AT_END, previous) if "--" in previous else None
    if flag and is_secret_name(flag[1]) and (start := re.match(_ARGUMENT, line)):
        yield start.end()


@lru_cache(maxsize=4096)  # thousands of hosts and inventories have the same lines
def _mask_line(line: str, name: str, *named_elsewhere: int) -> str:
    """A named secret takes the rest of the line. The numbers are where those start that another line names."""
    named = [*_ASSIGNMENT.finditer(line), *(re.finditer(_FLAG_BEFORE_VALUE, line) if "-" in line else ())]
    starts = [*named_elsewhere, *(match.end() for match in named if is_secret_name(match[1]))]
    spans = list(secret_spans(line, name))
    for start in sorted(starts):
        if start < len(line) and not _HARMLESS.match(line, start) and not re.compile(_PLACE).match(line, start):
            return _without(line, [*spans, (start, len(line))])
    return _without(line, spans)


def _without(line: str, spans: Iterable[Span]) -> str:
    pieces: list[str] = []
    position = 0
    for start, end in sorted(spans):
        if start > position or not pieces:
            pieces += [line[position:start], MASK]
        position = max(position, end)
    return "".join([*pieces, line[position:]])
