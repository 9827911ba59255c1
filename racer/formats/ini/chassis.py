"""A Racer car's body, suspension, steering and aerodynamics, in our terms."""

import math

from racer.common import STANDARD_GRAVITY
from racer.formats.ini.importer import Draft, Importer
from racer.formats.ini.stance import Corner, Stance

_ROOF_OVER_CG = 2.6  # a road car's height, over that of its centre of gravity


def put_body(importer: Importer, car: Draft, stance: Stance) -> None:
    front, rear = stance.corners
    car.put("body.mass", stance.mass, "body.mass")
    car.put("body.wheelbase", stance.wheelbase, front.axle.key("susp{}.z"))
    car.put("body.front_share", front.load / (front.load + rear.load), "car.cg.z")
    cg_height = importer.held("body.cg_height", stance.cg_height, 0.05, 3)
    car.put("body.cg_height", cg_height, "car.cg.y")

    track = max(front.axle.track, rear.axle.track)
    length = importer.number("body.length", 1.65 * stance.wheelbase)
    length = importer.held("body.length", length, stance.wheelbase + front.radius + rear.radius, 20)
    width = importer.held("body.width", importer.number("body.width", track + 0.25), track, 4)
    floor = min(max(front.bump_travel, rear.bump_travel, 0.05) + 0.05, 0.2)
    box_height = importer.given("body.height", 0) or 0
    roof = min(max(floor + max(box_height, 0.3), _ROOF_OVER_CG * cg_height), 5)
    importer.assume(
        f"with no mesh, the body is our own shape, its floor {floor:.2f} m and its roof "
        f"{roof:.2f} m above the road"
    )

    inertia = []
    for axis, sides, of_points in zip(
        "zxy",  # roll, pitch and yaw
        ((width, roof - floor), (length, roof - floor), (length, width)),
        stance.inertia_of_points,
        strict=True,
    ):
        of_box = stance.sprung_mass * (sides[0] ** 2 + sides[1] ** 2) / 12
        key = f"body.inertia.{axis}"
        own = importer.number(key, 0.75 * of_box, 0)  # a car's mass gathers toward its middle
        inertia.append(importer.held(key, own, 0.11 * of_points, 1e7) + of_points)
    importer.assume("body.inertia is the sprung body's, so the wheels' share is added to it")
    car.put("body.inertia", inertia, "body.inertia")
    for key, value in (("length", length), ("width", width), ("height", roof)):
        car.put(f"body.{key}", value, f"body.{key}")
    car.put("body.ride_height", floor)
    car.put("body.style", style_for(stance.mass, length, width, roof))


def style_for(mass: float, length: float, width: float, height: float) -> str:
    """Return the bundled shape that is nearest to a car's size [kg, m]."""
    if mass < 800 and height < 0.66 * width:  # light and low
        return "formula"
    if height > 1.35:
        return "hatch"
    return "gt" if length > 4.25 or width > 1.85 else "roadster"


def put_suspension(importer: Importer, car: Draft, corner: Corner, anti_roll_bar: float) -> None:
    axle = corner.axle

    def put(ours: str, value: float, theirs: str) -> None:
        car.put(f"{axle.name}.{ours}", value, axle.key(theirs))

    put("track", axle.track, "susp{}.x")
    put("wheel_mass", corner.wheel_mass, "wheel{}.mass")
    put("spring", corner.spring, "susp{}.k")
    critical_damping = 2 * math.sqrt(corner.spring * corner.load / STANDARD_GRAVITY)
    for stroke in ("bump", "rebound"):
        theirs = f"susp{{}}.{stroke}_rate"
        put(f"{stroke}_damping", axle.number(theirs, round(0.3 * critical_damping), 0), theirs)
    put("anti_roll_bar", anti_roll_bar, "antirollbar")
    put("bump_travel", corner.bump_travel, "susp{}.minlen")
    put("droop_travel", corner.droop_travel, "susp{}.maxlen")
    put("camber_deg", axle.given("wheel{}.camber") or 0.0, "wheel{}.camber")

    # Racer's toe turns either wheel to the left, so toe-in is negative on the left.
    left, right = (toe or 0.0 for toe in axle.sides("wheel{}.toe"))
    put("toe_deg", (right - left) / 2, "wheel{}.toe")
    if left != -right:
        importer.assume(
            f"the {axle.name} toe steers both wheels {(left + right) / 2:g}° to the left: left out"
        )
    above_mount = axle.number("susp{}.roll_center.y", -corner.mount_height)
    ours = f"{axle.name}.roll_center_height"
    height = importer.held(ours, corner.mount_height + above_mount, -0.5, 1.5)
    put("roll_center_height", height, "susp{}.roll_center.y")


def anti_roll_bars(importer: Importer, stance: Stance) -> dict[str, float]:
    """Return each axle's rate [N/m]."""
    axles = {frozenset(corner.axle.wheels): corner.axle.name for corner in stance.corners}
    rates: dict[str, float] = {}
    for n in range(importer.whole("antirollbar.count") or 0):
        bar = f"antirollbar.arb{n}"
        ends = frozenset(importer.whole(f"{bar}.susp_{side}", -1) for side in ("left", "right"))
        name = next((name for wheels, name in axles.items() if wheels == ends), None)
        if name is None:
            importer.assume(f"{bar} does not join the two wheels of an axle: left out")
            continue
        if name in rates:
            importer.assume(f"{bar} replaces the bar before it on the {name} axle, as in Racer")
        rates[name] = importer.number(f"{bar}.k", 0, 0)
    return dict.fromkeys(axles.values(), 0.0) | rates


def put_steering(importer: Importer, car: Draft, stance: Stance) -> None:
    front, rear = stance.front.axle, stance.rear.axle
    if front.given("wheel{}.steering") == 0 or rear.given("wheel{}.steering"):
        importer.assume("the front wheels steer and the rear ones do not, whatever `steering` says")
    # Racer turns both wheels by half of `lock`, and multiplies the inner one's angle by `ackerman`.
    outer = importer.held("half of lock", front.number("wheel{}.lock", 60, 0) / 2, 1, 50)
    factor = sum(abs(side or 1) for side in front.sides("wheel{}.ackerman")) / 2
    cot_outer, cot_inner = (
        1 / math.tan(math.radians(angle)) for angle in (outer, min(max(factor * outer, 1), 80))
    )
    lock = math.degrees(math.atan(2 / (cot_outer + cot_inner)))
    share = (cot_outer - cot_inner) * stance.wheelbase / front.track
    if factor != 1:
        importer.assume(
            f"ackerman turns the inner wheel {factor:g} times as far as the outer: matched at full "
            "lock, either way"
        )
    lock = importer.held("steering.lock_deg", lock, 1, 50)
    car.put("steering.lock_deg", lock, front.key("wheel{}.lock"))
    ratio = importer.number("steer.lock", round(15 * lock)) / lock
    car.put("steering.ratio", importer.held("steering.ratio", ratio, 0.5, 50), "steer.lock")
    car.put("steering.ackermann", importer.held("steering.ackermann", share, -1, 1.5))


def put_aero(importer: Importer, car: Draft, stance: Stance) -> None:
    def from_centre(key: str) -> list[float]:
        if (place := importer.vector(key)) is None:
            importer.assume(f"{key} is missing: took the model's origin")
        left, up, forward = place or (0, 0, 0)
        return [round(float(part), 6) for part in (forward, left, up) - stance.centre]

    car.put("aero.cd", importer.number("aero.body.cx", 0.35), "aero.body.cx")
    area = importer.number("aero.body.area", importer.given("car.front_area") or 1.9)
    car.put("aero.area", area, "aero.body.area")
    car.put("aero.pressure_center", from_centre("aero.body.center"), "aero.body.center")
    wings = []
    for n in range(importer.whole("aero.wings", 0, 64) or 0):
        wing = f"aero.wing{n}"
        area = importer.number(f"{wing}.span", 0, 0) * importer.number(f"{wing}.cord", 0, 0)
        angle = importer.number(f"{wing}.angle", 0) + (importer.given(f"{wing}.angle_offset") or 0)
        # Racer's force is ρ A c angle v², with no half, and ours is ρ A C v² / 2.
        cl, cd = (
            2 * math.radians(angle) * importer.number(f"{wing}.coeff_{force}", 0)
            for force in ("down", "drag")
        )
        if (excess := max(abs(cl), cd) / 20) > 1:  # a token area: the products are what counts
            area, cl, cd = area * excess, cl / excess, cd / excess
        cd = importer.held(f"the cd of {wing}", cd, 0, math.inf)
        wings.append({"area": area, "cl": cl, "cd": cd, "position": from_centre(f"{wing}.center")})
    if wings:
        car.put("aero.wings", wings, "aero.wings")
