import contextlib
import itertools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from racer import InputError
from racer.config.formulas import parse


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2**-1", 0.5),
        ("1e-3 * k", 0.004),
        ("(1 < 2) * (k >= 4) + (k != 4)", 1),
        ("atan2(1, -1) + sign(0) + min(k, 1) + abs(-2)", 0.75 * math.pi + 3),
        ("if_else(k - 4, 1 / (k - 4), cos(pi))", -1),
        ("step(0.5, 0, 10, 1, 20) + step(-1, 0, 1, 1, 2) + step(1, 0, 0, 1, 100)", 116),
        ("step(1, 0, 0, 3, 1, 'cosine')", 0.25),
        ('step(0, 0, 5, 1, 7, "hard")', 7),
        ("+".join(["1"] * 4000), 4000),
    ],
    ids=lambda value: str(value)[:20],
)
def test_values(text, value):
    assert parse(text).evaluate({"k": 4.0}) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("__import__('os')", "unknown function '__import__'"),
        ("k.real", "expected an operator"),
        ("1 < 2 < 3", "expected an operator"),
        ("5 % 2", "found '%'"),
        ("min(1)", "2 arguments for min"),
        ("(1", r"expected '\)' but found the end"),
        ("kk", "Did you mean 'k'"),
        ("1 / 0", "no finite number"),
        ("(-8) ^ 0.5", "no finite number"),
        ("max(1, 9 ^ 9 ^ 9)", "no finite number"),
        ("(" * 65 + "1" + ")" * 65, "at most 64 deep"),
        ("1" * 10_001, "at most 10,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, complaint):
    with pytest.raises(InputError, match=complaint):
        parse(text).evaluate({"k": 4.0})


arithmetic = st.recursive(
    st.sampled_from(["1.5", "2.", "k", ".25"]),
    lambda inner: (
        st.tuples(inner, st.sampled_from(["+", "-", "*", "/", "*-"]), inner).map("".join)
        | inner.map("({})".format)
    ),
)


@given(arithmetic)
def test_precedence_is_pythons(text):
    with contextlib.suppress(ZeroDivisionError):
        expected = eval(text, {"k": 4.0})
        assert parse(text).evaluate({"k": 4.0}) == expected


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*"0123.e+-*/^(),<=!'k ²é", "step(", "min(", "log(", "1e999"])).map(
        "".join
    )
)
def test_any_text_gives_a_finite_number_or_an_input_error(text):
    with contextlib.suppress(InputError):
        assert math.isfinite(parse(text).evaluate({"k": 4.0}))


@pytest.mark.parametrize(
    "text",
    ["a and b", "a or b and not c", "not not a", "not a > b or c", "not (a or b) and c != a"],
)
def test_and_or_and_not_are_pythons(text):
    for values in itertools.product((0, 2, -1), repeat=3):
        names = dict(zip("abc", values, strict=True))
        assert parse(text).evaluate(names) == bool(eval(text, names))


def test_a_right_side_with_no_answer_is_passed_by_and_not_may_still_be_a_name():
    assert parse("x > 0 and log(x) > 1").evaluate({"x": -1}) == 0
    assert parse("2 * not + (not - 1)").evaluate({"not": 3}) == 8
