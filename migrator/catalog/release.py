"""Kubespray releases: one file each in releases/."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import Any, Literal

import msgspec
from msgspec import Struct

from migrator.catalog.files import FOLDER, read_data, read_file
from migrator.catalog.rules import AnyRule
from migrator.catalog.spans import covers
from migrator.errors import UsageError
from migrator.syntax.schema import SchemaFile, Shape, Strict

Version = tuple[int, ...]
RELEASE_NOTES = "https://github.com/kubernetes-sigs/kubespray/releases"


def parse_version(text: object) -> Version | None:
    """The numbers of `1.31.4`, `v1.31` or `1.31.4+k3s`."""
    match = re.fullmatch(r"v?(\d{1,9}(?:\.\d{1,9}){1,3})(?:[-+].*)?", str(text).strip())
    return tuple(map(int, match[1].split("."))) if match else None


def numbers_of(version: Any) -> Version:
    """Also of versions that are dates. Empty for a word such as `latest`."""
    return _leading_numbers(str(version))


@lru_cache(maxsize=4096)
def _leading_numbers(text: str) -> Version:
    match = re.match(r"v?(\d{1,9}(?:\.\d{1,9})*)", text)
    return tuple(map(int, match[1].split("."))) if match else ()


def format_version(version: Version) -> str:
    return ".".join(map(str, version))


class _ReleaseFile(Strict, frozen=True):
    ref: str
    source: str
    kubernetes: dict[Literal["default", "minimum"], str]
    ansible_core: str
    rules: list[dict[str, Any]]
    provisional: bool = False


class Learnt(Struct):
    """What a checkout shows of a release that the catalog lacks."""

    default_kubernetes: str
    minimum_kubernetes: str
    ansible_core: str
    generated: dict[str, Any]
    """The content of each generated data file, for this release alone."""
    problems: tuple[str, ...]
    """Files that could not be parsed, and so may hide a reference."""


@dataclass(frozen=True, order=True)
class Release:
    """A minor release. Its file is read on first use."""

    minor: int
    learnt: Learnt | None = field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        return f"2.{self.minor}"

    @cached_property
    def previous(self) -> "Release":
        return next((release for release in reversed(releases()) if release < self), self)

    def is_in(self, releases: str, patch: int | None = None) -> bool:
        """Whether a span of the catalog holds this tag or, without a patch number, any tag of the release."""
        return covers(releases, self.minor, patch)

    def generated(self, name: str, shape: type[Shape]) -> Shape:
        """One of the generated data files, which speaks of this release among others."""
        if shape not in self._generated and self.learnt:
            self._generated[shape] = msgspec.convert(self.learnt.generated[name], shape)
        elif shape not in self._generated:
            self._generated[shape] = read_data(name, shape)
        data: Shape = self._generated[shape]
        return data

    @cached_property
    def _generated(self) -> dict[type, Any]:
        return {}

    @cached_property
    def _file(self) -> tuple[SchemaFile, Any]:
        return read_file("releases", f"{self}.yml")

    @cached_property
    def _data(self) -> _ReleaseFile:
        if learnt := self.learnt:
            versions: Any = {"default": learnt.default_kubernetes, "minimum": learnt.minimum_kubernetes}
            return _ReleaseFile("", RELEASE_NOTES, versions, learnt.ansible_core, rules=[])
        file, data = self._file
        return file.convert(data, _ReleaseFile)

    @cached_property
    def rules(self) -> list[AnyRule]:
        rules = [{**rule, "release": str(self)} for rule in self._data.rules]
        return self._file[0].convert(rules, list[AnyRule], ("rules",)) if rules else []

    @property
    def ref(self) -> str:
        return self._data.ref

    @property
    def source(self) -> str:
        return self._data.source

    @property
    def provisional(self) -> bool:
        return self._data.provisional

    @property
    def ansible_core(self) -> str:
        return self._data.ansible_core

    def kubernetes(self, which: Literal["default", "minimum"]) -> Version:
        """The `default` or `minimum` Kubernetes version of the release's first tag."""
        return tuple(map(int, self._data.kubernetes[which].split(".")))


@cache
def releases() -> list[Release]:
    names = os.listdir(os.path.join(FOLDER, "releases"))
    return sorted(Release(int(name.split(".")[1])) for name in names if name.endswith(".yml"))


def latest() -> Release:
    return next(release for release in reversed(releases()) if not release.provisional)


def route(start: Release, end: Release) -> list[Release]:
    """The releases to pass through, without the start."""
    return [*(release for release in releases() if start < release < end), end] if start < end else []


def split_release(text: str) -> tuple[int, int | None] | None:
    """Minor and patch number of `2.28`, `v2.28.1`, `release-2.28` or `v2.28.1-fork3`."""
    match = re.fullmatch(r"(?:release-|v)?2\.(\d{1,3})(?:\.(\d{1,3}|x))?(?:[-+].*)?", text.strip(), re.IGNORECASE)
    if not match:
        return None
    return int(match[1]), int(match[2]) if match[2] and match[2].isdigit() else None


def find_release(text: str, may_be_next: bool = False) -> Release:
    """With `may_be_next`, also the one after the catalog's newest, which is of no use until it has been learnt."""
    known = releases()
    if text.strip() == "master":
        return known[-1]
    numbers = split_release(text)
    for release in [*known, Release(known[-1].minor + 1)] if may_be_next else known:
        if numbers and release.minor == numbers[0]:
            return release
    raise UsageError(f"unknown Kubespray release {text!r}: give one from {known[0]} to {known[-1]}")


@cache
def all_rules() -> Mapping[str, AnyRule]:
    return {rule.id: rule for release in releases() for rule in release.rules}


def general_findings() -> dict[str, str]:
    """What each finding that belongs to no release means, by id."""
    return read_data("findings.yml", dict[str, str])


class RuleSet(Struct, frozen=True):
    """The rules that an upgrade applies: all, unless some are chosen or left out by their ids."""

    only: frozenset[str] = frozenset()
    skip: frozenset[str] = frozenset()

    def includes(self, rule_id: str) -> bool:
        return rule_id not in self.skip and (not self.only or rule_id in self.only)

    def of(self, release: Release) -> list[AnyRule]:
        return [rule for rule in release.rules if self.includes(rule.id)]

    def up_to(self, release: Release) -> list[tuple[Release, AnyRule]]:
        """Those of this release and of the ones before it, oldest first."""
        return [(past, rule) for past in releases() if past <= release for rule in self.of(past)]


EVERY_RULE = RuleSet()
