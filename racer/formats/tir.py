"""Reading Magic Formula tire property files (.tir) into the keys of our own tire files."""

import math
import re
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from racer.config.document import Document, Key
from racer.config.errors import InputError, note, quoted, warn
from racer.config.tire import USUAL_ROLLING_RESISTANCE, USUAL_VERTICAL_STIFFNESS, TireDescription
from racer.formats.text import DECIMAL, read_text
from racer.formats.tir_unused import dropped_keys, groups_not_modelled
from racer.formats.units import UNITS, factor
from racer.physics.registry import MODELS_BY_NAME
from racer.physics.tire.interface import TireModel

# Keys that describe the whole tire, whatever the model, and our names for them.
TIRE_KEYS = {
    "UNLOADED_RADIUS": "radius",
    "WIDTH": "width",
    "FNOMIN": "nominal_load",
    "FZMAX": "measured_load",
    "VERTICAL_STIFFNESS": "vertical_stiffness",
    "VERTICAL_DAMPING": "vertical_damping",
    "LCZ": "vertical_scale",
    "PFZ1": "vertical_rise",
    "QSY1": "rolling_resistance",
    "QSY7": "rolling_load_power",
    "QSY8": "rolling_pressure_power",
}
# Likewise. Files hold all sorts of filler in these, so one that cannot be true is left out.
CARCASS_KEYS = {
    "Q_FZ2": "vertical_progression", "Q_V2": "vertical_speed_rise", "Q_FCX": "vertical_fx_drop",
    "Q_FCY": "vertical_fy_drop", "Q_RE0": "free_radius", "Q_V1": "radius_growth",
    "QSY5": "rolling_camber", "QSY6": "rolling_camber_load", "QCRP1": "parking_torque",
    "LMP": "parking_scale", "YAW_STIFFNESS": "twist_stiffness", "ELLIPS_LENGTH": "cam_length",
    "ELLIPS_HEIGHT": "cam_height", "ELLIPS_ORDER": "cam_order", "ELLIPS_SHIFT": "cam_shift",
    "ELLIPS_NWIDTH": "cam_pairs", "Q_RA1": "patch_root", "Q_RA2": "patch_linear",
}  # fmt: skip
TIRE_KEYS |= CARCASS_KEYS
MODELS_BY_FITTYP: dict[float, str] = {
    5: "mf52",
    6: "mf52",
    21: "mf52",
    52: "mf52",
    61: "mf61",
    62: "mf61",
}
UNKNOWN_RADIUS = "unknown"  # until a change or the car gives one
ROLLING_RADIUS_KEYS = ("BREFF", "DREFF", "FREFF")
_OTHER_KEYS = (
    "FITTYP", "USE_MODE", "LONGVL", "LENGTH", "LMY", "QSY2", "QSY3", "QSY4", "IP", "IP_NOM",
    "INFLPRES", "NOMPRES", *ROLLING_RADIUS_KEYS,
    "ELLIPS_MAX_STEP", "ELLIPS_NLENGTH",  # which only bound a search
)  # fmt: skip
_USE_MODES = {  # by the last digit; 4 is combined slip
    0: "Fz alone", 1: "Fx and My alone", 2: "Fy, Mx and Mz alone", 3: "uncombined slip",
    5: "turn slip",
}  # fmt: skip

_SI_UNITS = {"LENGTH": "m", "FORCE": "N", "TIME": "s", "PRESSURE": "Pa", "ANGLE": "rad"}
# Powers of force, length, time and angle. The formula's own coefficients have no unit.
_DIMENSIONS = {
    "UNLOADED_RADIUS": (0, 1, 0), "WIDTH": (0, 1, 0), "FNOMIN": (1, 0, 0), "FZMAX": (1, 0, 0),
    "VERTICAL_STIFFNESS": (1, -1, 0), "VERTICAL_DAMPING": (1, -1, 1), "LONGVL": (0, 1, -1),
    "LONGITUDINAL_STIFFNESS": (1, -1, 0), "LATERAL_STIFFNESS": (1, -1, 0),
    "INFLPRES": (1, -2, 0), "NOMPRES": (1, -2, 0), "YAW_STIFFNESS": (1, 1, 0, -1),
}  # fmt: skip
_ASSIGNMENT = re.compile(r"([A-Za-z_][\w.\-]*)\s*=(.*)")
# Section and table headings, table rows, and lines of quoted text.
_PASSED_OVER = re.compile(r"\[[^\]]*\]|\{.*\}|\(.*\)|['\"].*|[-+.0-9][-+.,0-9eEdD\s]*|\x1a")


class _Entry(NamedTuple):
    line: int
    text: str


class _TirFile:
    """A file's values by key, whichever section they stand in."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._entries: dict[str, list[_Entry]] = defaultdict(list)
        for number, whole in enumerate(read_text(path).split("\n"), 1):
            line = whole.partition("$")[0].partition("!")[0].strip()
            if assignment := _ASSIGNMENT.fullmatch(line):
                text = assignment[2].strip().strip("'\"").strip()
                self._entries[assignment[1].upper()].append(_Entry(number, text))
            elif line and not _PASSED_OVER.fullmatch(line):
                raise InputError(f"{path}, line {number}: expected KEY = VALUE, not {quoted(line)}")

    def place(self, key: str) -> str:
        entries = self._entries.get(key)
        return f"{self.path}, line {entries[0].line}" if entries else str(self.path)

    def blanks(self, keys: list[str]) -> list[str]:
        return [key for key in keys if self._entries.get(key) and not self.word(key)]

    def unused(self, model: TireModel) -> dict[str, str]:
        used = {*model.defaults, *TIRE_KEYS, *_OTHER_KEYS}
        return {key: self.word(key) for key in self._entries if key not in used}

    def word(self, key: str) -> str:
        return next((entry.text for entry in self._entries.get(key, ()) if entry.text), "")

    def number(self, key: str) -> float | None:
        """Return a value in SI units, or None if the file has none."""
        found: dict[float, int] = {}
        for line, text in self._entries.get(key, ()):
            digits = text.lower().replace("d", "e")  # Fortran writes 1.5D+05
            value = float(digits) if DECIMAL.fullmatch(digits) else math.nan
            if math.isfinite(value):
                found.setdefault(value, line)
            elif text:
                advice = ". Use a decimal point" if "," in text else ""
                problem = f"{key} is {quoted(text)}, which is not a finite number{advice}"
                raise InputError(f"{self.path}, line {line}: {problem}")
        if len(found) > 1:
            first, second, *_ = found.values()
            raise InputError(f"{self.path}, lines {first} and {second}: {key} has two values")
        return next(iter(found)) * self._scale(key) if found else None

    def _scale(self, key: str) -> float:
        if key.endswith("PRES") and self.word("PRESSURE"):
            return self._unit("PRESSURE")
        powers = zip(("FORCE", "LENGTH", "TIME", "ANGLE"), _DIMENSIONS.get(key, ()), strict=False)
        return math.prod(self._unit(quantity) ** power for quantity, power in powers)

    def _unit(self, quantity: str) -> float:
        words = [entry.text.lower() for entry in self._entries.get(quantity, ())]
        # A vendor's section may use LENGTH or PRESSURE for a number of its own.
        word = next((word for word in words if word and not DECIMAL.fullmatch(word)), None)
        unit = _SI_UNITS[quantity]
        if (
            scale := 1.0
            if word is None
            else factor(word, unit) or factor(word.removesuffix("s"), unit)
        ):
            return scale
        problem = f"{quantity} cannot be in {quoted(word)}. Use one of: {', '.join(UNITS[unit])}"
        raise InputError(f"{self.place(quantity)}: {problem}")


def _model_name(file: _TirFile) -> str:
    fit_type, layout = file.number("FITTYP"), file.word("PROPERTY_FILE_FORMAT")
    if fit_type is None and layout.upper() in ("PAC2002", "MF_05"):
        return "mf52"
    name = MODELS_BY_FITTYP.get(fit_type or 0)
    if name in MODELS_BY_NAME:
        return name
    supported = ", ".join(
        str(n) for n, model in MODELS_BY_FITTYP.items() if model in MODELS_BY_NAME
    )
    if fit_type is not None:
        place, problem = file.place("FITTYP"), f"FITTYP {fit_type:g} is not supported"
    else:
        place, problem = file.place("PROPERTY_FILE_FORMAT"), "there is no FITTYP"
        problem += f", and PROPERTY_FILE_FORMAT is {quoted(layout)}" if layout else ""
    raise InputError(f"{place}: {problem}. We read FITTYP {supported}, and 'PAC2002' files")


def _rolling_resistance(file: _TirFile, nominal_load: float) -> dict[str, Any]:
    scale, terms = file.number("LMY"), [file.number(f"QSY{n}") or 0.0 for n in (1, 2, 3, 4)]
    if scale != 0 and not any(terms):
        terms[0] = USUAL_ROLLING_RESISTANCE
        warn(
            f"{file.path}: has no rolling resistance, so QSY1 is taken as a typical {terms[0]}. "
            "Give QSY1, or LMY = 0 for none"
        )
    base, per_force, per_speed, per_speed4 = (t * (1.0 if scale is None else scale) for t in terms)
    speed = abs(file.number("LONGVL") or 0.0)
    if (per_speed or per_speed4) and not 0.01 < speed < 1000:
        raise InputError(f"{file.place('LONGVL')}: QSY3 and QSY4 need the reference speed LONGVL")
    rise = [per_speed / speed, per_speed4 / speed**4] if per_speed or per_speed4 else [0.0, 0.0]
    return {
        "rolling_resistance": base,
        "rolling_resistance_rise": [per_force / nominal_load, *rise],
    }


def _carcass(file: _TirFile) -> dict[str, Any]:
    kinds = {field.name: field.type for field in msgspec.structs.fields(TireDescription)}
    values, scale = {}, file.number("LMY")
    by_speed = {"LONGVL": "reference_speed"} if file.number("Q_V1") or file.number("Q_V2") else {}
    for key, ours in (CARCASS_KEYS | by_speed).items():
        if (value := file.number(key)) or (value == 0 and key == "LMP"):
            value *= scale if key.startswith("QSY") and scale is not None else 1
            try:
                values[ours] = msgspec.convert(value, kinds[ours], strict=False)
            except msgspec.ValidationError:
                warn(f"{file.place(key)}: {key} cannot be {value:g}, and is left out")
    return values


def _side(file: _TirFile) -> str:
    """A negative USE_MODE mirrors the tire."""
    mirrored = (file.number("USE_MODE") or 0) < 0
    return "right" if (file.word("TYRESIDE").upper() == "RIGHT") != mirrored else "left"


def _warn_of_unused(file: _TirFile, model: TireModel) -> None:
    absent = [key for key in (*model.defaults, *TIRE_KEYS) if not file.word(key)]
    if dropped := dropped_keys(file.unused(model), absent):
        warn(f"{file.path}: {model.name} has no use for {', '.join(dropped[:30])}")
    mode = file.number("USE_MODE")
    if mode is not None and (asked := _USE_MODES.get(int(abs(mode)) % 10)):
        warn(
            f"{file.place('USE_MODE')}: USE_MODE {mode:g} asks for {asked}, which is not obeyed. "
            "Every force is worked out, and --method says how slips combine"
        )
    for now, nominal in (("IP", "IP_NOM"), ("INFLPRES", "NOMPRES")):
        pressure = file.number(now)
        if now not in model.defaults and pressure and pressure != file.number(nominal):
            warn(f"{file.path}: {now} is not {nominal}, but has no effect on {model.name}")


def not_modelled(path: Path) -> list[str]:
    """Return the parts of the standard that a file describes, and that Racer leaves out."""
    file = _TirFile(path)
    return groups_not_modelled(file.unused(MODELS_BY_NAME[_model_name(file)]))


def read_tir(path: Path) -> Document:
    file = _TirFile(path)
    model = MODELS_BY_NAME[_model_name(file)]
    for key in ("FNOMIN", *model.required):
        if not file.number(key):
            raise InputError(f"{file.place(key)}: {key} is needed, but is missing or 0")
    if blanks := file.blanks(list(model.defaults)):
        warn(f"{path}: taken as missing, since they have no value: {', '.join(blanks)}")
    if file.number("QDZ1") is None:
        warn(f"{path}: has no QDZ1, so the tire has no aligning moment. Is the file cut short?")
    if not file.number("VERTICAL_STIFFNESS"):
        note(f"{path}: has no VERTICAL_STIFFNESS, so it is taken as {USUAL_VERTICAL_STIFFNESS} N/m")
    _warn_of_unused(file, model)

    values: dict[str, Any] = {"name": path.stem, "model": model.name, "radius": UNKNOWN_RADIUS}
    origins: dict[Key, str] = {}
    for key, ours in TIRE_KEYS.items():
        # Writers put 0 where they did not measure, but 0 is a true damping.
        value = None if key in CARCASS_KEYS else file.number(key)
        if value or (value == 0 and key == "VERTICAL_DAMPING"):
            values[ours], origins[ours,] = value, f"{file.place(key)} ({key})"
    values["side"] = _side(file)
    values["rolling_radius"] = [file.number(key) or 0.0 for key in ROLLING_RADIUS_KEYS]
    values |= _rolling_resistance(file, values["nominal_load"]) | _carcass(file)
    given = {key: file.number(key) for key in model.defaults}
    values[model.name] = {key: value for key, value in given.items() if value is not None}
    origins |= {(model.name, key): file.place(key) for key in model.defaults}
    return Document(values, str(path), origins)
