"""Many hosts in few words."""

import re
from collections.abc import Iterable
from itertools import groupby

from migrator.regex import Regex

_NUMBERED = Regex(r"(.*?)([0-9]{1,9})([^0-9]*)", re.DOTALL)


def folded(names: Iterable[str]) -> list[str]:
    """Runs of three or more as Ansible's ranges, such as worker-[01:12], so that a ticket can name every host."""
    families: dict[tuple[str, ...], list[str]] = {}
    for name in names:
        if match := _NUMBERED.fullmatch(name):
            families.setdefault((match[1], match[3]), []).append(match[2])
        else:
            families[name,] = []
    result = []
    for affixes, numbers in families.items():
        result += [] if numbers else [affixes[0]]
        for _, pairs in groupby(enumerate(sorted(numbers, key=int)), lambda pair: int(pair[1]) - pair[0]):
            run = [number for _, number in pairs]
            is_range = len(run) > 2 and all(number == str(int(number)).zfill(len(run[0])) for number in run)
            result += [part.join(affixes) for part in ([f"[{run[0]}:{run[-1]}]"] if is_range else run)]
    return result
