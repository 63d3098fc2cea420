"""Evaluate a Jinja expression without compiling it, where Jinja's own folding of constants gives the same value.

Compiling takes as long as a hundred evaluations, and a run meets hundreds of conditions that it evaluates a few times.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from jinja2 import Environment, nodes

Evaluator = Callable[[dict[str, Any]], Any]

_FOLD_AS_THEY_RUN = {
    *(nodes.Const, nodes.List, nodes.Tuple, nodes.Dict, nodes.Pair, nodes.Keyword),
    *(nodes.And, nodes.Or, nodes.Not, nodes.Compare, nodes.Operand, nodes.CondExpr),
    *(nodes.Add, nodes.Sub, nodes.Concat, nodes.Getattr, nodes.Getitem),
}
_MOST_NODES = 100  # Python refuses to compile what is nested much deeper


class _Scope(nodes.EvalContext):
    def __init__(self, environment: Environment, variables: dict[str, Any]) -> None:
        super().__init__(environment)
        self.variables = variables


def _look_up(name: str, scope: _Scope) -> Any:
    return scope.variables[name] if name in scope.variables else scope.environment.undefined(name=name)


def _can_fold(environment: Environment, node: nodes.Node) -> bool:
    """Not with an unknown filter or test, which fails the whole expression even where it is never reached."""
    if isinstance(node, nodes.Filter):
        return node.name in environment.filters
    if isinstance(node, nodes.Test):
        return node.name in environment.tests
    if isinstance(node, nodes.Name):
        return node.name != "self"
    return type(node) in _FOLD_AS_THEY_RUN


def compiled(environment: Environment, expression: nodes.Expr) -> Evaluator:
    assignment = nodes.Assign(nodes.Name("result", "store"), expression, lineno=1)
    template = environment.from_string(nodes.Template([assignment], lineno=1))
    return lambda variables: template.make_module(variables).result  # type: ignore[attr-defined]


def evaluator(environment: Environment, expression: nodes.Expr) -> Evaluator:
    """The environment must not optimize, since that folds the same nodes without variables."""
    inside = [expression, *expression.find_all(nodes.Node)]
    if len(inside) > _MOST_NODES or not all(_can_fold(environment, node) for node in inside):
        return compiled(environment, expression)
    for node in inside:
        if isinstance(node, nodes.Name):
            node.as_const = partial(_look_up, node.name)  # type: ignore[method-assign]
    compiled_once = cache(partial(compiled, environment, expression))

    def evaluate(variables: dict[str, Any]) -> Any:
        try:
            return expression.as_const(_Scope(environment, variables))
        except nodes.Impossible:  # which also stands for every error, so running it tells which
            return compiled_once()(variables)

    return evaluate
