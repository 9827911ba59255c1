"""Writing a tire with one set of coefficients, as our TOML or as a .tir file."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from racer.config.condition import Condition
from racer.config.errors import InputError, warn
from racer.config.tire import TireDescription
from racer.formats.output import check_output, replacing
from racer.formats.overwriting import signed
from racer.formats.tir import CARCASS_KEYS, ROLLING_RADIUS_KEYS, TIRE_KEYS
from racer.physics.tire.interface import Coefficients, TireModel

Remarks = Mapping[str, str]  # by a coefficient's name or one of the tire's keys

_FITTYP = {"mf52": 6, "mf61": 61}
_SECTIONS = {  # the first pattern that matches a coefficient's name gives its section
    "OPERATING_CONDITIONS": r".*PRES",
    "CONTACT_PATCH": r"Q_RA.|ELLIPS_.*",
    "VERTICAL": r"Q_.*",
    "TURNSLIP_COEFFICIENTS": r"QCRP1",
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
    remarks: Remarks,
) -> None:
    check_tire_path(path, model)
    if not coefficients.get("NOMPRES"):
        tire = _at_its_pressure(tire)
    if path.suffix.lower() == ".tir":
        if tire.max_load:
            warn(f"{path}: a .tir file has no key for max_load, so that cap is left out")
        text = signed(_as_tir(tire, model, coefficients, remarks), "tire fit", "$")
    else:
        text = signed(tire_as_toml(tire, model, coefficients, remarks), "tire fit")
    with replacing(path) as draft:
        draft.write_text(text, "utf-8")


def _at_its_pressure(tire: TireDescription) -> TireDescription:
    """Return the tire for a set that has no pressure, with the rates that its pressure gave."""
    by_pressure = tire.vertical_rate / tire.vertical_scale / tire.vertical_stiffness
    resistance, *rise, by_camber, by_camber_and_load = tire.rolling_terms
    return msgspec.structs.replace(
        tire,
        vertical_stiffness=tire.vertical_rate / tire.vertical_scale,
        vertical_rise=0.0,
        vertical_progression=tire.vertical_progression * by_pressure**2,
        rolling_resistance=resistance,
        rolling_resistance_rise=tuple(rise),
        rolling_camber=by_camber,
        rolling_camber_load=by_camber_and_load,
        rolling_pressure_power=0.0,
    )


def _is_usual(tire: TireDescription, key: str) -> bool:
    return any(
        f.name == key and f.default == getattr(tire, key) for f in msgspec.structs.fields(tire)
    )


def tire_as_toml(
    tire: TireDescription, model: TireModel, coefficients: Coefficients, remarks: Remarks
) -> str:
    def item(name: str, value: Any) -> Any:
        plain = tomlkit.item(value)
        return plain.comment(remarks[name]) if name in remarks else plain

    document = tomlkit.document()
    for key in TireDescription.__struct_fields__:
        value = model.table if key == "model" else getattr(tire, key)
        is_idle = key in (*CARCASS_KEYS.values(), "reference_speed") and _is_usual(tire, key)
        if key not in ("parameters", "condition") and value not in (None, "") and not is_idle:
            document[key] = item(key, value)
    usual, own = (msgspec.structs.asdict(each) for each in (Condition(), tire.condition))
    if given := {key: value for key, value in own.items() if value != usual[key]}:
        document["condition"] = given
    document[model.table] = {
        name: item(name, value)
        for name, value in coefficients.items()
        if value != model.defaults[name] or name in remarks or model.digest
    }
    return tomlkit.dumps(document)


def _as_tir(
    tire: TireDescription, model: TireModel, coefficients: Coefficients, remarks: Remarks
) -> str:
    def own(*keys: str) -> dict[str, float | str]:
        values = {key: getattr(tire, TIRE_KEYS[key]) for key in keys}
        return {key: value for key, value in values.items() if value is not None}

    per_force, per_speed, per_speed4 = tire.rolling_resistance_rise
    by_pressure = model.name == "mf61"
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
            "LONGVL": tire.reference_speed,
            "TYRESIDE": tire.side.upper(),
        },
        "DIMENSION": own("UNLOADED_RADIUS", "WIDTH"),
        "VERTICAL": own("FNOMIN", "VERTICAL_STIFFNESS", "VERTICAL_DAMPING", *["PFZ1"] * by_pressure)
        | dict(zip(ROLLING_RADIUS_KEYS, tire.rolling_radius, strict=True)),
        "VERTICAL_FORCE_RANGE": own("FZMAX"),
    }
    others = {
        "LMY": float(any(tire.rolling_terms)),
        "QSY2": per_force * tire.nominal_load,
        "QSY3": per_speed * tire.reference_speed,
        "QSY4": per_speed4 * tire.reference_speed**4,
    }
    for name, value in {
        **coefficients,
        **own("LCZ", "QSY1"),
        **others,
        **own("QSY7", "QSY8"),
        **own(*(key for key, name in CARCASS_KEYS.items() if not _is_usual(tire, name))),
    }.items():
        section = next(title for title, names in _SECTIONS.items() if re.fullmatch(names, name))
        if value or section not in ("OPERATING_CONDITIONS", "STRUCTURAL"):
            sections.setdefault(section, {})[name] = value
    ours = TIRE_KEYS | dict.fromkeys(ROLLING_RADIUS_KEYS, "rolling_radius")
    remarks = {**remarks, **{key: remarks[name] for key, name in ours.items() if name in remarks}}
    return "".join(_section(title, keys, remarks) for title, keys in sections.items() if keys)


def _section(title: str, values: Mapping[str, float | str], remarks: Remarks) -> str:
    lines = [f"[{title}]"]
    for name, value in values.items():
        text = f"'{value}'" if isinstance(value, str) else f"{value:.10g}"
        lines.append(
            f"{name:24} = {text:18}{f'$ {remarks[name]}' if name in remarks else ''}".rstrip()
        )
    return "\n".join(lines) + "\n$\n"
