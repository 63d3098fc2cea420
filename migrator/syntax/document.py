"""Read YAML or JSON with Ansible's own parser and typing. The editor's parser is never trusted with values."""

import json
import operator
import re
from functools import lru_cache
from typing import Any, NamedTuple

import yaml
from yaml import CSafeLoader

from migrator import limits
from migrator.errors import FileError
from migrator.limits import TOO_DEEP, LimitExceeded
from migrator.regex import Regex
from migrator.syntax.line_ends import LINE_END, with_line_feeds
from migrator.syntax.line_ends import line_at as line_at
from migrator.values import MISSING, Encrypted, UnsafeMapping, UnsafeText

BOM = "\ufeff"
TEXT_TAG = "tag:yaml.org,2002:str"
# An edited text is read by the editor, then by the proof, and by the editor again for the next edit.
TEXTS_REMEMBERED = 16_384
_SAFE_TO_BUILD = 1000
_UNDECODED = Regex("[\udc80-\udcff]")
_JSON_STRING = Regex(r'"[^"\\]*(?:\\.[^"\\]*)*"?')
_TOO_MANY = f"holds more than the limit of {limits.NODES:,} nodes once aliases are expanded"


class Loader(CSafeLoader):
    """With short cuts for plain text, which is most of every file."""

    resolve: Any = staticmethod(lru_cache(maxsize=4096)(yaml.resolver.Resolver().resolve))
    # The parser calls these for every node, to serve path resolvers. We have none, and a built-in is quickest.
    descend_resolver: Any = staticmethod(operator.is_)
    ascend_resolver: Any = staticmethod(tuple)
    has_met_repeat = False
    """Whether a mapping that was built by the plain walk spells a key twice."""

    def construct_object(self, node: Any, deep: bool = False) -> Any:
        if node.tag == TEXT_TAG and type(node) is yaml.ScalarNode:
            return node.value
        return super().construct_object(node, deep)


class _Parsed(NamedTuple):
    data: Any
    may_repeat_keys: bool = True


def _mark_unsafe(value: Any) -> Any:
    if isinstance(value, dict):
        return UnsafeMapping({key: _mark_unsafe(item) for key, item in value.items()})
    if isinstance(value, list):
        return [_mark_unsafe(item) for item in value]
    return UnsafeText(value) if isinstance(value, str) else value


def _construct_unsafe(loader: Any, node: yaml.Node) -> Any:
    if isinstance(node, yaml.ScalarNode):
        return UnsafeText(node.value)
    construct = loader.construct_mapping if isinstance(node, yaml.MappingNode) else loader.construct_sequence
    return _mark_unsafe(construct(node, deep=True))


_CONSTRUCTORS: dict[str, Any] = {
    "!unsafe": _construct_unsafe,
    "!vault": lambda loader, node: Encrypted(loader.construct_scalar(node)),
    "!vault-encrypted": lambda loader, node: Encrypted(loader.construct_scalar(node)),
    "tag:yaml.org,2002:python/unicode": lambda loader, node: loader.construct_scalar(node),
    "tag:yaml.org,2002:python/dict": lambda loader, node: loader.construct_mapping(node, True),
}
for _tag, _constructor in _CONSTRUCTORS.items():
    Loader.add_constructor(_tag, _constructor)


def line_break(text: str) -> str:
    """The last character of the text's line breaks."""
    return "\n" if "\n" in text or "\r" not in text else "\r"


def split_lines(text: str) -> list[str]:
    """As git does: only a line feed ends a line."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def check_is_text(path: str, text: str) -> None:
    if text.startswith("\0GITCRYPT"):
        raise FileError(path, "is encrypted with git-crypt; run `git-crypt unlock` first", 1)
    if text.startswith(("\udcff\udcfe", "\udcfe\udcff")) or "\0" in text[:4]:
        raise FileError(path, "is UTF-16, which Ansible cannot read; save it as UTF-8", 1)


def check_encoding(path: str, text: str) -> None:
    check_is_text(path, text)
    if not text.isascii() and (bad := _UNDECODED.search(text)):
        cause = "holds bytes that are not UTF-8, which Ansible cannot read; save it as UTF-8"
        raise FileError(path, cause, line_at(text, bad.start()))


def load(path: str, text: str) -> Any:
    """The data in a file. Errors never quote its content, which may be secret."""
    check_encoding(path, text)
    if text.startswith(f"{BOM}$ANSIBLE_VAULT"):
        raise FileError(path, "starts with a byte order mark (BOM), so Ansible does not decrypt it; save it without", 1)
    body = text.removeprefix(BOM)
    try:
        return _parse(text).data
    except LimitExceeded as error:
        raise FileError(path, str(error)) from None
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):  # libyaml's own bound, which its look-ahead meets first
            raise FileError(path, TOO_DEEP) from None
        mark = error.problem_mark or error.context_mark
        if error.context_mark and error.context == "while scanning a quoted scalar":
            mark = error.context_mark
        line = min(line_at(body, mark.index), line_at(body, len(body) - 1)) if mark else None
        raise FileError(path, f"is not valid YAML: {_explain(error, body, line)}", line) from None
    except yaml.reader.ReaderError as error:
        line = line_at(body, len(body.encode()[: error.position].decode(errors="ignore")))
        raise FileError(path, "is not valid YAML: it holds a control character", line) from None
    except (ValueError, TypeError, KeyError, IndexError, AttributeError, OverflowError):
        raise FileError(path, "holds a date, number or tagged value that YAML cannot read; quote it") from None


def may_repeat_keys(text: str) -> bool:
    """False if loading the text has shown that it has no key twice, which saves a second parse."""
    try:
        return _parse(text).may_repeat_keys
    except (yaml.YAMLError, ValueError):
        return True


@lru_cache(maxsize=TEXTS_REMEMBERED)
def _parse(text: str) -> _Parsed:
    if (data := _load_json(text)) is not MISSING:
        return _Parsed(data)
    text = text.removeprefix(BOM)
    marks = sum(map(text.count, "[{-:?,"))  # no level of nesting opens without one of these
    is_plain = not ("*" in text and "&" in text) and "!" not in text
    if not (is_plain and _is_safe_to_build(text, marks)):
        _check_limits(text)
    try:
        parsed = _parse_plain(text) if is_plain else _Parsed(yaml.load(text, Loader))
    except (TypeError, RecursionError):  # PyYAML's constructor names a key that is no scalar, and does not recurse
        parsed = _Parsed(yaml.load(text, Loader))
    if marks > limits.NESTING:
        limits.check_nesting(parsed.data)
    return parsed


def _is_safe_to_build(text: str, marks: int) -> bool:
    """Whether a text without aliases is plainly too shallow to overflow the stack, and within the limit of nodes."""
    if marks <= _SAFE_TO_BUILD:
        return True
    # A bracket opens at most two levels, and so does a column of indentation. A mark makes at most three nodes.
    depth = 2 * (text.count("[") + text.count("{") + max(map(len, text.split("\n"))))
    return depth <= _SAFE_TO_BUILD and 3 * marks < limits.NODES


def load_plain(text: str) -> Any:
    return _parse_plain(text).data


def _parse_plain(text: str) -> _Parsed:
    """Without tags and circles, a plain walk can stand in for PyYAML's slow constructor."""
    loader = Loader(text)
    root = loader.get_single_node()
    data = _built(loader, root) if root else None
    return _Parsed(data, loader.has_met_repeat)


def _built(loader: Loader, node: Any) -> Any:
    if node.tag == TEXT_TAG:
        return node.value
    if type(node) is yaml.MappingNode:
        loader.flatten_mapping(node)
        if len({key.value for key, _ in node.value}) < len(node.value):
            loader.has_met_repeat = True
        return {_built(loader, key): _built(loader, value) for key, value in node.value}
    if type(node) is yaml.SequenceNode:
        return [_built(loader, item) for item in node.value]
    return loader.construct_object(node)


def _explain(error: yaml.MarkedYAMLError, text: str, line: int | None) -> str:
    cause = ", ".join(part for part in (error.context, error.problem) if part)
    source = LINE_END.split(text)[line - 1] if line else ""
    if re.search(r"^<{7} ", with_line_feeds(text), re.MULTILINE):
        return f"{cause} (resolve the merge conflict in it)"
    if re.match(r" *\t", source):
        return f"{cause} (indent with spaces, not tabs)"
    if re.search(r"[:-]\s+\{\{", source):
        return f"{cause} (a value that starts with {{{{ must be quoted)"
    if source.startswith("```"):
        return f"{cause} (remove the Markdown fence)"
    if "single document" in cause:
        return f"{cause} (remove the second ---)"
    # An unquoted password that starts with "!" is read as a tag.
    return re.sub(r"for the tag .*", "for its tag (quote a value that starts with !)", cause) + hidden_space(text)


def hidden_space(text: str) -> str:
    """A hint for a file that fails, since text pasted from a web page looks right but is not."""
    found = re.search(r"(?m)(?:^ *-?|:)\xa0", with_line_feeds(text))
    return f" (line {line_at(text, found.start())} has a no-break space; retype it as a space)" if found else ""


def is_json(text: str) -> bool:
    return _load_json(text) is not MISSING


def _load_json(text: str) -> Any:
    if not re.match(r"\s*[{\[]", text):
        return MISSING
    if _json_nodes(text) > limits.NODES and _json_nodes(_JSON_STRING.sub("", text)) > limits.NODES:
        raise LimitExceeded(_TOO_MANY)
    try:
        data = json.loads(text, object_hook=_json_object)
    except RecursionError:
        raise LimitExceeded(TOO_DEEP) from None
    except ValueError:
        return MISSING
    limits.check_nesting(data)
    return data


def _json_nodes(text: str) -> int:
    return sum(map(text.count, ",:[{"))


def _json_object(pairs: dict[str, Any]) -> Any:
    if "__ansible_vault" in pairs:
        return Encrypted(str(pairs["__ansible_vault"]))
    return _mark_unsafe(pairs["__ansible_unsafe"]) if "__ansible_unsafe" in pairs else pairs


def _check_limits(text: str) -> None:
    """Measure on the event stream: building the data first could overflow the C parser's stack."""
    parser: Any = CSafeLoader(text)
    anchors: dict[str, tuple[int, int] | None] = {}  # nodes and height; None while the anchor is open
    open_nodes: list[list[Any]] = [[None, 0, 0]]  # anchor, nodes before it, height so far
    count = 0
    for event in iter(parser.get_event, None):
        kind, height = type(event), 0
        if kind is yaml.ScalarEvent:
            count += 1
        elif kind is yaml.AliasEvent:
            if (size := anchors.get(event.anchor, (1, 0))) is None:
                raise LimitExceeded(f"{TOO_DEEP}: an alias is used inside its own anchor")
            count, height = count + size[0], size[1]
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            open_nodes.append([event.anchor, count, 0])
            count += 1
            if event.anchor:
                anchors[event.anchor] = None
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            anchor, before, height = open_nodes.pop()
            height += 1
            if anchor:
                anchors[anchor] = (count - before, height)
        if height:
            open_nodes[-1][2] = max(open_nodes[-1][2], height)
        if len(open_nodes) - 1 + height > limits.NESTING:
            raise LimitExceeded(TOO_DEEP)
        if count > limits.NODES:
            raise LimitExceeded(_TOO_MANY)
