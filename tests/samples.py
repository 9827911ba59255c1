"""A small, good file of each kind that Racer reads."""

import json
import math

from tests.formats.ini_cars import CAR, TORQUE, curve_text
from tests.formats.test_tir import SMALL
from tests.support import ROOT

_TURN = [math.tau * n / 16 for n in range(16)]
_SLIPS = [n / 2 for n in range(-24, 25)]


def _bundled(path):
    return (ROOT / path).read_text("utf-8")


def _rows(header, rows):
    lines = (",".join(f"{c:.7g}" if isinstance(c, float) else str(c) for c in row) for row in rows)
    return "\n".join([header, *lines, ""])


def _piece(name, angles):
    line = [[round(7 + math.cos(a) / 900, 6), round(50 + math.sin(a) / 1400, 6)] for a in angles]
    return {"properties": {"name": name}, "geometry": {"type": "LineString", "coordinates": line}}


SAMPLES = {
    "racer.toml": _bundled("assets/racer.toml").replace('"club"', '"flat"'),
    "car.toml": _bundled("cars/gt.toml"),
    "tire.toml": _bundled("cars/tires/sport_205.toml"),
    "track.toml": """\
name = "Crêt"
cones = [[5, 1], [9.5, "=2 * gap"]]
features = [{x = 20, y = 0, height = 0.2, rise = 3, fall = 3, rounding = 1, count = 2}]
[parameters]
gap = 1.5
[road]
slope = [0.01, 0]
harmonics = [{amplitude = 0.01, wavelength = 7}]
patch = {friction = 0.5, x = [0, 10], y = [-5, 5]}
[circuit]
hills = 3
points = [[0, 0, 0, 8, 0], [60, 0, 1, 8, 2], [80, 40, 2, 9, 5],
    [30, 70, 1, 8, 0], [-20, 30, 0, 8, 0]]
""",
    "my.tir": SMALL,
    "car.ini": CAR,
    "torque.crv": curve_text(TORQUE),
    "racer.ini": "environment\n{\n  gravity=9.8\n}\ndbg_car\n{\n  friction_circle_method=3\n}\n",
    "line.csv": _rows(
        "x [m],y [m],z,w_tr_left,w_tr_right,bank [°]",
        ((60 * math.cos(a), 45 * math.sin(a), math.sin(a), 4.5, 3.5, -2) for a in _TURN),
    ),
    "edges.csv": _rows(
        "left_x,left_y,right_x,right_y",
        ([radius * f(a) for radius in (50, 58) for f in (math.cos, math.sin)] for a in _TURN),
    ),
    "gps.csv": _rows("lon,lat", _piece("", _TURN)["geometry"]["coordinates"]),
    "map.geojson": json.dumps(
        {"features": [_piece("Crêt", _TURN[:9]), _piece("Crêt", [*_TURN[8:], 0])]},
        ensure_ascii=False,
    ),
    "cones.csv": _rows(
        "color,x,y",
        (
            (colour, radius * math.cos(a), radius * math.sin(a))
            for colour, radius in (("blue", 12), ("yellow", 16))
            for a in _TURN
        ),
    ),
    "controls.csv": "t,steer,throttle,brake,gear\n0,0,0.5,0,1\n0.1,-0.2,1,0,2\n0.2,0,0,0.7,auto\n",
    "rig.csv": _rows(
        "V,SA [°],IA,SL,P,FZ,FY,MZ",
        ((40, a, 0, 0, 83.5, -1100 - a, -1400 * math.tanh(a / 4), a / (1 + a * a)) for a in _SLIPS),
    ),
}


def write_samples(folder):
    for name, text in SAMPLES.items():
        (folder / name).write_text(text, "utf-8")
