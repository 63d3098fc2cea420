"""Walk a template's syntax tree for one host. Nothing runs: no lookup, no plugin and no code that Jinja compiles."""

import ast
import operator
import warnings
from collections import ChainMap
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

import jinja2
from jinja2 import nodes

from migrator.editing.references import computed_name_starts
from migrator.effective.meaning.operations import Operations
from migrator.effective.meaning.terms import (
    ANY_NAME,
    Surroundings,
    Term,
    UndefinedUse,
    holds_hosts,
    needed,
    parts_of,
    text_of,
)
from migrator.inventory.sandbox import sandboxed
from migrator.values import mentions

Locals = ChainMap[str, Any]
_PARSER = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True)
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "/": operator.truediv, "//": operator.floordiv}
_TEST_FOR_COMPARISON = {"lteq": "le", "gteq": "ge", "notin": "in"}
_WANTS_LIST = {"lookup": False, "query": True, "q": True}
_FAILS = Term("fails")
_LONGEST_LITERAL = 100_000


@lru_cache(maxsize=4096)
def _parse(text: str) -> nodes.Template:
    return _PARSER.parse(text)


def is_valid(text: str) -> bool:
    try:
        _parse(text)
    except (jinja2.TemplateSyntaxError, RecursionError):
        return False
    return True


def expand_template(text: str, surroundings: Surroundings) -> Any:
    """The template's value, with a Term for each part that only the play knows."""
    operations = Operations(surroundings)
    try:
        pieces = _Interpreter(surroundings, operations).run(_parse(text).body, ChainMap())
    except (jinja2.TemplateSyntaxError, NotImplementedError, TypeError, ValueError, IndexError, AttributeError):
        return _opaque(text, surroundings)
    pieces = [piece for piece in pieces if piece != ""]
    if len(pieces) == 2 and pieces[1] == "\n" and not isinstance(pieces[0], str):
        pieces.pop()  # a block scalar's last line break does not make text of a list
    if len(pieces) == 1:
        return operations.whole(pieces[0])
    return _as_data(operations.text(pieces))


def _opaque(text: str, surroundings: Surroundings) -> Term:
    """A template that we cannot follow stays the same if its text does, and every variable that it may read."""
    words = sorted(mentions(text))
    if {"hostvars", "vars"}.isdisjoint(words):
        return Term("template", text, [surroundings.variable(word) for word in words])
    names = [*words, *(text_of([start, ANY_NAME]) for start in computed_name_starts(text))]
    return Term("template", text, [surroundings.on_every_host(name) for name in names])


def _as_data(text: Any) -> Any:
    """Ansible reads text that spells a list or a mapping as one."""
    if isinstance(text, str) and text.startswith(("[", "{")) and len(text) < _LONGEST_LITERAL:
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.literal_eval(text)
    return text


class _Interpreter:
    """It raises NotImplementedError for what it cannot follow, such as a macro."""

    def __init__(self, surroundings: Surroundings, operations: Operations) -> None:
        self._around, self._do = surroundings, operations

    def run(self, statements: Iterable[nodes.Node], names: Locals) -> list[Any]:
        """The pieces that the statements print."""
        pieces = []
        for node in statements:
            match node:
                case nodes.Output():
                    pieces += [needed(self.value(child, names)) for child in node.nodes]
                case nodes.If():
                    pieces += self._if([node, *node.elif_], node.else_, names)
                case nodes.For(recursive=False):
                    pieces += self._for(node, names)
                case nodes.Assign():
                    self._bind(node.target, self.value(node.node, names), names)
                case nodes.AssignBlock(filter=None):
                    self._bind(node.target, self._do.text(self.run(node.body, names.new_child())), names)
                case nodes.With():
                    inner = names.new_child()
                    for target, value in zip(node.targets, node.values, strict=True):
                        self._bind(target, self.value(value, names), inner)
                    pieces += self.run(node.body, inner)
                case _:
                    raise NotImplementedError
        return pieces

    def _bind(self, target: nodes.Node, value: Any, names: Locals) -> None:
        if isinstance(target, nodes.Name):
            names[target.name] = value
        elif isinstance(target, nodes.Tuple):
            for index, item in enumerate(target.items):
                self._bind(item, self._do.item(value, index), names)
        else:
            raise NotImplementedError

    def _if(self, branches: list[nodes.If], otherwise: list[nodes.Node], names: Locals) -> list[Any]:
        if not branches:
            return self.run(otherwise, names)
        condition = needed(self.value(branches[0].test, names))
        if not isinstance(condition, Term):
            return self.run(branches[0].body, names) if condition else self._if(branches[1:], otherwise, names)
        if_true, if_false = names.new_child(), names.new_child()
        yes = _possibly(lambda: self._do.text(self.run(branches[0].body, if_true)))
        no = _possibly(lambda: self._do.text(self._if(branches[1:], otherwise, if_false)))
        for name in {**if_true.maps[0], **if_false.maps[0]}:
            names[name] = _either(condition, self._name(name, if_true), self._name(name, if_false))
        return [_either(condition, yes, no)]

    def _for(self, node: nodes.For, names: Locals) -> list[Any]:
        source = needed(self.value(node.iter, names))
        known_items = self._do.items_of(source)
        rounds = []
        for item in [self._do.any_item_of(source)] if known_items is None else known_items:
            inner = names.new_child()
            self._bind(node.target, item, inner)
            condition = needed(self.value(node.test, inner)) if node.test else True
            if condition:
                rounds.append((condition, inner))
        if known_items is None or any(isinstance(condition, Term) for condition, _ in rounds):
            bodies = []
            for condition, inner in rounds:
                inner["loop"] = Term("loop")
                bodies.append((condition, _possibly(partial(self._printed, node.body, inner))))
            return [Term("for", source, bodies, _possibly(partial(self._printed, node.else_, names.new_child())))]
        pieces = []
        for index, (_, inner) in enumerate(rounds):
            inner["loop"] = {"index": index + 1, "index0": index, "length": len(rounds)}
            inner["loop"] |= {"first": index == 0, "last": index + 1 == len(rounds)}
            pieces += self.run(node.body, inner)
        return pieces if rounds else self.run(node.else_, names.new_child())

    def _printed(self, statements: list[nodes.Node], names: Locals) -> Any:
        return self._do.text(self.run(statements, names))

    def _name(self, name: str, names: Locals) -> Any:
        return names[name] if name in names else self._around.variable(name)

    def value(self, node: nodes.Node | None, names: Locals) -> Any:
        self._around.spend(1)
        value = partial(self.value, names=names)
        match node:
            case None:
                return None
            case nodes.TemplateData():
                return node.data
            case nodes.Const():
                return node.value
            case nodes.Name():
                return self._name(node.name, names)
            case nodes.List() | nodes.Tuple():
                return [needed(value(item)) for item in node.items]
            case nodes.Dict():
                return {needed(value(pair.key)): needed(value(pair.value)) for pair in node.items}
            case nodes.Getattr():
                return self._do.item(value(node.node), node.attr)
            case nodes.Getitem():
                return self._item(node, names)
            case nodes.Slice():
                return self._do.attempt("slice", slice, value(node.start), value(node.stop), value(node.step))
            case nodes.Concat():
                return self._do.text(list(map(value, node.nodes)))
            case nodes.CondExpr():
                condition = needed(value(node.test))
                yes, no = partial(value, node.expr1), partial(value, node.expr2 or nodes.Const(""))
                if isinstance(condition, Term):
                    return _either(condition, _possibly(yes), _possibly(no))
                return yes() if condition else no()
            case nodes.And() | nodes.Or():
                left = needed(value(node.left))
                if isinstance(left, Term):
                    return Term(node.operator, left, _possibly(partial(value, node.right)))
                return value(node.right) if bool(left) == isinstance(node, nodes.And) else left
            case nodes.BinExpr():
                return self._arithmetic(node.operator, needed(value(node.left)), needed(value(node.right)))
            case nodes.Not():
                return self._do.attempt("not", operator.not_, value(node.node))
            case nodes.Neg():
                return self._do.attempt("negative", operator.neg, value(node.node))
            case nodes.Compare(ops=[comparison]):
                test = _TEST_FOR_COMPARISON.get(comparison.op, comparison.op)
                result = self._do.test(test, value(node.expr), [value(comparison.expr)], {})
                return self._do.attempt("not", operator.not_, result) if comparison.op == "notin" else result
            case nodes.Filter() | nodes.Test() | nodes.Call() if not (node.dyn_args or node.dyn_kwargs):
                return self._call(node, names)
        raise NotImplementedError

    def _item(self, node: nodes.Getitem, names: Locals) -> Any:
        key = self.value(node.arg, names)
        if isinstance(node.node, nodes.Name) and (stand_in := self._around.subscript_stand_in(node.node.name)):
            return self.run(_parse(stand_in.replace("{}", "subscript")).body, ChainMap({"subscript": key}))[0]
        return self._do.item(self.value(node.node, names), key)

    def _arithmetic(self, sign: str, left: Any, right: Any) -> Any:
        if sign == "+" and isinstance(left, list) and isinstance(right, list):
            self._around.spend(len(left) + len(right))
            return left + right
        has_text = any(isinstance(part, str) for side in (left, right) for part in parts_of(side))
        if sign == "+" and has_text and all(isinstance(side, str | Term) for side in (left, right)):
            return self._do.text([left, right])
        return self._do.attempt(sign, _ARITHMETIC.get(sign) or partial(_enlarging, sign), left, right)

    def _call(self, node: nodes.Filter | nodes.Test | nodes.Call, names: Locals) -> Any:
        arguments = [self.value(argument, names) for argument in node.args]
        options = {str(option.key): self.value(option.value, names) for option in node.kwargs}
        if isinstance(node, nodes.Filter):
            return self._do.filter(node.name, self.value(node.node, names), arguments, options)
        if isinstance(node, nodes.Test):
            return self._do.test(node.name, self.value(node.node, names), arguments, options)
        if isinstance(node.node, nodes.Getattr) and not options:
            return self._do.method(self.value(node.node.node, names), node.node.attr, arguments)
        if not isinstance(node.node, nodes.Name):
            raise NotImplementedError
        if node.node.name in _WANTS_LIST:
            return self._do.lookup(arguments, options, _WANTS_LIST[node.node.name])
        return self._do.attempt(node.node.name, None, *arguments, **options)


def _enlarging(sign: str, left: Any, right: Any) -> Any:
    """`*`, `**` and `%`, within the sandbox's limits."""
    return sandboxed().call_binop(None, sign, left, right)  # type: ignore[arg-type]


def _possibly(branch: Callable[[], Any]) -> Any:
    """The value of a branch that may never be taken, so that its failure is not the whole template's."""
    try:
        return branch()
    except UndefinedUse:
        return _FAILS


def _either(condition: Term, yes: Any, no: Any) -> Term:
    return Term("if", condition, yes, no, holds_hosts=holds_hosts([yes, no]))
