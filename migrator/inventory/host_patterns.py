"""Host patterns such as `node[01:20].example.org:2222`."""

import re
from collections.abc import Sequence

from migrator import limits
from migrator.regex import Regex

TOO_MANY_HOSTS = f"has more than the limit of {limits.HOSTS:,} hosts"
_WITH_PORT = (Regex(r"\[(.+)\]:([0-9]+)"), Regex(r"((?:[^:\[\]]|\[[^\]]*\])*):([0-9]+)"))
_ADDRESS_RANGE = Regex(r"\[(?:[a-z]:[a-z]|\d+:\d+)(?::\d+)?\]", re.IGNORECASE)
_HEX_RANGE = Regex(r"(?<![^:])\[[0-9a-f]+:[0-9a-f]+(?::\d+)?\](?![^:])", re.IGNORECASE)
_LABEL = Regex(r"\w[\w-]*(?<![_-])")


def expand(pattern: str) -> tuple[list[str], int | None]:
    """The host names and the port. Raises ValueError for a pattern that Ansible rejects."""
    if "[" not in pattern and ":" not in pattern:
        return [pattern], None
    if len(pattern) > limits.HOST_PATTERN:
        raise ValueError(f"a host pattern is longer than the limit of {limits.HOST_PATTERN:,} characters")
    rest, port = _split_port(pattern)
    names = [""]
    while names and "[" in rest:
        pieces = rest.replace("[", "|", 1).replace("]", "|", 1).split("|")
        if len(pieces) != 3:
            raise ValueError("a host range lacks its closing bracket, or holds a |")
        head, bounds, rest = pieces
        items, width = _items(bounds), _width(bounds)
        if len(names) * len(items[: limits.HOSTS + 1]) > limits.HOSTS:
            raise ValueError(TOO_MANY_HOSTS)
        names = [name + head + str(item).zfill(width) for name in names for item in items]
    return [name + rest for name in names], port


def _split_port(pattern: str) -> tuple[str, int | None]:
    address, port = pattern, None
    for form in _WITH_PORT:
        if found := form.fullmatch(address):
            address, port = found[1], int(found[2])
    return (address, port) if port is not None and _is_address(address) else (pattern, None)


def _is_address(address: str) -> bool:
    if all(_LABEL.fullmatch(label) for label in _ADDRESS_RANGE.sub("0", address).split(".")):
        return True
    import ipaddress

    try:
        ipaddress.IPv6Address(_HEX_RANGE.sub("0", address))
    except ValueError:
        return False
    return True


def _width(bounds: str) -> int:
    first = bounds.partition(":")[0]
    return len(first) if first.startswith("0") else 0


def _items(bounds: str) -> Sequence[int | str]:
    parts = bounds.split(":")
    if len(parts) not in (2, 3) or not parts[1]:
        raise ValueError("a host range must be [first:last] or [first:last:step]")
    first, last = parts[0] or "0", parts[1]
    if _width(bounds) > 1 and len(first) != len(last):
        raise ValueError("both ends of a zero-padded host range need the same length")
    from string import ascii_letters as letters

    if first in letters and last in letters and letters.index(first) > letters.index(last):
        raise ValueError("a host range must not end before it begins")
    try:
        step = int(parts[2]) if len(parts) == 3 else 1
        if first in letters and last in letters:
            return letters[letters.index(first) : letters.index(last) + 1 : step]
        return range(int(first), int(last) + 1, step)
    except ValueError:
        raise ValueError("a host range must run over numbers or single letters, by a step other than 0") from None
