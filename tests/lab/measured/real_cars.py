"""Real cars' logs, and the bundled cars with what is known of each laid over them."""

import warnings

import racer
from tests.support import shared_file

FERRARI_LOG = "ferrari_250lm/ferrari_250lm_fit.csv"


def real_log(name):
    with warnings.catch_warnings(action="ignore"):
        return racer.Log.load(shared_file(f"logs/{name}"))


def _body(mass, wheelbase, front_share, cg_height, *inertia):
    shape = {"wheelbase": wheelbase, "front_share": front_share, "cg_height": cg_height}
    return {"mass": mass, "inertia": inertia} | shape


FERRARI = {"extends": "roadster", "body": _body(982, 2.4, 0.446, 0.42, 280, 1150, 1300)}
FERRARI |= {"front": {"track": 1.35}, "rear": {"track": 1.35}}
AV21 = {"extends": "gt", "body": _body(790, 2.981, 0.581, 0.3, 200, 900, 1000)}
AV21 |= {
    "front": {"tire": "sport_205", "track": 1.65},
    "rear": {"tire": "sport_205", "track": 1.55},
}
BMW = {
    "extends": "roadster",
    "body": _body(2074, 2.827, 0.529, 0.5, 800, 3300, 3700) | {"length": 4.87},
    **{axle: {"tire": "slick_300", "spring": 45000} for axle in ("front", "rear")},
    "engine": {"torque": [[600, 290], [1821, 750], [5837, 750], [7324, 516]], "limit_rpm": 7300},
    "transmission": {"drive": "all", "gears": [5.0, 3.2, 2.143, 1.72], "final_drive": 3.154},
    "brakes": {"torque": 12000},
    "aero": {"cd": 0.33, "area": 2.25},
}
