"""Writing a tire with one set of coefficients, as our TOML or as a .tir file."""

import re
from collections.abc import Container, Mapping
from pathlib import Path

import tomlkit

from racer.config.errors import InputError
from racer.config.tire import TireDescription
from racer.formats.output import check_output, replacing
from racer.formats.tir import ROLLING_RADIUS_KEYS
from racer.physics.tire.parts import Coefficients, TireModel

_FITTYP = {"mf52": 6, "mf61": 61}
_REFERENCE_SPEED = 16.7  # m/s, LONGVL
_UNDETERMINED = "not determined by the data"
_SECTIONS = {  # the first pattern that matches a coefficient's name gives its section
    "OPERATING_CONDITIONS": r".*PRES",
    "STRUCTURAL": r".*_STIFFNESS|PCF..",
    "SCALING_COEFFICIENTS": r"L.*",
    "OVERTURNING_COEFFICIENTS": r"QSX.*|PPMX1",
    "ROLLING_COEFFICIENTS": r"QSY.*",
    "LONGITUDINAL_COEFFICIENTS": r"..X.*",
    "LATERAL_COEFFICIENTS": r"..Y.*",
    "ALIGNING_COEFFICIENTS": r".*",
}


def check_tire_path(path: Path, model: TireModel, *inputs: Path) -> None:
    check_output(path, *inputs, endings=(".toml", ".tir"))
    if path.suffix.lower() == ".tir" and model.name not in _FITTYP:
        raise InputError(
            f"{path}: a .tir file holds {' or '.join(_FITTYP)}. Save {model.name} as .toml"
        )


def write_tire(
    path: Path,
    tire: TireDescription,
    model: TireModel,
    coefficients: Coefficients,
    undetermined: Container[str] = (),
) -> None:
    check_tire_path(path, model)
    layout = _as_tir if path.suffix.lower() == ".tir" else _as_toml
    with replacing(path) as draft:
        draft.write_text(layout(tire, model, coefficients, undetermined), "utf-8")


def _as_toml(
    tire: TireDescription,
    model: TireModel,
    coefficients: Coefficients,
    undetermined: Container[str],
) -> str:
    document = tomlkit.document()
    for key in TireDescription.__struct_fields__:
        value = model.name if key == "model" else getattr(tire, key)
        if key != "parameters" and value not in (None, ""):
            document[key] = value
    table = tomlkit.table()
    for name, value in coefficients.items():
        if value != model.defaults[name] or name in undetermined:
            table[name] = value
            if name in undetermined:
                table[name].comment(_UNDETERMINED)
    document[model.name] = table
    return tomlkit.dumps(document)


def _as_tir(
    tire: TireDescription,
    model: TireModel,
    coefficients: Coefficients,
    undetermined: Container[str],
) -> str:
    per_force, per_speed, per_speed4 = tire.rolling_resistance_rise
    sections: dict[str, dict[str, float | str]] = {
        "MDI_HEADER": {"FILE_TYPE": "tir", "FILE_VERSION": 3, "FILE_FORMAT": "ASCII"},
        "UNITS": {
            "LENGTH": "meter",
            "FORCE": "newton",
            "ANGLE": "radians",
            "MASS": "kg",
            "TIME": "second",
        },
        "MODEL": {
            "PROPERTY_FILE_FORMAT": "PAC2002" if model.name == "mf52" else "USER",
            "FITTYP": _FITTYP[model.name],
            "USE_MODE": 4,
            "VXLOW": 1,
            "LONGVL": _REFERENCE_SPEED,
            "TYRESIDE": tire.side.upper(),
        },
        "DIMENSION": {"UNLOADED_RADIUS": tire.radius, "WIDTH": tire.width},
        "VERTICAL": {
            "FNOMIN": tire.nominal_load,
            "VERTICAL_STIFFNESS": tire.vertical_stiffness,
            "VERTICAL_DAMPING": tire.vertical_damping,
            **dict(zip(ROLLING_RADIUS_KEYS, tire.rolling_radius, strict=True)),
        },
        "VERTICAL_FORCE_RANGE": {"FZMAX": tire.max_load} if tire.max_load else {},
    }
    rolling = {
        "QSY1": tire.rolling_resistance,
        "QSY2": per_force * tire.nominal_load,
        "QSY3": per_speed * _REFERENCE_SPEED,
        "QSY4": per_speed4 * _REFERENCE_SPEED**4,
    }
    for name, value in {**coefficients, **rolling}.items():
        section = next(title for title, names in _SECTIONS.items() if re.fullmatch(names, name))
        if value or section not in ("OPERATING_CONDITIONS", "STRUCTURAL"):
            sections.setdefault(section, {})[name] = value
    return "".join(_section(title, keys, undetermined) for title, keys in sections.items() if keys)


def _section(title: str, values: Mapping[str, float | str], undetermined: Container[str]) -> str:
    lines = [f"[{title}]"]
    for name, value in values.items():
        text = f"'{value}'" if isinstance(value, str) else f"{value:.10g}"
        lines.append(
            f"{name:24} = {text:18}{f'$ {_UNDETERMINED}' * (name in undetermined)}".rstrip()
        )
    return "\n".join(lines) + "\n$\n"
