"""Kubespray's own assertions: one file for each topic in assertions/. docs/assertions.md describes the format."""

import os
from functools import cache
from typing import Any, Literal

from msgspec import field

from migrator.catalog.files import FOLDER, read_data, read_file
from migrator.catalog.rules import ACTION_REQUIRED, Level
from migrator.catalog.spans import SpanText
from migrator.syntax.schema import Strict

Hosts = Literal["validated", "prepared", "k8s_cluster", "etcd", "kube_control_plane", "first_control_plane"]


class Assertion(Strict, frozen=True, kw_only=True, tag_field="kind"):
    key: str
    """The same in every release that has the assertion, even where its details change."""
    releases: SpanText
    source: str
    covers: list[str]
    """The digests of the upstream tasks that it stands for."""
    hosts: Hosts
    once: bool = False
    """Whether only the play's first host runs it."""
    ignorable: bool = False
    """Whether `ignore_assert_errors` switches it off."""
    feature: str = ""
    """The condition on which its role runs."""
    when: str = ""
    level: Level = ACTION_REQUIRED
    example_base: str = ""
    example: str | dict[str, str] = ""


class Choice(Assertion, frozen=True, kw_only=True, tag="choice"):
    variable: str
    allowed: list[str | int]


class Required(Assertion, frozen=True, kw_only=True, tag="required"):
    variables: list[str]


class Explained(Assertion, frozen=True, kw_only=True):
    message: str
    action: str
    remedy: dict[str, Any] = field(default_factory=dict)
    """The values that the action asks for, where they are not the user's choice."""
    unset: str = ""
    """The variable that the action asks to remove, where that is all there is to do."""


class Forbidden(Explained, frozen=True, kw_only=True, tag="forbidden"):
    variables: list[str]
    """Patterns."""


class EachValue(Explained, frozen=True, kw_only=True, tag="value"):
    variables: list[str]
    fails: str
    """A condition on `value`."""


class Combination(Explained, frozen=True, kw_only=True, tag="combination"):
    fails: str
    group: str = ""
    """The one to point at when the inventory sets none of the variables."""


class GroupSize(Explained, frozen=True, kw_only=True, tag="group-size"):
    group: str
    must_be: Literal["filled", "odd"]
    instead: str = ""
    """The group that is counted where the inventory does not declare the other."""
    variables: tuple[str, ...] = ()
    """Those that a finding names too."""


class HostNames(Explained, frozen=True, kw_only=True, tag="host-names"):
    pass


AnyAssertion = Choice | Required | Forbidden | EachValue | Combination | GroupSize | HostNames


class _Section(Strict, frozen=True):
    shared: dict[str, Any]
    assertions: list[dict[str, Any]]


@cache
def all_assertions() -> list[AnyAssertion]:
    found: list[AnyAssertion] = []
    for name in sorted(os.listdir(os.path.join(FOLDER, "assertions"))):
        file, data = read_file("assertions", name)
        for number, section in enumerate(file.convert(data, list[_Section])):
            entries = [section.shared | entry for entry in section.assertions]
            found += file.convert(entries, list[AnyAssertion], (number, "assertions"))
    return found


def dismissed_tasks() -> dict[str, list[str]]:
    """The digests of the upstream tasks that no entry stands for, by the reason."""
    return read_data("dismissed_assertions.yml", dict[str, list[str]])
