"""The shape of data/running_values.yml, which names its sources."""

from typing import Any

from migrator.catalog.files import read_data
from migrator.catalog.value_data import WrittenKeys
from migrator.syntax.schema import Strict


class RunningValues(Strict, frozen=True):
    kubelet_fields: list[WrittenKeys]
    api_server_flags: list[WrittenKeys]
    changed_by_play: dict[str, str]
    kubelet_flags: dict[str, str]
    list_fields: list[str]
    mapping_fields: list[str]
    structured_fields: list[str]
    not_shown: list[str]
    worked_out_from: dict[str, list[str]]
    zero_is_a_name: list[str]
    zero_stands_for: dict[str, list[Any]]
    fields_since: dict[str, list[str]]


def running_values() -> RunningValues:
    return read_data("running_values.yml", RunningValues)
