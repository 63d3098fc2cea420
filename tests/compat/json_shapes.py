"""The fields of JSON documents and their types, without their values."""

from collections import defaultdict

_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number"}


def shape_of(document):
    """The types seen at each path, such as `.inventories[].path`. Null is no type: it says that a value is absent."""
    shape = defaultdict(set)

    def visit(path, value):
        types = shape[path]
        if value is not None:
            types.add(_TYPES[type(value)])
        if isinstance(value, dict):
            for key, item in value.items():
                visit(f"{path}.{key}", item)
        elif isinstance(value, list):
            for item in value:
                visit(f"{path}[]", item)

    visit("", document)
    return dict(shape)


def broken_fields(old_document, new_document):
    new_shape = shape_of(new_document)
    broken = []
    for path, types in shape_of(old_document).items():
        if path not in new_shape:
            broken.append(f"{path} is gone")
        elif types and new_shape[path] != types:
            broken.append(f"{path} was {sorted(types)}, and is {sorted(new_shape[path])}")
    return broken
