"""Find the secrets in a line that no name gives away: in addresses, in commands, and tokens with a known prefix.

Each expression takes linear time. It is compiled when a line first passes the text test before it, which keeps the
start of a run quick.
"""

import re
from collections.abc import Iterator

Span = tuple[int, int]

# A plain reference belongs to the word around it, although it has spaces.
_REFERENCE = r"\{\{[\w .|]*\}\}"
_WORD = rf"(?:{_REFERENCE}|\S)+"
_DIGEST = r"(?i)@(?:sha\d+:|\{\{ ?[\w.]{0,80}(?:digest|sha|checksum))"
_PORT = r":(?:\d*|\{\{[\w .|]*port[\w .|]{0,40}\}\})$"
_DOMAIN = r"(?:[\w-]+\.)+[A-Za-z]{2,}(?![\w.-])"
_HOST = rf"(?!v\d+(?![A-Za-z\d]))[A-Za-z\[{{]|\d+\.\d+\.\d+\.\d|{_DOMAIN}"
_USER = r"(?:(?<![\w.%+@/-])([\w.%+@-]+)|\}\}|^[\"']?):"
# What stands before a colon and a mail address without being a user.
_LABELS = {"email", "group", "mail", "mailto", "oidc", "serviceaccount", "sip", "system"}
_SIGNATURE = (
    r"(?i)(?:^|[\s\"'?&;])(?:sig|(?:[xq]-(?:[a-z]{2,5}-)?)?signature)=([^&\s\"']+)"
    r"|[?&;~](?:auth|code|hmac|jwt|sas|sign|temp_url_sig|token)=([^&\s\"']+)|[?&]md5=([\w=-]{1,44})&expires="
)
_WEBHOOK = (
    r"(?i)(?:hooks\.slack\.com/\w+/|hooks\.zapier\.com/|/api/webhooks/|\.office\.com/webhook\w{0,2}/"
    r"|api\.telegram\.org/bot|\.pagerduty\.com/integration/|hc-ping\.com/)([^\s\"']+)"
)
_HOOK_PATH = r"/(?:web)?hooks?/([\w/=-]+)(?![\w/=.-])"
_LAST_SEGMENT = r"/(?!v\d(?:alpha|beta))([\w=-]{6,})/?(?![^\s\"'?])"
_TOKEN = (
    r"(?<![\w-])((?:gh[opsur]_|github_pat_|glpat-|xox[abprs]-|hvs\.|dckr_pat_|tskey-|AGE-SECRET-KEY-)[\w-]{16,}"
    r"|A[KS]IA[A-Z0-9]{16}\b|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+)|\bBearer ([\w.~+/=-]*\d[\w.~+/=-]*)"
)
_TOKEN_HINTS = ("gh", "github_", "glpat-", "xox", "hvs.", "dckr_", "tskey-", "AGE-", "KIA", "SIA", "eyJ", "Bearer")
# By program, the option that a password follows.
_OPTIONS = {
    "sshpass login": r"-p\s*",
    "mysql mysqladmin mysqldump mariadb": r"-p",
    "mongo mongosh": r"-p\s+",
    "redis-cli": r"-a\s+",
    "ipmitool": r"-P\s*",
    "ldapadd ldapmodify ldapsearch": r"-w\s*",
    "htpasswd": r"-\w{0,3}b\w{0,3}\s+",
    "openssl": r"(?:-k\s+|pass:)",
    "curl ctr etcdctl": r"(?:-[a-zA-Z]{0,6}[uU]|--user|--proxy-user)[\s=]{0,9}[^\s:]{0,100}:",
}
_PASSWORD_AFTER_USER = r"(?<![\w-])(?:-u|--user|--username)[ =][^\s-]\S{0,100} -p (?![\d-])"
# Not a user with a group, as in `--user 1000:1000` or `--user root:root`, nor one of Kubernetes' own.
_USER_OPTION = r"""--(?:proxy-)?user[\s=]{1,9}["']?(?!system:)([\w.@-]{1,100}):(?!\d+\b|\1\b|root\b|nogroup\b)(\S+)"""
_PROGRAMS = {program: option for programs, option in _OPTIONS.items() for program in programs.split()}


def secret_spans(line: str, name: str = "") -> Iterator[Span]:
    """They may overlap. `name` is that of the variable, if the line is part of its value."""
    if "@" in line:
        for word in re.finditer(_WORD, line):
            if "@" in word[0]:
                yield from ((word.start() + start, word.start() + end) for start, end in _credentials(word[0]))
    if "=" in line:
        yield from _groups(_SIGNATURE, line)
    if "/" in line:
        yield from _webhooks(line, name)
    if any(hint in line for hint in _TOKEN_HINTS):
        yield from _groups(_TOKEN, line)
    if "-user" in line:
        yield from _groups(_USER_OPTION, line)
    if " -" in line:
        yield from _passwords_in_commands(line)


def _groups(pattern: str, line: str) -> Iterator[Span]:
    return (match.span(match.lastindex or 0) for match in re.finditer(pattern, line))


def _credentials(word: str) -> Iterator[Span]:
    start = 0
    for part in word.split("://"):
        address = re.split(_DIGEST, part)[0]
        if "@" in address and (span := _in_url(address) if start else _without_scheme(address)):
            yield start + span[0], start + span[1]
        start += len(part) + len("://")


def _in_url(address: str) -> Span | None:
    """A password may hold a slash or an at sign, and so may a path."""
    authority, last = address.partition("/")[0], address.rindex("@")
    if last > len(authority):
        before = address[len(authority) : last]
        if ":" in authority and re.match(_DOMAIN, address[last + 1 :]) and not ("?" in before and "=" in before):
            return 0, last
        if "@" not in authority:
            has_password = ":" in authority and not authority.startswith("[") and not re.search(_PORT, authority[-99:])
            return (0, last) if has_password else None
        last = authority.rindex("@")
    return None if address[:last] in ("", "git") else (0, last)


def _without_scheme(address: str) -> Span | None:
    """As in `user:password@proxy:3128`."""
    before, _, host = address.rpartition("@")
    user = re.search(_USER, before)
    if not user or user.end() == len(before) or not re.match(_HOST, host):
        return None
    name = (user[1] or "").lower()
    is_port = re.match(r"\d{1,5}[,/]", before[user.end() :])
    return None if is_port or name in _LABELS or name.startswith("git@") else (user.end(), len(before))


def _webhooks(line: str, name: str) -> Iterator[Span]:
    """Whoever has such an address can post to it."""
    if any(hint in line for hint in ("hook", "telegram", "pagerduty", "hc-ping")):
        yield from _groups(_WEBHOOK, line)
    if "://" not in line:
        return
    label, _, address = line.partition("://")
    guesses = list(_groups(_HOOK_PATH, line)) if "hook" in address and len(line) < 2000 else []
    if "hook" in (name + label).lower():
        guesses += _groups(_LAST_SEGMENT, line)
    # A path such as /hooks/v1/validate is made of words.
    yield from (span for span in guesses if re.search(r"[A-Z]|\d\d|[a-z]{2}\d|[a-z]{24}", line[slice(*span)]))


def _passwords_in_commands(line: str) -> Iterator[Span]:
    """To the end of the line, since a shell has many ways to quote."""
    for program, option in _PROGRAMS.items():
        if program in line and (match := re.search(rf"\b{program}\b.{{0,200}}?\s{option}(?=\S)", line)):
            yield match.end(), len(line)
    if " -p " in line and (match := re.search(_PASSWORD_AFTER_USER, line)):
        yield match.end(), len(line)
    if "--password-stdin" in line and (echo := re.search(r"\b(?:echo|printf) ([^|]{1,500}?) ?\|", line)):
        yield echo.span(1)
