"""The ways in which Kubespray is fetched, each with the text that says which version."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from migrator.project.mentions.traced import Traced

REQUIREMENTS, IMAGE, CLONE, VARIABLE, CONFIGURED = "requirements", "image", "clone", "variable", "configured"
NAME = "name"
"""As in "We run Kubespray v2.27.0"."""

# https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/README.md names the image, and galaxy.yml the collection.
_UPSTREAM = re.compile(
    r"(?:(?:^|[/@])(?:www\.)?(?:github|raw\.githubusercontent)\.com[:/]|^(?:\.\./)*)kubernetes-(?:sigs|incubator)/kubespray"
    r"(?:\.git)?/?$|(?:^|/)kubespray/kubespray$|^kubernetes_sigs\.kubespray$",
    re.IGNORECASE,
)
_WORD = r"""[^\s"'`;,&|<>\[\]]"""
_ADDRESS = rf"(?<!{_WORD})(?P<address>{_WORD}*?[/:]kubespray(?:\.git)?/?)"
# The start of a variable that has no value in the repository, or of a command.
UNKNOWN = r"v?[${]"
VERSION = rf"(?P<version>{UNKNOWN}|\w[\w.+-]*(?![\w./]))"
_IN_IMAGE = r"[\w.:${}()/-]"
_IMAGE = re.compile(
    rf"(?<!{_IN_IMAGE})(?P<address>(?:{_IN_IMAGE}*/)?kubespray)(?::|@(?=sha256:)){VERSION}", re.IGNORECASE
)
_REGISTRY = re.compile(r"\w+\.[\w.:-]+/|kubespray/")
_MODULE_ARGUMENTS = re.compile(
    rf"""\brepo=["']?(?P<address>{_WORD}*[/:]kubespray(?:\.git)?)["']?(?:\s+\w+=\S+)*\s+version=["']?{VERSION}"""
)
_ADDRESS_WITH_VERSION = re.compile(rf"{_ADDRESS}(?:#/?)?[,#]{VERSION}", re.IGNORECASE)
_COLLECTION = re.compile(rf"(?P<address>kubernetes_sigs\.kubespray):(?:==)?{VERSION}")
_DOWNLOAD = re.compile(
    rf"{_ADDRESS}(?<=/)(?:(?:archive|raw|tarball|zipball)/(?:refs/(?:tags|heads)/)?|(?<=usercontent.com/"
    r"kubernetes-sigs/kubespray/))(?P<version>(?:release-|v)2\.\d+(?:\.\d+)?)",
    re.IGNORECASE,
)
_NAMED = re.compile(
    r"(?<![\w-])kubespray(?:/tree/|/releases/tag/|[\s*_`|:(\[\]]+(?:(?:version|release|tag)[\s*_`|:(\[]+)?)"
    r"(?P<version>v?2\.\d+\.\d+)(?![\w/+])",
    re.IGNORECASE,
)
_ADDRESS_KEYS = ("source", "src", "repository", "repo", "url", "name", "image")
_ADDRESS_ENTRY = re.compile(rf"""\b(?:{"|".join(_ADDRESS_KEYS)})["']?\s*:\s+["']?({_WORD}+)""")
_VERSION_KEYS = ("version", "ref", "tag", "newTag")
_NAME = re.compile(r"(?:.*[/:._-])?kubespray(?:[-_](?:fork|mirror))?(?:\.git)?/?", re.IGNORECASE)


class Use(NamedTuple):
    kind: str
    version: Traced
    is_upstream: bool
    has_digest: bool = False
    is_download: bool = False
    needs_branch: bool = False
    is_certain: bool = False
    """Whether it is Kubespray even if the version names no release."""
    line: str = ""
    """That of a git command, which need not name Kubespray."""


def is_upstream(address: str) -> bool:
    """Whether this repository, image or collection is Kubespray's own, and so has its tags."""
    return bool(_UPSTREAM.search(address))


def may_be_kubespray(address: str) -> bool:
    """Upstream or a fork. `kubespray-inventory` is neither."""
    return bool(_NAME.fullmatch(address))


def _is_address(text: str) -> bool:
    return may_be_kubespray(text) and bool(re.search("[/:.]", text))


def addresses_in_entry(line: Traced) -> Iterator[Traced]:
    """Where a line of YAML has Kubespray's address, whose version would be in another entry."""
    return (line.part(*match.span(1)) for match in _ADDRESS_ENTRY.finditer(line.text) if _is_address(match[1]))


def uses_in_line(line: Traced) -> Iterator[Use]:
    """Addresses that have the version in them."""
    for kind, pattern in (
        (IMAGE, _IMAGE),
        (CLONE, _ADDRESS_WITH_VERSION),
        (REQUIREMENTS, _COLLECTION),
        (CLONE, _DOWNLOAD),
        (CLONE, _MODULE_ARGUMENTS),
    ):
        for match in pattern.finditer(line.text):
            version = line.part(*match.span("version"))
            if pattern is _IMAGE and re.match(UNKNOWN, version.text) and not _REGISTRY.match(match["address"]):
                continue  # a volume, as in -v /opt/kubespray/kubespray:$DIR
            has_digest = version.text == "sha256" or line.text.startswith("@sha256:", match.end())
            yield Use(kind, version, is_upstream(match["address"]), has_digest, is_download=pattern is _DOWNLOAD)


def uses_in_sentence(line: Traced) -> Iterator[Use]:
    for match in _NAMED.finditer(line.text):
        yield Use(NAME, line.part(*match.span("version")), is_upstream=True)


def uses_in_mapping(entries: Mapping[str, Sequence[Traced]], is_requirement: bool) -> Iterator[Use]:
    """As in requirements.yml, actions/checkout, Ansible's git module and Helm's values."""
    for key in filter(is_upstream, entries):  # the dependencies in a galaxy.yml
        yield from (Use(REQUIREMENTS, version, is_upstream=True) for version in entries[key])
    addresses = (reading.text for key in _ADDRESS_KEYS for reading in entries.get(key, ()))
    address = next(filter(_is_address, addresses), None)
    is_certain = is_requirement and bool(re.search(r"/kubespray(?:\.git)?/?$", address or ""))
    for key in _VERSION_KEYS if address else ():
        kind = REQUIREMENTS if is_requirement else CLONE if key in ("version", "ref") else IMAGE
        for version in entries.get(key, ()):
            skipped = len(version.text) - len(re.sub(r"^(?:==|(?:refs/)?tags/)", "", version.text))
            has_digest = "@sha256:" in version.text or "digest" in entries
            end = len(version.text.partition("@")[0])
            yield Use(kind, version.part(skipped, end), is_upstream(address or ""), has_digest, is_certain=is_certain)
