"""An expression that is folded must come to what Jinja's compiled code gives."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jinja2 import Undefined

from migrator.inventory import folding, sandbox
from migrator.inventory.expansion import Unknown
from migrator.values import MISSING

VARIABLES = {
    **{"text": "calico", "empty": "", "number": 3, "yes": True, "nothing": None, "numbers": [1, 2]},
    **{"table": {"key": "v", "items": 1}, "unknown": Unknown("x"), "maybe": Unknown(is_set=False)},
}
ATOMS = [*VARIABLES, "unset", "self", "'calico'", "0", "false", "[]"]
FORMS = [
    *("A and B", "A or B", "not A", "A == B", "A != B", "A < B <= 3", "A in B", "A not in B", "A + B", "A - B"),
    *("A ~ B", "A * B", "A if B", "A if B else 1", "[A, B]", "(A, B)", "{A: B}", "A[B]", "A[1:]", "A.key", "A.upper"),
    *("A.__class__", "A | default(B)", "A | default(B, boolean=true)", "A | bool", "A | length", "A | unique"),
    *("A | map('int')", "A | no_such_filter", "A is defined", "A is string", "A is no_such_test", "A.get(B)"),
]
EXPRESSIONS = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: st.builds(
        lambda form, a, b: form.replace("A", f"({a})").replace("B", f"({b})"), st.sampled_from(FORMS), inner, inner
    ),
    max_leaves=5,
)


def shown(value):
    if isinstance(value, list | tuple):
        return type(value), [shown(item) for item in value]
    if isinstance(value, dict):
        return [shown(item) for item in value.items()]
    return type(value), value if isinstance(value, str | int) else id(value) if type(value) is Unknown else None


def outcome(make, text):
    environment = sandbox.sandboxed()
    (expression,) = environment.parse(f"{{{{ {text} }}}}").body[0].nodes
    try:
        return shown(make(environment, expression)(VARIABLES))
    except Exception as error:
        return type(error)


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@given(EXPRESSIONS)
def test_folding_and_compiling_agree(text):
    assert outcome(folding.evaluator, text) == outcome(folding.compiled, text)


@pytest.mark.parametrize("form", FORMS)
def test_they_agree_on_each_form(form):
    for first, second in product(VARIABLES, ("text", "unset", "unknown")):
        text = form.replace("A", first).replace("B", second)
        assert outcome(folding.evaluator, text) == outcome(folding.compiled, text), text


@pytest.mark.parametrize(
    "text", ["false and text | no_such_filter", "number[1:] | default(1)", "self is defined", "1" + " + 1" * 300]
)
def test_they_agree_where_jinja_would_fold_otherwise(text):
    assert outcome(folding.evaluator, text) == outcome(folding.compiled, text)


def test_a_plain_condition_is_never_compiled(monkeypatch):
    monkeypatch.setattr(folding, "compiled", lambda *_: pytest.fail("compiled"))
    assert outcome(folding.evaluator, "text == 'calico' and not unset | default(false) | bool") == (bool, True)
    assert issubclass(outcome(folding.evaluator, "unset")[0], Undefined)


def test_a_remembered_result_tells_values_of_different_types_apart():
    results = [
        sandbox.render("{{ x | default('-') ~ '' }}", lambda _, x=x: x, recurs=True) for x in (1, True, 1.0, MISSING)
    ]
    assert results == ["1", "True", "1.0", "-"]
