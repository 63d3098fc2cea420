"""Reading the catalog's own files."""

import os
from functools import cache
from typing import Any

import msgspec

from migrator.syntax.document import load_plain
from migrator.syntax.schema import SchemaFile, Shape

FOLDER = os.path.dirname(__file__)


def read_file(*parts: str) -> tuple[SchemaFile, Any]:
    path = os.path.join(FOLDER, *parts)
    with open(path, encoding="utf-8") as file:
        text = file.read()
    data = msgspec.json.decode(text) if path.endswith(".json") else load_plain(text)
    return SchemaFile(path, text), data


def read_data(name: str, shape: type[Shape]) -> Shape:
    return _read_once(name, shape)  # type: ignore[arg-type, no-any-return]


@cache
def _read_once(name: str, shape: Any) -> Any:
    file, data = read_file("data", name)
    return file.convert(data, shape)
