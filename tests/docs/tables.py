"""The manual's key and channel tables. To rewrite them: python -m tests.docs.tables"""

import re

import msgspec
import tomlkit
from msgspec import inspect

from racer.config.car import Car
from racer.config.challenge import Challenge
from racer.config.document import dotted
from racer.config.lesson import Lesson
from racer.config.schema import all_keys, alternatives, meaning_of, type_of
from racer.config.sensors import Sensor
from racer.config.settings import Opponent, Settings
from racer.config.tire import TireDescription
from racer.config.track import Track
from racer.formats.table import QUANTITIES
from racer.lab.divergence import TOLERANCES
from racer.lab.metrics import METRICS
from racer.physics.channels import CAR_CHANNELS, WHEEL_CHANNELS
from tests.docs.model_tables import HEADINGS_AND_ROWS
from tests.support import ROOT

BLOCK = re.compile(r"(<!-- table: ([\w ]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def _table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _limit(value):
    """Return a number as it may be typed in a file: 5e6, 1e-5, 4294967295."""
    short = f"{value:g}"
    return re.sub(r"e\+?(-?)0", r"e\1", short) if float(short) == value else f"{value:.10g}"


def _range(kind):
    options = alternatives(kind)
    for option in options:
        if isinstance(option, inspect.LiteralType):
            switch = ["true", "false"] * any(isinstance(o, inspect.BoolType) for o in options)
            return ", ".join(f"`{value}`" for value in [*option.values, *switch])
        if getattr(option, "ge", None) is not None:
            return f"{_limit(option.ge)} to {_limit(option.le)}"
    return ""


def _default(field):
    if field.required:
        return "required"
    value = None if field.default is msgspec.NODEFAULT else msgspec.to_builtins(field.default)
    is_unset = value in (None, (), "") or field.name == "final_drive"
    return "" if is_unset else f"`{tomlkit.item(value).as_string()}`"


def _keys(schema, skip=()):
    rows = [
        (f"`{dotted(key)}`", _default(field), _range(field.type), meaning_of(field.type))
        for key, field in all_keys(type_of(schema))
        if not {key[0], dotted(key[:2])} & {"name", "description", "parameters", *skip}
    ]
    return _table(("Key", "Default", "Range", "Meaning"), rows)


def _channels(channels):
    return _table(("Channel", "Unit", "Meaning"), [(f"`{c.name}`", *c[1:]) for c in channels])


def _columns():
    listed = {name: (unit, others.split()) for name, (unit, others) in QUANTITIES.items() if others}
    rows = [
        (f"`{name}`", unit, ", ".join(f"`{other}`" for other in others))
        for name, (unit, others) in listed.items()
        if not name.startswith(("right_", "left_")) or name == "left_x"
    ]
    return _table(("Quantity", "SI unit", "Also"), rows)


TABLES = {
    "columns": _columns,
    "settings": lambda: _keys(Settings),
    "car": lambda: _keys(Car, skip=["rear", "sensors", "motors.front", "motors.rear"]),
    "sensor": lambda: _keys(Sensor),
    "tire": lambda: _keys(TireDescription),
    "track": lambda: _keys(Track),
    "lesson": lambda: _keys(Lesson),
    "challenge": lambda: _keys(Challenge),
    "opponent": lambda: _keys(Opponent),
    "metrics": lambda: _table(
        ("Metric", "Name", "Unit", "Better", "Meaning"),
        [
            (f"`{name}`", m.label, m.unit, m.better.words if m.better else "", m.meaning)
            for name, m in METRICS.items()
            if name != "speed"
        ],
    ),
    "tolerances": lambda: _table(
        ("Unit", *TOLERANCES), [("Tolerance", *(f"{v:g}" for v in TOLERANCES.values()))]
    ),
    "car channels": lambda: _channels(CAR_CHANNELS),
    "wheel channels": lambda: _channels(WHEEL_CHANNELS),
    **{name: lambda make=make: _table(*make()) for name, make in HEADINGS_AND_ROWS.items()},
}


def refreshed(text):
    return BLOCK.sub(lambda block: block[1] + TABLES[block[2]]() + block[3], text)


if __name__ == "__main__":
    for page in (ROOT / "docs").glob("*.md"):
        page.write_text(refreshed(page.read_text("utf-8")), "utf-8")
