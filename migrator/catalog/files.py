"""Reading the catalog's own files."""

import os
import zlib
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
    return SchemaFile(path, text), _from_yaml(path, text)


def _from_yaml(path: str, text: str) -> Any:
    """A wheel holds each file parsed already, under the checksum of its text. See hatch_build.py."""
    name = f"{os.path.basename(path).removesuffix('.yml')}-{zlib.crc32(text.encode()):08x}.json"
    try:
        with open(os.path.join(FOLDER, "parsed", name), "rb") as file:
            return msgspec.json.decode(file.read())
    except FileNotFoundError:
        return load_plain(text)


def read_data(name: str, shape: type[Shape]) -> Shape:
    return _read_once(name, shape)  # type: ignore[arg-type, no-any-return]


@cache
def _read_once(name: str, shape: Any) -> Any:
    if name.endswith(".json"):  # generated, so no person needs the line of a mistake
        with open(os.path.join(FOLDER, "data", name), "rb") as generated:
            return msgspec.json.decode(generated.read(), type=shape)
    file, data = read_file("data", name)
    return file.convert(data, shape)
