"""The shape of data/identity.yml, which names its sources."""

from migrator.catalog.files import read_data
from migrator.syntax.schema import Strict


class Identity(Strict, frozen=True):
    of_hosts: list[str]
    of_cluster: list[str]
    others: list[str]


def identity() -> Identity:
    return read_data("identity.yml", Identity)
