"""A Racer car's engine, clutch and gearbox, in our terms."""

from itertools import pairwise

import numpy as np

from racer.config.errors import quoted
from racer.formats.ini.curve import Points, find_beside, read_curve, thinned
from racer.formats.ini.importer import Draft, Importer
from racer.physics.layout import MOST_GEARS, MOST_TORQUE_POINTS

_SHIFT_PHASES = ("time_to_declutch", "time_in_neutral", "time_to_clutch")  # ms


def _torque_curve(importer: Importer) -> Points:
    """Return points of rpm and N m."""
    scale = importer.needed("engine.max_torque", 0.001)
    if not (name := importer.word("engine.curve_torque")):
        importer.assume("engine.curve_torque is missing: took max_torque at every speed")
        return np.array([[0, scale], [7000, scale]])
    path = next(filter(None, (find_beside(ini.path.parent, name) for ini in importer.files)), None)
    if path is None:
        problem = f"there is no file {quoted(name)} in the car's folder"
        raise importer.error("engine.curve_torque", problem)
    points = read_curve(path, importer) * (1, scale)
    if len(points) == 1:
        points = np.array([points[0], points[0] + (7000, 0)])
    if points[:, 1].max() <= 0:
        raise importer.error("engine.curve_torque", f"{path.name} gives no torque at any speed")
    if (least := points[:, 1].min()) < 0:
        importer.assume(f"{path.name} falls to {least:.3g} N m: took 0 where it is negative")
    fewer, error = thinned(np.maximum(points, (-np.inf, 0)), MOST_TORQUE_POINTS)
    if len(fewer) < len(points):
        importer.assume(
            f"{path.name}: {len(fewer)} of its {len(points)} points are kept, which follow it "
            f"within {error:.2g} N m"
        )
    return fewer


def _forward_gears(importer: Importer) -> dict[str, float]:
    """Return the ratios by their blocks' names, first gear first."""
    if (count := importer.whole("gearbox.gears", 2, MOST_GEARS + 1)) is None:
        raise importer.missing("gearbox.gears")
    blocks = [f"gearbox.gear{n}" for n in range(1, count)]  # gear0 is reverse
    present = [block for block in blocks if importer.has(block)] or blocks
    listed = [(importer.needed(f"{block}.ratio", 0, 50), block) for block in present]
    usable = sorted(((r, block) for r, block in dict(listed).items() if r), reverse=True)
    if not usable:
        raise importer.error("gearbox.gear1.ratio", "the car needs a forward gear")
    if [block for _, block in usable] != blocks:
        importer.assume(
            "the forward gears are put in order, without any that is missing, 0 or repeated"
        )
    return {block: ratio for ratio, block in usable}


def _best_upshift(curve: Points, ratios: list[float], highest: float) -> float:
    """Return the least rpm, past the peak of power, at which some next gear would pull harder."""
    rpm = np.linspace(0, highest, 400)
    torque = np.interp(rpm, *curve.T)
    past_peak = rpm >= rpm[(rpm * torque).argmax()]
    crossings = [
        rpm[past_peak & (np.interp(rpm * higher / lower, *curve.T) * higher > torque * lower)]
        for lower, higher in pairwise(ratios)
    ]
    return float(np.concatenate([*crossings, [highest]]).min())


def put_engine(importer: Importer, car: Draft) -> None:
    curve, gears = _torque_curve(importer), _forward_gears(importer)
    car.put("engine.torque", curve.tolist(), "engine.curve_torque")
    inertia = importer.number("engine.inertia.engine", 0.15, 0)
    if geared := sum(importer.given(f"{gear}.inertia", 0) or 0 for gear in gears) / len(gears):
        importer.assume(f"the forward gears' mean inertia, {geared:.3g} kg m², joins the engine's")
    car.put("engine.inertia", importer.held("engine.inertia", inertia + geared, 0.002, 20))
    # Racer's engine braking is braking_coeff × rpm / 60, with no constant part. Ours needs a trace.
    car.put("engine.friction", 0.01)
    braking = importer.number("engine.braking_coeff", round(curve[:, 1].max() / 400, 2), 0)
    car.put("engine.friction_per_1000_rpm", braking * 1000 / 60, "engine.braking_coeff")
    limit = importer.number("engine.max_rpm", float(curve[-1, 0]), 500, 30_000)
    limit = importer.held("engine.limit_rpm", limit, 510, 30_000)
    idle = importer.number("engine.idle_rpm", 900)
    idle = importer.held("engine.idle_rpm", idle, 200, limit // 2.51)
    car.put("engine.idle_rpm", idle, "engine.idle_rpm")
    car.put("engine.limit_rpm", limit, "engine.max_rpm")

    car.put("transmission.gears", list(gears.values()), "gearbox.gears")
    reverse = abs(importer.number("gearbox.gear0.ratio", -max(gears.values())))
    car.put("transmission.reverse", importer.held("transmission.reverse", reverse, 0.05, 50))
    car.put("transmission.efficiency", 1.0)  # Racer's gears lose nothing
    phases = [importer.given(f"engine.shifting.{phase}", 0) for phase in _SHIFT_PHASES]
    if phases != [None] * 3:
        # The clutch still drives for about half of the time that it takes to open and to close.
        opening, neutral, closing = (phase or 0 for phase in phases)
        pause = min((neutral + (opening + closing) / 2) / 1000, 3)
        importer.assume(
            f"a shift cuts the drive for {pause:g} s: neutral, and half the clutch times"
        )
        car.put("transmission.shift_time", pause)
    else:
        importer.assume("engine.shifting gives no times: took ours")
    clutch = importer.number("clutch.max_torque", 1.5 * curve[:, 1].max(), 1)
    car.put("transmission.clutch_torque", importer.held("clutch.max_torque", clutch, 1, 1e5))
    if clutch < curve[:, 1].max():
        importer.warnings.append(
            f"the clutch carries {clutch:g} N m and the engine makes {curve[:, 1].max():g}, so it "
            "slips at full throttle"
        )

    automatic = importer.given("engine.shifting.automatic")
    upshift = importer.given("engine.shifting.shift_up_rpm") if automatic else None
    if upshift is None:
        upshift = 10 * (_best_upshift(curve, list(gears.values()), 0.97 * limit) // 10)
        importer.assume(
            f"the shifting aid changes up at {upshift:g} rpm, where the next gear gains"
        )
    upshift = importer.held("transmission.upshift_rpm", upshift, 2.4 * idle, 0.97 * limit)
    car.put("transmission.launch_rpm", max(0.6 * upshift, 2 * idle))
    car.put("transmission.upshift_rpm", upshift, "engine.shifting.shift_up_rpm")
