"""Recognise secrets by their name or shape, so that reports can leave them out."""

import re
from typing import Any

from migrator.values import Encrypted

MASK = "********"
_NAME = re.compile(
    r"passw|passphrase|(?:^|[_-])pass(?:$|[_-])|secret|token|credential|private|authorization|psk"
    r"|(?:^|[_-])(?:auth|key|pwd)$|(?:api|access|encryption|license|client)[_-]?key",
    re.IGNORECASE,
)
# Settings whose names merely speak of secrets.
_PLAIN_NAME = re.compile(r"(?:_enabled|_dir|_file|[_-]syncs|_secret_data|_token_auth)$")
_URL_CREDENTIALS = re.compile(r"(?<=://)[^/\s]+(?=@)|(?<=[?&]token=)[^&\s\"']+")
_ASSIGNMENT = re.compile(r"""(?<![\w.-])([\w.-]+)(?:\\?["'])?(?::[ \t]+|[ \t]*=[ \t]*|(?<=["']):)(?=\S)""")
_FLAG_BEFORE_VALUE = re.compile(r"(?<![\w.-])(--[\w.-]+)[ \t]+(?=[^\s#\\-])")
# In scripts: sshpass -p, docker login -p, curl -u user:password.
_PASSWORD_OPTION = re.compile(
    r"\b(?:sshpass|login)\b.{0,200}?\s-p\s*(?=\S)|\bcurl\b.{0,200}?\s(?:-u|--user)[\s=]*[^\s:]{0,100}:(?=\S)"
)
_HARMLESS = re.compile(r"""(?:true|false|yes|no|null|~|""|''|\{\}|\[\]|["']?\{\{\s*\w+\s*\}\}["']?)\s*$""", re.I)
_ENTRY = re.compile(r"""([\ufeff\s#-]*)["']?([\w.-]+)["']?:(?:\s|$)""")
_BLOCK_HEADER = re.compile(r"\s*(?:[!&]\S+\s*)?(?:[!&]\S+\s*)?(?:[|>][-+\d]*\s*)?(?:#.*)?$")
_KEY_MATERIAL = re.compile(r"[\s#]*[A-Za-z0-9+/=]{60,}\s*$")
_KEY_FENCE = re.compile(r"-----(BEGIN|END) [A-Z ]*PRIVATE KEY")


def is_secret_name(name: object) -> bool:
    return bool(_NAME.search(str(name))) and not _PLAIN_NAME.search(str(name))


def mask_value(name: object, value: Any) -> Any:
    """A copy of the value that is safe to show."""
    if isinstance(value, Encrypted):
        return MASK
    if is_secret_name(name) and value and not isinstance(value, bool):
        return MASK
    if isinstance(value, dict):
        return {key: mask_value(key, item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [mask_value("", item) for item in value]
    return "\n".join(mask_lines(value.split("\n"))) if isinstance(value, str) else value


def mask_lines(lines: list[str]) -> list[str]:
    """The lines of a YAML or INI file with what looks secret replaced. Line ends stay."""
    masked = []
    lead: str | None = None  # what precedes the key of the secret whose value may go on
    in_private_key = False
    for line in lines:
        shown = body = line.rstrip("\r\n")
        fences = _KEY_FENCE.findall(body)
        if not body.strip():
            pass
        elif in_private_key or fences or _KEY_MATERIAL.match(body) or (lead is not None and _continues(lead, body)):
            shown = body[: len(body) - len(body.lstrip())] + MASK
        elif (entry := _ENTRY.match(body)) and is_secret_name(entry[2]):
            lead = entry[1].removeprefix("\ufeff")
            shown = body if _BLOCK_HEADER.match(body, entry.end()) else _mask_line(body)
        else:
            shown, lead = _mask_line(body), lead if body.lstrip()[0] == "#" and "#" not in (lead or "") else None
        in_private_key = fences[-1] == "BEGIN" if fences else in_private_key
        masked.append(shown + line[len(body) :])
    return masked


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


def _mask_line(line: str) -> str:
    for assignment in sorted([*_ASSIGNMENT.finditer(line), *_FLAG_BEFORE_VALUE.finditer(line)], key=re.Match.end):
        if is_secret_name(assignment[1]) and not _HARMLESS.match(line, assignment.end()):
            line = line[: assignment.end()] + MASK
            break
    if option := _PASSWORD_OPTION.search(line):
        line = line[: option.end()] + MASK
    return _URL_CREDENTIALS.sub(MASK, line)
