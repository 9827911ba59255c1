"""Checking that each name in a model stands for something of the right kind."""

from collections.abc import Collection, Iterator
from typing import Any

from racer.config.document import Key
from racer.config.errors import InputError, hint, quoted
from racer.config.formulas import FUNCTIONS
from racer.config.multibody import MOST_CONSTRAINTS, Model
from racer.config.multibody.elements import Angle, Displacement, Distance
from racer.config.multibody.fields import GLOBAL, GROUND
from racer.config.multibody.forces import ConstantTorque, TireForce


def check_references(model: Model) -> set[str]:
    """Raise InputError at the first bad name. Return the names that the laws use."""
    for key, problem in (*_clashes(model), *_misplaced(model)):
        raise model.document.error(key, problem)
    for key, name, noun, known in _references(model):
        if name not in known:
            problem = f"there is no {noun} {quoted(name)}. {hint(name, known)}"
            raise model.document.error(key, problem)
    for name, driver in model.drivers.items():
        if not isinstance(model.measures[driver.measure], Displacement | Distance | Angle):
            problem = "a driver's measure must be a displacement, a distance or an angle"
            raise model.document.error(("drivers", name, "measure"), problem)
    if model.constraints > MOST_CONSTRAINTS:
        problem = f"joints and drivers may fix at most {MOST_CONSTRAINTS} directions in all"
        raise model.document.error(("joints",), problem)
    return {name for key, law in _laws(model) for name in _names_in(model, key, law)}


def _clashes(model: Model) -> Iterator[tuple[Key, str]]:
    taken = {"t": "the time", "pi": "π"}
    for section in ("parameters", "inputs", "measures"):
        for name in getattr(model, section):
            if name in taken:
                yield (section, name), f"this name already stands for {taken[name]}"
            taken[name] = f"one of the {section}"
    for section in ("bodies", "joints", "forces", "sensors", "drivers"):
        for name in sorted(model.outputs.keys() & getattr(model, section).keys()):
            yield ("outputs", name), f"one of the {section} has this name too"
    for name in sorted(model.splines.keys() & {*FUNCTIONS, "negate"}):
        yield ("splines", name), "a built-in function has this name"


def _misplaced(model: Model) -> Iterator[tuple[Key, str]]:
    for section in ("joints", "forces", "sensors"):
        for name, element in getattr(model, section).items():
            body2 = getattr(element, "body2", GROUND)
            if element.body1 == GROUND:
                yield (section, name, "body1"), "cannot be the ground, which may only be body2"
            if element.body1 == body2:
                yield (section, name, "body2"), "is the same as body1"
            if isinstance(element, ConstantTorque | TireForce) and body2 != GROUND:
                yield (section, name, "body2"), f"a {element.type} acts only from the ground"


def _references(model: Model) -> Iterator[tuple[Key, str, str, Collection[str]]]:
    bodies = dict.fromkeys([*model.bodies, GROUND])
    kinds: dict[str, tuple[str, Collection[str]]] = {
        **dict.fromkeys(("body1", "body2"), ("body", bodies)),
        **dict.fromkeys(("curve", "stiffness", "damping"), ("spline", model.splines)),
        "measure": ("measure", model.measures),
    }
    for section in ("joints", "forces", "measures", "drivers", "sensors"):
        more = {"frame": ("body", [GLOBAL, *bodies])} if section == "measures" else {}
        for name, element in getattr(model, section).items():
            for key, (noun, known) in (kinds | more).items():
                if isinstance(value := getattr(element, key, None), str):
                    yield (section, name, key), value, noun, known


def _laws(model: Model) -> Iterator[tuple[Key, Any]]:
    for section in ("forces", "drivers"):
        for name, element in getattr(model, section).items():
            for key in ("force", "torque", "motion"):
                if hasattr(element, key):
                    yield (section, name, key), getattr(element, key)
    for name, law in model.outputs.items():
        if not isinstance(law, str):
            problem = f"expected a law that uses a measure, not {quoted(law)}"
            raise model.document.error(("outputs", name), problem)
        yield ("outputs", name), law


def _names_in(model: Model, key: Key, law: Any) -> set[str]:
    try:
        names = model.law(law).names
    except InputError as error:
        raise model.document.error(key, str(error)) from None
    for name in sorted(names):
        if name in model.measures and key[0] == "drivers":
            raise model.document.error(key, f"a motion cannot use the measure {quoted(name)}")
        if not any(
            name in known for known in (["t"], model.parameters, model.inputs, model.measures)
        ):
            advice = hint(name, ["t", "pi", *model.parameters, *model.inputs, *model.measures])
            raise model.document.error(key, f"unknown name {quoted(name)}. {advice}")
    if key[0] == "outputs" and not names & model.measures.keys():
        raise model.document.error(key, "an output must use at least one measure")
    return names
