"""Milliken's yaw-moment diagram: the car held at a speed, a sideslip and a steering angle."""

from typing import Any

import numpy as np

from racer.common import STANDARD_GRAVITY, Numbers
from racer.lab.limits.envelope import AX, AY, held_speed
from racer.lab.maneuvers.parts import DEGREES, Attempt, Chart, Curves, Fault, Maneuver, Metrics
from racer.physics.channels import Channel
from racer.physics.vehicle.trimming import GRID
from racer.sim.simulation import Simulation
from racer.sim.treadmill import Treadmill, gears_for, on_all_cores
from racer.telemetry.log import Log

_CHANNELS = (
    Channel("sideslip", "rad", "Of the centre of mass, positive moving left"),
    Channel("steer_angle", "rad", "Road-wheel angle, positive to the left"),
    AX,
    AY,
    Channel("yaw_moment", "N m", "Unbalanced, about the centre of mass, positive to the left"),
    Channel("settled", "1", "1 if the point came to rest at the forward acceleration asked"),
)
_LINES, _CLOSER = 25, 7  # of each kind, in the diagram and in a closer look at one point
_SETTLING, _CHECK, _MOST_CHECKS = 1.0, 0.25, 10  # s
_STILL, _ON_AX = 0.004, 0.03  # of the tires' grip: a change over a check, and the miss in ax
_NUDGE = 0.002  # rad


class _Rig:
    """Grids are arrays by sideslip, by steering angle, and then in the order of _CHANNELS."""

    def __init__(self, sim: Simulation, speed: float, ax: float) -> None:
        self._mill, self._speed, self._ax = Treadmill(sim.build), speed, ax
        self._car = self._mill.rolling(speed, gears_for(sim.build.spec, speed)[-1])
        spec, patch, wheelbase = self._car.spec, self._car.patch, sim.setup.car.body.wheelbase
        self._grip = max(patch["peak_y"].sum() / spec["mass"], 0.1)  # m/s²
        self._lever = spec["mass"] * wheelbase / 4  # N m for each m/s²
        sliding = min(float(np.arctan(patch["limit_y"].mean())), 0.4)
        rolling = wheelbase * self._grip / speed**2  # the steering that the circle alone takes
        self.lock = float(spec["steering_lock"])
        self.most = min(max(1.2 * sliding, 0.7 * rolling), 0.6), 1.3 * sliding + rolling

    def _point(self, angles: tuple[float, float]) -> list[float]:
        car, asked = self._car.copy(), dict(zip(("sideslip", "steer_angle"), angles, strict=True))
        hold = self._mill.holding(car, self._speed, mode=GRID, wanted_ax=self._ax, **asked)
        now = self._mill.run(car, hold, _SETTLING)
        for _ in range(_MOST_CHECKS):
            before, now = now, self._mill.run(car, hold, _CHECK)
            moved = abs(now["ay"] - before["ay"]) + abs(now["ax"] - before["ax"])
            moved += abs(now["moment"] - before["moment"]) / self._lever
            if is_still := moved < _STILL * self._grip * min(
                max(map(abs, angles)) / 0.05 + 0.01, 1
            ):
                break
        is_held = abs(now["ax"] - self._ax) < _ON_AX * self._grip and car.work["fz"].any()
        return [*angles, now["ax"], now["ay"], now["moment"], is_still and is_held]

    def grid(self, sideslips: Any, steering: Any) -> Numbers:
        steering = np.clip(steering, -self.lock, self.lock)
        rows = on_all_cores(lambda b: [self._point((b, angle)) for angle in steering], sideslips)
        return np.array(rows, float)

    def around(self, point: Numbers, spans: Any, count: int) -> Numbers:
        return self.grid(*(point[:2, None] + np.outer(spans, np.linspace(-1, 1, count))))

    def slopes(self, point: Numbers) -> tuple[Numbers, Numbers]:
        """Return each channel's change by sideslip and by steering; NaN unless they settled."""
        near = self.around(point, [_NUDGE] * 2, 3)
        ends = (near[0, 1], near[2, 1]), (near[1, 0], near[1, 2])
        first, second = (
            (b - a) / (b - a)[n] * (1 if a[-1] and b[-1] else np.nan)
            for n, (a, b) in enumerate(ends)
        )
        return first, second


def _settled(grid: Numbers) -> Numbers:
    return np.where(grid[..., -1:] > 0, grid, np.nan)


def _balanced(grid: Numbers) -> Numbers:
    """Return the points with no yaw moment, between settled neighbours."""
    grid, found = _settled(grid), []
    for first, second in ((grid[:-1], grid[1:]), (grid[:, :-1], grid[:, 1:])):
        with np.errstate(all="ignore"):
            share = first[..., 4:5] / (first - second)[..., 4:5]
            found.append((first + share * (second - first))[((share >= 0) & (share <= 1))[..., 0]])
    return np.concatenate(found)


def _widest(points: Numbers) -> Numbers:
    rows = np.vstack([np.full(len(_CHANNELS), np.nan), points.reshape(-1, len(_CHANNELS))])
    return rows[np.nan_to_num(rows[:, 3], nan=-np.inf).argmax()]


def _measure(sim: Simulation, speed: float, ax: float) -> Attempt:
    rig = _Rig(sim, held_speed(sim.build, speed), ax)
    most = np.array([rig.most[0], min(rig.most[1], rig.lock)])
    grid, spans = rig.around(straight := np.zeros(2), most, _LINES), 3 * most / (_LINES - 1)
    trim, limit = (
        _widest(kept(rig.around(rough, spans, _CLOSER))) if np.isfinite(rough).all() else rough
        for kept in (_balanced, _settled)
        for rough in [_widest(kept(grid))]
    )
    with np.errstate(all="ignore"):
        by_sideslip, by_steering = rig.slopes(straight)
        at_trim = rig.slopes(trim) if np.isfinite(trim).all() else (trim, trim)
        gain = by_steering[3] - by_sideslip[3] * by_steering[4] / by_sideslip[4]  # with N = 0
        understeer = 1 / gain - sim.setup.car.body.wheelbase / speed**2
    metrics: Metrics = {
        "trim_lateral_g": trim[3] / STANDARD_GRAVITY,
        "limit_lateral_g": np.fmax(limit[3], trim[3]) / STANDARD_GRAVITY,
        "limit_moment": limit[4],
        "control": by_steering[4],
        "stability": by_sideslip[4],
        "steering_sensitivity": by_steering[3],
        "understeer_gradient_deg_per_g": DEGREES * STANDARD_GRAVITY * understeer,
        "trim_steer_angle": trim[1],
        "trim_sideslip": trim[0],
        "trim_control": at_trim[1][4],
        "trim_stability": at_trim[0][4],
        "max_moment": np.fmax.reduce(_settled(grid)[..., 4], axis=None),
        "speed": speed,
    }
    faults, lacking = [], int((grid[..., -1] == 0).sum())
    if not grid[_LINES // 2, _LINES // 2, -1]:
        faults.append(Fault(f"the car cannot hold {ax:g} m/s² at {speed:.3g} m/s, even straight"))
    elif lacking:
        reason = f"{lacking} of {_LINES**2} points did not settle at {ax:g} m/s², and are left out"
        faults.append(Fault(reason, (), by_design=True))
    return Attempt(
        Log.of(dict(zip(_CHANNELS, np.moveaxis(grid, 2, 0), strict=True))), metrics, faults
    )


def _grid_of(log: Log) -> Numbers:
    return log.rows.reshape(_LINES, _LINES, -1)


def _lines(log: Log) -> Curves:
    grid, curves = _settled(_grid_of(log)), {}
    for name, lines in (("one sideslip", grid), ("one steering angle", grid.swapaxes(0, 1))):
        broken = np.pad(lines, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
        curves[name] = broken[..., 3].ravel() / STANDARD_GRAVITY, broken[..., 4].ravel()
    return curves


def _outline(log: Log) -> Curves:
    """The greatest and the least moment at each lateral acceleration."""
    x, y = np.concatenate([*map(np.array, _lines(log).values())], axis=1)
    levels = np.linspace(-1, 1, 201)[:, None] * np.fmax.reduce(abs(x))
    share = (levels - x[:-1]) / np.diff(x)
    crossing = np.where((share >= 0) & (share <= 1), y[:-1] + share * np.diff(y), np.nan)
    top, bottom = (pick.reduce(crossing, axis=1) for pick in (np.fmax, np.fmin))
    return {"outline": (np.append(levels, levels[::-1]), np.append(top, bottom[::-1]))}


def _trim_line(log: Log) -> Curves:
    """Its steering angles, where the balance is stable, as a driver would find them."""
    from scipy.interpolate import CubicSpline

    grid, found = _grid_of(log), [np.zeros(len(_CHANNELS))]
    for line in grid.swapaxes(0, 1)[_LINES // 2 + 1 :]:
        for n in np.flatnonzero(line[1:, -1] * line[:-1, -1])[::-1]:
            if line[n + 1, 4] > 0 >= line[n, 4] and line[n, 3] > 0:
                near = line[max(n - 1, 0) : n + 3]
                near = near[near[:, -1] > 0]
                along = CubicSpline(near[:, 0], near)
                between = along(np.linspace(line[n, 0], line[n + 1, 0], 200))
                found.append(between[abs(between[:, 4]).argmin()])
                break
    points = np.array(found)
    return {"steer_angle": (points[:, 3] / STANDARD_GRAVITY, DEGREES * points[:, 1])}


_AXES = "Lateral acceleration [g]", "Yaw moment [N m]"
YAW_MOMENT = Maneuver(
    "yaw_moment",
    "Milliken's diagram of yaw moment against lateral acceleration",
    _measure,
    lambda log, build: {},
    {"speed": 20.0, "ax": 0.0},
    (
        Chart("Yaw moment: under 0 on the right is ploughing", *_AXES, _lines, style="net"),
        Chart("Road-wheel angle with no yaw moment", _AXES[0], "deg", _trim_line, in_reports=True),
    ),
    main="trim_lateral_g",
    is_driven=False,
    report_charts=[Chart("The diagram's outline", *_AXES, _outline)],
)
