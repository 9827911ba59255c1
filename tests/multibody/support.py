"""Small models, written by the tests."""

import contextlib
import copy
import functools
import json
import operator
import textwrap

import numpy as np
import pytest
import yaml
from hypothesis import strategies as st

from racer import Multibody
from tests.support import SHARED_DATA

G = 9.81
DOWN = [0, 0, -G]
ABOUT_Y = [0.7071068, -0.7071068, 0, 0]  # puts a frame's z on global y


def example(name):
    """Return one of FreeDyn2's example files, which are read in place, or skip."""
    path = SHARED_DATA.parent / "models" / name
    if not path.exists():
        pytest.skip(f"the third-party model {name} is not beside this checkout")
    return path


def body(mass=2.0, inertia=(0.1, 0.2, 0.25), **more):
    return {"mass": mass, "inertia": list(inertia), **more}


def write_model(folder, solver=(), **sections):
    """Write a model that has one body, `a`, and runs for a second, unless told otherwise."""
    solving = {"type": "HHT", "end_time": 1.0, "step": 0.001} | dict(solver)
    values = {"model": "test", "bodies": {"a": body()}, **sections, "solver": solving}
    return write_text(folder, yaml.safe_dump(json.loads(json.dumps(values)), sort_keys=False))


def write_text(folder, text):
    (folder / "test.yaml").write_text(textwrap.dedent(text).lstrip("\n"), "utf-8")
    return folder / "test.yaml"


def start(folder, **sections):
    return Multibody(write_model(folder, **sections))


def run(folder, **sections):
    return start(folder, **sections).run()


def vector(source, name):
    return np.array([source[f"{name}_{axis}"] for axis in "xyz"]).T


def period(t, values):
    """Return the mean time between upward crossings of zero."""
    rising = np.flatnonzero((values[:-1] < 0) & (values[1:] >= 0))
    times = t[rising] - values[rising] * np.diff(t)[rising] / np.diff(values)[rising]
    return np.diff(times).mean()


def chain(links, length=0.1):
    """Return the sections of a chain of rods on ball joints, held out level."""
    bodies = {
        f"link{n}": body(1.0, (0.001, 0.002, 0.002), position=[(n + 0.5) * length, 0, 0])
        for n in range(links)
    }
    joints = {
        f"ball{n}": {
            "type": "spherical",
            "body1": f"link{n}",
            "body2": f"link{n - 1}" if n else "ground",
            "location": [n * length, 0, 0],
        }
        for n in range(links)
    }
    return {"gravity": DOWN, "bodies": bodies, "joints": joints}


# Every section, and every kind of element.
EVERYTHING = yaml.safe_load("""
model: everything
gravity: [0, 0, -9.81]
parameters: {k: 100, c: =k / 50}
inputs: {F: {value: 1, id: F1}}
points:
  {p: [0, 0, 1], q: {mirror: p}, r: {from: q, offset: [1, 0, 0]}, s: {in: f, local: [1, 0, 0]}}
frames: {f: {in: a, origin: p, z: [p, r], x: [0, 1, 0]}}
bodies:
  a: {mass: 2, inertia: [1, 1, 1], position: p, shapes: [{type: box, size: [1, 1, 1]}]}
  b: {mass: 1, inertia: [1, 1, 1], position: r, orientation: f, velocity: [1, 0, 0]}
  w: {mass: 9, inertia: [1, 2, 1], position: [0, 1, 0.3], angular_velocity: [0, 3, 0]}
ground: {shapes: [{type: sphere, radius: 1, color: "#ff0000", id: ball}]}
joints:
  j: {type: revolute, body1: a, location: p}
  g: {type: generic, body1: b, body2: a, fix: [dx, ay], location: s}
splines: {u: {x: [0, 1, 2], y: [0, 1, 3]}, v: {type: zcc, x: [0, 1, 2], y: [0, 1, 3]}}
measures:
  phi: {type: angle, body1: a, offset: initial}
  x: {type: displacement, body1: b, component: x, frame: a}
  rate: {type: angular_rate, body1: b, vector: [1, 0, 0], plane: [[1, 0, 0], [0, 1, 0]]}
  up: {type: direction, body1: b, vector: [0, 0, 1], component: z}
  apart: {type: distance_rate, body1: a, body2: b}
forces:
  k: {type: spring_damper, body1: a, body2: b, stiffness: =k, damping: u}
  m: {type: bushing, body1: b, stiffness: [1, 2, 3], rot_stiffness: 1}
  n: {type: torsion_spring, body1: b, stiffness: v}
  e: {type: expression_force, body1: b, force: "F * u(x) + step(t, 0, 0, 1, rate)"}
  c: {type: curve_torque, body1: b, axis: [0, 0, 1], measure: up, curve: v}
  h: {type: contact, body1: b, radius: 1, stiffness: 1000, friction: 0.5, static_friction: 0.6}
  t: {type: tire, body1: w, tire: {kz: 1000}}
  o: {type: force, body1: w, vector: [1, 0, 0], frame: body}
drivers: {d: {measure: phi, motion: c * t, ramp: 0.01}}
sensors: {head: {body1: b, point: s, orientation: f}}
outputs: {shown: apart * 2}
road: {harmonics: [{amplitude: 0.01, wavelength: 2}], patch: {friction: 0.5}}
checks: {mass: {total: 12, tolerance: 0}, values: [{channel: a.R_z, value: 1, tolerance: 0.1}]}
solver: {type: HHT, end_time: 0.02, step: 0.001, statics: false}
""")


def _places(value, key=()):
    items = value.items() if isinstance(value, dict) else enumerate(value)
    for name, item in items:
        yield (*key, name), item
        if isinstance(item, dict | list):
            yield from _places(item, (*key, name))


EXTREMES = st.sampled_from([0, -1, 0.5, 3, 1e-30, 1e-300, 1e9, 1e30, -1e30, 1e299, 10**400])


@st.composite
def mutations(draw, numbers_only=False, model=EVERYTHING):
    """Give a model with a few values changed, moved or taken out."""
    values, places = json.loads(json.dumps(model)), dict(_places(model))
    keys = [key for key, value in places.items() if type(value) in (int, float) or not numbers_only]
    words = st.sampled_from(
        sorted({part for key in places for part in key if isinstance(part, str)})
    )
    anything = (
        st.sampled_from([*places.values(), None, "", [], {}, "=1/0", "ground"]) | words | EXTREMES
    )
    for _ in range(draw(st.integers(1, 3))):
        *path, last = draw(st.sampled_from(keys))
        new = copy.deepcopy(draw(EXTREMES if numbers_only else anything))
        with contextlib.suppress(LookupError, TypeError, AttributeError):
            holder = functools.reduce(operator.getitem, path, values)
            if not numbers_only and draw(st.booleans()):
                holder.pop(last)
                last = draw(words)
            holder[last] = new
    return values
