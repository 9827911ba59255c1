"""Units that a table or a .tir file may name, by the SI unit that they convert to."""

import math

_DEGREE = math.pi / 180
_POUND_FORCE = 4.4482216152605

UNITS: dict[str, dict[str, float]] = {
    "1": {
        **dict.fromkeys(("1", "-", "0-1", "0..1", "none", "unitless", "ratio", "#"), 1),
        **dict.fromkeys(("%", "percent", "pct"), 0.01),
    },
    "s": {
        **dict.fromkeys(("s", "sec", "secs", "second", "seconds", "unixtime", "hh:mm:ss"), 1),
        **{"ms": 0.001, "msec": 0.001, "us": 1e-6, "µs": 1e-6, "ns": 1e-9, "min": 60},
        **{"millisecond": 0.001, "minute": 60},
    },
    "m": {
        **dict.fromkeys(("m", "meter", "meters", "metre", "metres"), 1),
        **{"mm": 0.001, "cm": 0.01, "km": 1000, "ft": 0.3048, "feet": 0.3048, "in": 0.0254},
        **{"millimeter": 0.001, "millimetre": 0.001, "centimeter": 0.01, "kilometer": 1000},
        **{"foot": 0.3048, "inch": 0.0254, "inches": 0.0254},
    },
    "m^2": {**dict.fromkeys(("m^2", "m2", "m²"), 1), **dict.fromkeys(("ft^2", "ft2"), 0.3048**2)},
    "rad": {
        **dict.fromkeys(("rad", "radian", "radians"), 1),
        **dict.fromkeys(
            ("deg", "degree", "degrees", "°", "º", "decimaldegrees", "°n", "°e"), _DEGREE
        ),
    },
    "N": {
        **{"n": 1, "newton": 1, "dan": 10, "millinewton": 0.001, "dyne": 1e-5},
        **dict.fromkeys(("kn", "knewton", "kilonewton"), 1000),
        **dict.fromkeys(("lb", "lbs", "lbf", "poundforce"), _POUND_FORCE),
        **{"kpoundforce": 1000 * _POUND_FORCE, "kgforce": 9.80665, "kilogramforce": 9.80665},
    },
    "N m": {
        "nm": 1,
        "knm": 1000,
        "nmm": 0.001,
        **dict.fromkeys(("ftlb", "lbft", "ftlbf", "lbfft"), 0.3048 * _POUND_FORCE),
    },
    "Pa": {"pa": 1, "pascal": 1, "kpa": 1000, "kpascal": 1000, "bar": 1e5, "psi": 6894.757293168},
    "rad/s": {
        **dict.fromkeys(("rad/s", "rad/sec", "rads", "1/s"), 1),
        **dict.fromkeys(("deg/s", "deg/sec", "°/s", "º/s", "°/sec", "degs", "dps"), _DEGREE),
        "rpm": math.tau / 60,
    },
    "rpm": {**dict.fromkeys(("rpm", "1/min", "rev/min"), 1), "rad/s": 60 / math.tau},
    "m/s^2": {
        **dict.fromkeys(("m/s^2", "m/s2", "m/s²", "m/s/s", "ms2", "mps2"), 1),
        **{"g": 9.80665, "ft/s^2": 0.3048},
    },
    "m/s": {
        **{"m/s": 1, "mps": 1, "ms": 1, "mph": 0.44704, "ft/s": 0.3048, "kn": 1852 / 3600},
        **dict.fromkeys(("km/h", "kph", "kmh", "kmph"), 1 / 3.6),
    },
}


def factor(unit: str, si_unit: str) -> float | None:
    """Return what turns `unit` into `si_unit`, or None if it is no unit of that quantity."""
    word = unit.strip().lower()
    joined = word.translate(str.maketrans("", "", " .*·-_"))  # N m, N.m and N-m are all Nm
    known = UNITS.get(si_unit) or {si_unit.lower(): 1}
    return known.get(word, known.get(joined))
