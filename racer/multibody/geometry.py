"""What a suspension's designer reads off the rig. Signs are the same on both sides of the car."""

import math
from dataclasses import dataclass

import numpy as np

from racer.common import Numbers
from racer.multibody.rig import Pose, SuspensionRig, Twist, contact_point

# Each curve's title, the unit in which it is shown, and its sense. The values themselves are in
# metres and plain shares or, where the name says so, in degrees.
AGAINST_TRAVEL = {
    "travel": ("Travel", "mm", "rise of the wheel's centre"),
    "camber_deg": ("Camber", "°", "negative leans the top in"),
    "toe_deg": ("Toe", "°", "positive is toe-in"),
    "caster_deg": ("Caster", "°", "positive leans the axis back"),
    "kingpin_deg": ("Kingpin angle", "°", "positive leans the axis in"),
    "scrub": ("Scrub radius", "mm", "contact outside the axis"),
    "trail": ("Caster trail", "mm", "contact behind the axis"),
    "spring_length": ("Spring length", "mm", "between its two ends"),
    "motion_ratio": ("Motion ratio", "", "spring over wheel"),
    "track_change": ("Track change", "mm", "both wheels together"),
    "roll_center_height": ("Roll-centre height", "mm", "above the road"),
    "anti_dive_deg": ("Anti-dive angle", "°", "contact forward in bump"),
    "shift_forward": ("Shift forward", "mm", "of the upright's foot"),
    "shift_outward": ("Shift outward", "mm", "of the upright's foot"),
}
AGAINST_RACK = {
    "rack": ("Rack", "mm", "its slide to the left"),
    "steer_deg": ("Steer", "°", "positive to the left"),
    "other_steer_deg": ("Other wheel", "°", "the mirror image's steer"),
    "camber_deg": ("Camber in a turn", "°", "of this wheel"),
    "toe_out_deg": ("Toe-out in a turn", "°", "inner less outer steer"),
    "ackermann": ("Ackermann", "%", "0 is parallel, 100 is full"),
}
SCALES = {"mm": 1000, "%": 100, "°": 1, "": 1}
USUAL_STEER = math.radians(20)  # at which one figure stands for a whole Ackermann curve
_NEAR_REST = 1e-4  # m of rack, which stands for none where a formula would be 0 / 0

Curves = dict[str, Numbers]


@dataclass(frozen=True)
class Sweep:
    curves: Curves
    locks: list[str]  # why the curves end before they were asked to


def _steering_axis(rising: Twist, steering: Twist) -> Twist:
    """Return the turn, of all that the links allow with the tie rod free, that slides nowhere.

    A mix of the two twists is a pure turn where turn · velocity = 0. One root is the line through
    the ball joints, or its like on a strut or a multi-link. The other is the arms' own swing axis.
    """
    a, c = float(rising.turn @ rising.velocity), float(steering.turn @ steering.velocity)
    b = float(rising.turn @ steering.velocity + steering.turn @ rising.velocity)
    q = -0.5 * (b + math.copysign(math.sqrt(max(b * b - 4 * a * c, 0.0)), b))
    mixes = [(q, a), (c, q)] if b * b > 4 * a * c else [(-b, 2 * a)]
    twists = [Twist(*(up * np.array(rising) + across * np.array(steering))) for up, across in mixes]
    turning = [t for t in twists if np.linalg.norm(t.turn) > 1e-9 * np.linalg.norm(t.velocity)]
    return max(turning, key=lambda t: abs(t.turn[2]) / np.linalg.norm(t.turn), default=steering)


def _read(rig: SuspensionRig, pose: Pose, rest: Pose) -> dict[str, float]:
    side, radius, (ax, ay, az) = rig.corner.side, rig.corner.radius, pose.axle
    contact = contact_point(pose.centre, pose.axle, radius)
    forward, left, up = pose.rising.velocity + np.cross(pose.rising.turn, contact - pose.centre)
    values = {
        "camber_deg": -math.degrees(math.asin(min(max(az, -1), 1))),
        "toe_deg": math.degrees(math.atan2(ax, side * ay)),
        "track_change": 2 * side * (contact - contact_point(rest.centre, rest.axle, radius))[1],
        # The contact point moves at right angles to its line to the roll centre.
        "roll_center_height": contact[1] * left / up,
        "anti_dive_deg": math.degrees(math.atan2(forward, up)),
        "shift_forward": pose.foot[0] - rest.foot[0],
        "shift_outward": side * (pose.foot[1] - rest.foot[1]),
    }
    if pose.spring_length and pose.spring_rate is not None and rest.spring_rate:
        values["spring_length"] = pose.spring_length
        values["motion_ratio"] = pose.spring_rate * math.copysign(1, rest.spring_rate)
    if pose.steering:
        turn, velocity = _steering_axis(pose.rising, pose.steering)
        lean, on_axis = turn / turn[2], pose.centre + np.cross(turn, velocity) / (turn @ turn)
        ahead, aside, _ = on_axis + lean * (contact[2] - on_axis[2]) - contact
        values["caster_deg"] = -math.degrees(math.atan(lean[0]))
        values["kingpin_deg"] = -math.degrees(math.atan(side * lean[1]))
        values["scrub"], values["trail"] = -side * aside, ahead
    return values


def _both_ways(
    rig: SuspensionRig, places: Numbers, is_rack: bool
) -> tuple[Numbers, Curves, list[str]]:
    """Return those of some rising places that the rig reaches, their readings, and any locks."""
    rest = rig.at_rest()
    found: dict[float, dict[str, float]] = {}
    locks = []
    for way in (places[places < 0][::-1], places[places >= 0]):
        poses = rig.sweep(0 * way, way) if is_rack else rig.sweep(way, 0 * way)
        with np.errstate(all="ignore"):
            found |= {at: _read(rig, pose, rest) for pose, at in zip(poses, way, strict=False)}
        locks += [rig.lock] if rig.lock else []
    reached = sorted(found)
    names = [name for name in AGAINST_TRAVEL if reached and name in found[reached[0]]]
    return np.array(reached), {n: np.array([found[at][n] for at in reached]) for n in names}, locks


def sweep_travel(rig: SuspensionRig, travels: Numbers) -> Sweep:
    """Return the curves of AGAINST_TRAVEL that this corner has, with the rack in the middle."""
    reached, curves, locks = _both_ways(rig, travels, is_rack=False)
    return Sweep({"travel": reached, **curves}, locks)


def rack_for(rig: SuspensionRig, steer: float) -> float:
    """Return about how far the rack must slide [m] to steer by an angle [rad]."""
    rest = rig.at_rest()
    assert rest.steering
    return min(math.sin(steer) / abs(rest.steering.turn.item(2)), 0.3)


def sweep_rack(rig: SuspensionRig, stroke: float, points: int, wheelbase: float | None) -> Sweep:
    """Return the curves of AGAINST_RACK at ride height, in so many points to each side."""
    half = np.linspace(0, stroke, points + 1)[1:]
    near = min(_NEAR_REST, half[0] / 2)
    places, read, locks = _both_ways(rig, np.array([*-half[::-1], -near, 0, near, *half]), True)
    both = np.isin(-places, places)  # the other wheel needs the opposite slide
    rack, toe = places[both], np.radians(read["toe_deg"][both])
    steer = -rig.corner.side * (toe - toe[len(toe) // 2])
    other = -steer[::-1]
    left, right = (steer, other) if rig.corner.side > 0 else (other, steer)
    curves = {
        "rack": rack,
        "steer_deg": np.degrees(steer),
        "other_steer_deg": np.degrees(other),
        "camber_deg": read["camber_deg"][both],
        "toe_out_deg": np.degrees(left - right),
    }
    if wheelbase and len(rack) > 1:
        with np.errstate(all="ignore"):
            spread = 1 / np.tan(right) - 1 / np.tan(left)
        spread[len(rack) // 2] = spread[len(rack) // 2 + 1]
        curves["ackermann"] = spread * wheelbase / track_of(rig)
    return Sweep({name: values[abs(rack) != near] for name, values in curves.items()}, locks)


def track_of(rig: SuspensionRig) -> float:
    corner = rig.corner
    contact = contact_point(np.array(corner.centre), np.array(corner.axle), corner.radius)
    return 2 * abs(contact.item(1))


def usual_ackermann(steering: Curves) -> float:
    """Return the share at USUAL_STEER between the two wheels, or as near as the curves go."""
    mean = np.radians(abs(steering["steer_deg"] + steering["other_steer_deg"])) / 2
    outward = slice(len(mean) // 2, None)
    return float(np.interp(USUAL_STEER, mean[outward], steering["ackermann"][outward]))
