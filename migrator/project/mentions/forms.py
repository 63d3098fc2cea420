"""The ways in which Kubespray is fetched, each with the text that says which version."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from migrator.project.mentions.traced import Traced

REQUIREMENTS, IMAGE, CLONE, VARIABLE, CONFIGURED = "requirements", "image", "clone", "variable", "configured"

# https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/README.md names the image, and galaxy.yml the collection.
_UPSTREAM = re.compile(
    r"(?:(?:^|[/@])(?:www\.)?(?:github|raw\.githubusercontent)\.com[:/]|^)kubernetes-(?:sigs|incubator)/kubespray"
    r"(?:\.git)?/?$|(?:^|/)kubespray/kubespray$|^kubernetes_sigs\.kubespray$",
    re.IGNORECASE,
)
_WORD = r"""[^\s"'`;,&|<>\[\]]"""
_ADDRESS = rf"(?<!{_WORD})(?P<address>{_WORD}*?[/:]kubespray(?:\.git)?/?)"
_VERSION = r"(?P<version>[\w][\w.+-]*)"
_IMAGE = re.compile(
    rf"(?<![\w.-])(?P<address>(?:[\w.:${{}}()-]+/)*kubespray):{_VERSION}(?![\w./])(?P<digest>@sha256:)?", re.IGNORECASE
)
_ADDRESS_WITH_VERSION = re.compile(rf"{_ADDRESS}(?:#/?)?[,#]{_VERSION}", re.IGNORECASE)
_COLLECTION = re.compile(rf"(?P<address>kubernetes_sigs\.kubespray):(?:==)?{_VERSION}")
_DOWNLOAD = re.compile(
    rf"{_ADDRESS}(?<=/)(?:(?:archive|raw|tarball|zipball)/(?:refs/(?:tags|heads)/)?|(?<=usercontent.com/"
    r"kubernetes-sigs/kubespray/))(?P<version>(?:release-|v)2\.\d+(?:\.\d+)?)",
    re.IGNORECASE,
)
_GIT = r"\bgit(?:\s+-[Cc]\s+\S+)*\s+"
_CLONE = re.compile(rf"{_GIT}clone\s[^;&|]*")
_CLONED = re.compile(rf"{_ADDRESS}(?!{_WORD})", re.IGNORECASE)
_BRANCH = re.compile(rf"""\s(?:--branch[=\s]|--revision[=\s]|-q?b)\s*["']?(?:refs/tags/)?{_VERSION}""")
_CHECKOUT = re.compile(
    rf"""{_GIT}(?:checkout|switch|reset)(?:\s+-[bBcC]\s+\S+|\s+-[\w-]+)*\s+["']?(?:refs/)?(?:tags/|origin/)?{_VERSION}"""
)
_LINES_TO_CHECKOUT = 8
_ADDRESS_KEYS = ("source", "src", "repository", "repo", "url", "name", "image")
_VERSION_KEYS = ("version", "ref", "tag", "newTag")
_NAME = re.compile(r"(?:.*[/:._-])?kubespray(?:[-_](?:fork|mirror))?(?:\.git)?/?", re.IGNORECASE)
_VERSION_VARIABLE = re.compile(
    r"kubespray[_-]?(?:(?:image|git|docker)[_-]?)?(?:ver|version|tag|ref|branch|release)", re.IGNORECASE
)


class Use(NamedTuple):
    kind: str
    version: Traced
    is_upstream: bool
    has_digest: bool = False
    is_download: bool = False


def is_upstream(address: str) -> bool:
    """Whether this repository, image or collection is Kubespray's own, and so has its tags."""
    return bool(_UPSTREAM.search(address))


def may_be_kubespray(address: str) -> bool:
    """Upstream or a fork. `kubespray-inventory` is neither."""
    return bool(_NAME.fullmatch(address))


def is_version_variable(name: str) -> bool:
    return bool(_VERSION_VARIABLE.fullmatch(name))


def uses_in_lines(lines: Sequence[Sequence[Traced]]) -> Iterator[Use]:
    """Each line comes in all its readings."""
    for index, readings in enumerate(lines):
        for line in readings:
            if "kubespray" in line.text.lower():
                yield from _addresses_with_versions(line)
                following = [later for group in lines[index + 1 : index + _LINES_TO_CHECKOUT] for later in group]
                yield from _clones(line, following)


def _addresses_with_versions(line: Traced) -> Iterator[Use]:
    for kind, pattern in (
        (IMAGE, _IMAGE),
        (CLONE, _ADDRESS_WITH_VERSION),
        (REQUIREMENTS, _COLLECTION),
        (CLONE, _DOWNLOAD),
    ):
        for match in pattern.finditer(line.text):
            version, has_digest = line.part(*match.span("version")), bool(match.groupdict().get("digest"))
            yield Use(kind, version, is_upstream(match["address"]), has_digest, is_download=pattern is _DOWNLOAD)


def _clones(line: Traced, following: Sequence[Traced]) -> Iterator[Use]:
    for clone in _CLONE.finditer(line.text):
        words = (match["address"] for match in _CLONED.finditer(clone[0]))
        # The folder to clone into may be called kubespray, whatever is cloned.
        address = next((word for word in words if re.search(r"://|@.*:", word) or word.endswith(".git")), None)
        if not address:
            continue
        if branch := _BRANCH.search(line.text, *clone.span()):
            yield Use(CLONE, line.part(*branch.span("version")), is_upstream(address))
        else:
            for version in _checked_out([line.part(clone.end(), len(line.text)), *following]):
                yield Use(CLONE, version, is_upstream(address))


def _checked_out(lines: Sequence[Traced]) -> Iterator[Traced]:
    """What is checked out before anything else is cloned."""
    for line in lines:
        next_clone = _CLONE.search(line.text)
        if match := _CHECKOUT.search(line.text, 0, next_clone.start() if next_clone else len(line.text)):
            yield line.part(*match.span("version"))
        if next_clone:
            return


def uses_in_mapping(entries: Mapping[str, Sequence[Traced]], is_requirement: bool) -> Iterator[Use]:
    """As in requirements.yml, actions/checkout, Ansible's git module and Helm's values."""
    addresses = (reading.text for key in _ADDRESS_KEYS for reading in entries.get(key, ()))
    address = next((text for text in addresses if may_be_kubespray(text) and re.search("[/:.]", text)), None)
    for key in _VERSION_KEYS if address else ():
        kind = REQUIREMENTS if is_requirement else CLONE if key in ("version", "ref") else IMAGE
        for version in entries.get(key, ()):
            skipped = len("==") if version.text.startswith("==") else 0
            has_digest = "@sha256:" in version.text or "digest" in entries
            end = len(version.text.partition("@")[0])
            yield Use(kind, version.part(skipped, end), is_upstream(address or ""), has_digest)
