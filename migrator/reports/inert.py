"""Keep text from an inventory from acting on a forge: no mention, command, closing keyword or broken fence."""

import re

from migrator.regex import Regex
from migrator.reports.text import printable

BREAK = "\u200b"
"""A zero-width space: people read past it, and no forge's pattern does."""
_SPAN = Regex(r"(`[^`]+`)")
# These act even inside code, because Prow, GitLab and the release-notes generator search the raw text.
_ACTS_ANYWHERE = Regex(
    r"^[ \t]*/(?=[a-z])"
    r"|\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?|reopen(?:s|ed)?)"
    r"(?=:?\s*(?:issues?\s+)?(?:[\w./-]{0,200}[#!]\d|\w{1,20}-\d|https?://))"
    r"|(?:/|(?<=```))release(?=-note)"
    r"|<!(?=--)",
    re.IGNORECASE | re.MULTILINE,
)
_ACTS_OUTSIDE_CODE = Regex(r"(?<![A-Za-z0-9])@(?=\w)|[#!](?=\d)|\bGH(?=-\d)", re.IGNORECASE)
_SKIPS_CI = Regex(r"\[(?=(?:skip|no|ci|actions)[ _-](?:ci|skip|actions)\])", re.IGNORECASE)


def disarmed(markdown: str) -> str:
    """For Markdown whose inventory text already stands in code."""
    return _ACTS_ANYWHERE.sub(rf"\g<0>{BREAK}", markdown)


def prose(text: str) -> str:
    """One line of Markdown from a sentence that quotes names in backticks, which a name may hold itself."""
    parts = _SPAN.split(printable(text))
    for index in range(0, len(parts), 2):
        plain = re.sub(r"[\\\[]", r"\\\g<0>", parts[index]).replace("`", "'").replace("<", "&lt;")
        plain = re.sub(r"&(?=#|commat;|num;)", "&amp;", plain)
        parts[index] = _ACTS_OUTSIDE_CODE.sub(rf"\g<0>{BREAK}", plain)
    return "".join(part or " " * (0 < index < len(parts) - 1) for index, part in enumerate(parts))


def plain_text(text: str) -> str:
    """For a commit message or a title, where backticks protect nothing."""
    text = re.sub(r"(?<= -e) (?=@)", "", text)  # Ansible takes -e@FILE too, so the command can still be pasted
    return _SKIPS_CI.sub(f"[{BREAK}", _ACTS_OUTSIDE_CODE.sub(rf"\g<0>{BREAK}", disarmed(text)))
