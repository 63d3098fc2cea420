"""Reading the catalog's own files."""

import os
from functools import cache
from typing import Any

import msgspec
import yaml

from migrator.syntax.document import TEXT_TAG, Loader
from migrator.syntax.schema import SchemaFile, Shape

FOLDER = os.path.dirname(__file__)


def read_file(*parts: str) -> tuple[SchemaFile, Any]:
    path = os.path.join(FOLDER, *parts)
    with open(path, encoding="utf-8") as file:
        text = file.read()
    data = msgspec.json.decode(text) if path.endswith(".json") else _load_yaml(text)
    return SchemaFile(path, text), data


def _load_yaml(text: str) -> Any:
    """Our files have no tags and no circles, so a plain walk can stand in for PyYAML's slow constructor."""
    loader = Loader(text)

    def build(node: Any) -> Any:
        if node.tag == TEXT_TAG:
            return node.value
        if isinstance(node, yaml.MappingNode):
            loader.flatten_mapping(node)
            return {build(key): build(value) for key, value in node.value}
        if isinstance(node, yaml.SequenceNode):
            return [build(item) for item in node.value]
        return loader.construct_object(node)

    root = loader.get_single_node()
    return build(root) if root else None


def read_data(name: str, shape: type[Shape]) -> Shape:
    return _read_once(name, shape)  # type: ignore[arg-type, no-any-return]


@cache
def _read_once(name: str, shape: Any) -> Any:
    file, data = read_file("data", name)
    return file.convert(data, shape)
