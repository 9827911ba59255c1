"""The one table of metrics, behind every table, plot and verdict.

A value is in `unit` in Python, JSON and files. A page or a terminal shows it in `shown_unit`.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from racer.physics.road import SECTORS

_SHOWN = {  # by unit: the one that people read, and its factor
    "m/s": ("km/h", 3.6),
    "rad": ("deg", math.degrees(1)),
    "rad/s": ("deg/s", math.degrees(1)),
    "share": ("%", 100.0),
    "J": ("kJ", 0.001),
    "N m/rad": ("N m/deg", math.radians(1)),
    "m/s²/rad": ("m/s²/deg", math.radians(1)),
}


class Direction(NamedTuple):
    words: str
    merit: Callable[[float], float]  # more of it is better


LOWER = Direction("lower", lambda value: -value)
HIGHER = Direction("higher", lambda value: value)
SMALLER = Direction("nearer 0", lambda value: -abs(value))


class Metric(NamedTuple):
    label: str
    unit: str
    decimals: int  # as it is shown; a smaller gap is no difference
    better: Direction | None
    meaning: str

    @property
    def shown_unit(self) -> str:
        return _SHOWN.get(self.unit, (self.unit,))[0]

    @property
    def scale(self) -> float:
        return _SHOWN.get(self.unit, ("", 1.0))[1]

    @property
    def resolution(self) -> float:
        return 10.0**-self.decimals / self.scale

    def gap(self, a: float, b: float) -> float:
        """Return B less A as they are shown, so that a reader's own subtraction agrees."""
        shown = [round(self.scale * value, self.decimals) for value in (a, b)]
        return (shown[1] - shown[0]) / self.scale

    def digits(self, value: float | str | None, signed: bool = False) -> str:
        """Return a value in the shown unit, with a plain minus that a spreadsheet reads."""
        if isinstance(value, bool):
            return "yes" if value else "no"
        if value is None or isinstance(value, str):
            return value or "–"
        rounded = round(self.scale * value, self.decimals) + 0.0
        return f"{rounded:{'+' if signed and rounded else ''}.{self.decimals}f}"

    def words(self, value: float | None) -> str:
        return f"{self.digits(value)} {self.shown_unit}".strip()


def _time(label: str, meaning: str) -> Metric:
    return Metric(label, "s", 3, LOWER, meaning)


def _gradient(label: str, meaning: str) -> Metric:
    return Metric(label, "deg/g", 2, None, f"{meaning} for each g, in the linear range")


def _force(label: str, meaning: str, unit: str = "N") -> Metric:
    return Metric(label, unit, int(unit != "N"), None, meaning)


def _sensitivity(what: str) -> Metric:
    return Metric(f"1 % more {what}", "s", 3, None, "Adds this to the optimal lap")


def _variation(label: str, which: str) -> Metric:
    return Metric(label, "share", 1, LOWER, f"RMS over the mean, of {which} on a rough road")


ERRORS = {
    name: Metric(f"{label} error", unit, decimals, LOWER, "RMS, against the measured log")
    for name, label, unit, decimals in (
        ("speed", "Speed", "m/s", 2),
        ("yaw_rate", "Yaw rate", "rad/s", 2),
        ("ay", "Lateral acceleration", "m/s²", 2),
        ("sideslip", "Sideslip", "rad", 2),
        ("ax", "Forward acceleration", "m/s²", 2),
    )
}

# fmt: off
METRICS = {
    "time_0_100_kmh": _time("0 to 100 km/h", "Time from rest, at full throttle"),
    "time_0_60_mph": _time("0 to 60 mph", "Time from rest, at full throttle"),
    "time_75_m": _time("Time for 75 m", "Acceleration event, as in Formula Student"),
    "quarter_mile_time": _time("Quarter mile", "Time for 402 m from rest"),
    "quarter_mile_speed": Metric(
        "Quarter-mile speed", "m/s", 1, HIGHER, "Speed at 402 m from rest"),
    "top_speed": Metric("Top speed", "m/s", 1, HIGHER, "Highest speed in the run"),
    "stopping_distance": Metric("Stopping distance", "m", 2, LOWER, "Excludes reaction time"),
    "stopping_time": _time("Stopping time", "From full brake to rest"),
    "mean_deceleration_g": Metric("Mean deceleration", "g", 3, HIGHER, "v² / 2 over the distance"),
    "drag_area": Metric("Drag area", "m²", 3, LOWER, "Cd times frontal area, with the wings'"),
    "rolling_coefficient": Metric("Rolling resistance", "", 4, LOWER, "Force over tire load"),
    "max_lateral_g": Metric(
        "Lateral acceleration", "g", 3, HIGHER,
        "Steady maximum in skidpad and envelope; else the peak"),
    "speed_at_max": Metric("Speed at the limit", "m/s", 1, HIGHER, "At the skid pad's maximum"),
    "understeer_gradient_deg_per_g": _gradient("Understeer gradient", "Extra road-wheel angle"),
    "roll_gradient_deg_per_g": _gradient("Roll gradient", "Body roll"),
    "sideslip_gradient_deg_per_g": _gradient("Sideslip gradient", "Sideslip"),
    "yaw_gain": Metric("Yaw gain", "1/s", 2, None, "Steady yaw rate over road-wheel angle"),
    "yaw_response_time": _time("Yaw response time", "From half steer to 90 % of the yaw rate"),
    "yaw_overshoot": Metric("Yaw overshoot", "share", 1, LOWER, "Peak over the steady yaw rate"),
    "lateral_response_time": _time(
        "Lateral response time", "From half steer to 90 % of the lateral acceleration"),
    "steer_angle": Metric("Road-wheel angle", "rad", 2, None, "In the steady turn"),
    "sideslip": Metric("Sideslip", "rad", 2, None, "In the steady turn"),
    "yaw_bandwidth_hz": Metric("Yaw bandwidth", "Hz", 2, HIGHER, "Where the gain is down 3 dB"),
    "yaw_peak_ratio": Metric("Yaw resonance", "", 3, LOWER, "Peak gain over that at 0.1 Hz"),
    "max_entry_speed": Metric("Fastest clean entry", "m/s", 1, HIGHER, "With no cone touched"),
    "entry_speed": Metric("Entry speed", "m/s", 1, None, "Speed of the run that is logged"),
    "cones_hit": Metric("Cones hit", "", 0, LOWER, "In the timed stretch"),
    "yaw_rate_deviation": Metric(
        "Yaw rate deviation", "rad/s", 2, SMALLER, "From the circle's, after 1 s; + turns in"),
    "peak_yaw_rate_deviation": Metric(
        "Peak yaw rate deviation", "rad/s", 2, SMALLER, "The largest while braking"),
    "path_deviation": Metric("Path deviation", "m", 2, SMALLER, "At the stop; + is inside"),
    "max_sideslip": Metric("Largest sideslip", "rad", 2, LOWER, "Peak sideslip above 2 m/s"),
    "deceleration_g": Metric("Deceleration", "g", 3, None, "After 1 s of braking"),
    "peak_lateral_g": Metric("Peak lateral", "g", 3, HIGHER, "Envelope's maximum, at any ax"),
    "max_braking_g": Metric("Braking", "g", 3, HIGHER, "Straight-line maximum, with drag"),
    "max_traction_g": Metric("Traction", "g", 3, HIGHER, "Straight-line maximum, less drag"),
    "trim_lateral_g": Metric("Lateral at trim", "g", 3, HIGHER, "Maximum at zero yaw moment"),
    "limit_lateral_g": Metric("Lateral at the limit", "g", 3, HIGHER, "Maximum at any yaw moment"),
    "limit_moment": Metric("Moment at the limit", "N m", 0, None, "Negative understeers"),
    "control": Metric("Control", "N m/rad", 0, None, "Yaw moment by steering, straight ahead"),
    "stability": Metric(
        "Stability", "N m/rad", 0, None, "Yaw moment by sideslip; positive restores"),
    "steering_sensitivity": Metric(
        "Steering sensitivity", "m/s²/rad", 2, None,
        "Lateral acceleration by steering, straight ahead"),
    "trim_steer_angle": Metric(
        "Road-wheel angle at trim", "rad", 1, None, "At the trimmed limit, turning left"),
    "trim_sideslip": Metric(
        "Sideslip at trim", "rad", 1, None, "At the trimmed limit, turning left"),
    "trim_control": Metric(
        "Control at trim", "N m/rad", 0, None, "Near 0, the front tires are saturated"),
    "trim_stability": Metric("Stability at trim", "N m/rad", 0, None, "Positive restores"),
    "max_moment": Metric("Largest yaw moment", "N m", 0, None, "In the diagram: agility"),
    "load_variation": _variation("Tire load variation", "all four tires"),
    "load_variation_front": _variation("Front load variation", "the front tires"),
    "load_variation_rear": _variation("Rear load variation", "the rear tires"),
    "body_acceleration": Metric("Body acceleration", "m/s²", 3, LOWER, "RMS, vertical"),
    "weighted_acceleration": Metric(
        "Weighted acceleration", "m/s²", 3, LOWER, "RMS vertical, weighted by ISO 2631 Wk"),
    **{f"{mode}_{name}": metric for mode in ("heave", "pitch", "roll") for name, metric in (
        ("frequency_hz", Metric(f"{mode.title()} peak at", "Hz", 2, None, "On the four-post rig")),
        ("peak_gain", Metric(f"{mode.title()} peak", "", 2, LOWER, "Gain from posts to body")),
    )},
    "lap_time": _time("Lap time", "Of the flying lap, or the stage"),
    "optimal_lap_time": _time("Optimal lap", "Quasi-steady, on its own line, with no controller"),
    **{f"{n}_sensitivity": _sensitivity(n) for n in ("mass", "power", "grip", "drag", "downforce")},
    "stint_time": _time("Stint time", "Total of the stint's laps"),
    "race_time": _time("Race time", "From the lights to the finish, with any penalty"),
    "position": Metric("Position", "", 0, LOWER, "At the end of the race"),
    "places_gained": Metric("Places gained", "", 0, HIGHER, "Since the grid"),
    "last_lap_time": _time("Last lap", "Time of the stint's last lap"),
    "most_wear": Metric("Wear", "share", 1, LOWER, "Of the tread of the most worn tire"),
    "best_lap_time": _time("Best lap", "The quickest valid lap of the drive"),
    "lap_valid": Metric("Valid lap", "", 0, None, "On the track, upright and uncut"),
    **{f"sector_{n}_time": _time(
        f"Sector {n}", "Time through this sector") for n in range(1, SECTORS + 1)},
    "duration": Metric("Duration", "s", 2, None, "Simulated time of the drive"),
    **{f"{name}_error": error for name, error in ERRORS.items()},
    "distance": Metric("Distance", "m", 2, None, "Along the car's path"),
    "final_speed": Metric("Final speed", "m/s", 1, None, "At the end of the drive"),
    "max_roll": Metric("Largest roll", "rad", 2, None, "Body roll angle, either way"),
    "max_yaw_rate": Metric("Largest yaw rate", "rad/s", 2, None, "Peak yaw rate, either way"),
    "max_psi": Metric("Largest ψ", "", 2, None, "Of any tire; from 1 its whole patch slides"),
    "rms_fx": _force("Forward force", "RMS over all four tires"),
    "rms_fy": _force("Lateral force", "RMS over all four tires"),
    "rms_mz": _force("Aligning moment", "RMS over all four tires", "N m"),
    "max_force": _force("Largest force", "Of any tire, along the road"),
    "slip_energy": Metric("Slip energy", "J", 1, None, "Lost in all four treads"),
    "rms_fx_gap": _force("Gap in forward force", "RMS of B less A"),
    "rms_fy_gap": _force("Gap in lateral force", "RMS of B less A"),
    "rms_mz_gap": _force("Gap in aligning moment", "RMS of B less A", "N m"),
    "rms_force_gap_gripping": _force("Gap while gripping", "RMS, where A's ψ is under 1"),
    "rms_force_gap_sliding": _force("Gap while sliding", "RMS, where A's ψ is 1 or more"),
    "max_force_gap": _force("Largest gap", "Of any tire's force"),
    "max_gap_t": Metric("Time of the largest gap", "s", 2, None, "From the start of the drive"),
    "max_gap_wheel": Metric(
        "Wheel of the largest gap", "", 0, None, "Front or rear, left or right"),
    "max_gap_kappa": Metric("Slip ratio there", "", 3, None, "A's, at the largest gap"),
    "max_gap_alpha": Metric("Slip angle there", "rad", 1, None, "A's, at the largest gap"),
    "max_gap_fz": _force("Load there", "A's, at the largest gap"),
    "max_gap_psi": Metric("ψ there", "", 2, None, "A's, at the largest gap"),
    "speed": Metric("Speed", "m/s", 1, None, "At the start, or that of an analysis"),
}
# fmt: on


def heading_of(name: str) -> str:
    """Return a metric's label with the unit that files have it in. Any other key stays as it is."""
    if not (metric := METRICS.get(name)):
        return name
    return metric.label + f" [{metric.unit}]" * (metric.unit not in ("", "share"))
