import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from racer.config.errors import InputError
from racer.lab.sweeps.design import Design


def runs_of(vary, samples=None, seed=0):
    design = Design(vary, samples, seed)
    return [tuple(design.values(run).values()) for run in range(design.runs)]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("900, 1.5e3", [900, 1500.0]),
        ("0:0.3:4", [0, 0.1, 0.2, 0.3]),
        ("1:-1:3", [1, 0, -1]),
        ("3,gafvert,true", [3, "gafvert", True]),
        ("[0, 0],[0.2, 0]", [[0, 0], [0.2, 0]]),
        ("=max(a, b),=2 * k", ["=max(a, b)", "=2 * k"]),
        ("\"a, b.tir\",Zoë's.tir,Al's.tir", ["a, b.tir", "Zoë's.tir", "Al's.tir"]),
        (r"C:\tires\a.tir,D:\b.tir", [r"C:\tires\a.tir", r"D:\b.tir"]),
    ],
)
def test_values_as_they_are_typed(text, values):
    assert runs_of({"key": text}) == [(value,) for value in values]


def test_a_grid_has_every_mix_with_the_last_key_fastest():
    assert runs_of({"a": [1, 2], "b": np.array([3, 4, 5])}) == [
        (1, 3), (1, 4), (1, 5), (2, 3), (2, 4), (2, 5),
    ]  # fmt: skip


def test_a_sample_is_uniform_seeded_and_starts_a_larger_one():
    vary = {"a": "10:20", "b": "x,y"}
    runs = runs_of(vary, 4000, seed=7)
    spans = np.array([a for a, _ in runs])
    assert np.percentile(spans, [0, 25, 50, 100]) == pytest.approx([10, 12.5, 15, 20], abs=0.25)
    assert np.mean([b == "x" for a, b in runs if a < 15]) == pytest.approx(0.5, abs=0.04)
    assert runs[:10] == runs_of(vary, 10, seed=7) != runs_of(vary, 10, seed=8)


@pytest.mark.parametrize(
    ("vary", "samples", "complaint"),
    [
        ({"a": "0:1:1000", "b": "0:1:1001"}, None, "at most 1,000,000 runs, not 1,001,000"),
        ({"a": "0:1:1e300"}, None, "at most 1,000,000 runs"),
        ({"a": range(10**12)}, None, "at most 1,000,000 runs"),
        ({f"k{n}": "0,1" for n in range(2000)}, None, "at most 1,000,000 runs"),
        ({"a": "0:1"}, 1_000_001, "at most 1,000,000 runs"),
        ({"a": "0:1"}, None, "give a count"),
        ({"a": "0:1"}, 0, "samples must be a whole number from 1"),
        ({"a": "0:1:2.5"}, None, "count is a whole number"),
        ({"a": "0,5:1,5:3"}, None, "Decimals take a point"),
        ({"a": "1,,2"}, None, "a value is missing"),
        ({"a": 5}, None, "expected a list"),
        ({}, None, "at least one key"),
        ({"method": "3", "friction_circle_method": "8"}, None, "mean the same"),
    ],
)
def test_refusals(vary, samples, complaint):
    with pytest.raises(InputError, match=complaint):
        Design(vary, samples, 0)


@given(st.text("0123456789.:,e-[]{}()'\"= x", max_size=12), st.none() | st.just(3))
def test_any_text_gives_runs_or_an_input_error(text, samples):
    try:
        design = Design({"a": text}, samples, 0)
    except InputError:
        return
    assert "a" in design.values(design.runs - 1)
