"""Try a pattern from the configuration file on the lines of a text."""

import json
import re
import subprocess
import sys

from migrator.limits import PATTERN_SECONDS, LimitExceeded

Span = tuple[int, int]
_PROGRAM = """
import json, re, sys
pattern, lines = json.load(sys.stdin)
json.dump([[match.span(1) for match in re.finditer(pattern, line)] for line in lines], sys.stdout)
"""


def group_spans(pattern: re.Pattern[str], lines: list[str], is_trusted: bool) -> list[list[Span]]:
    """For each line. Nothing can interrupt the matcher, so somebody else's pattern gets a process that can be ended."""
    if is_trusted:
        return [[match.span(1) for match in pattern.finditer(line)] for line in lines]
    command, task = [sys.executable, "-I", "-S", "-c", _PROGRAM], json.dumps([pattern.pattern, lines])
    try:
        done = subprocess.run(command, input=task, text=True, capture_output=True, timeout=PATTERN_SECONDS, check=True)
    except subprocess.SubprocessError:
        raise LimitExceeded(f"`pattern` did not finish within the limit of {PATTERN_SECONDS} seconds") from None
    return [[(start, end) for start, end in spans] for spans in json.loads(done.stdout)]
