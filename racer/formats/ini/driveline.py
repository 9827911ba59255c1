"""A Racer car's driven wheels, differentials and brakes, in our terms."""

import math
from collections.abc import Sequence
from typing import Any

from racer.formats.ini.axles import Axle
from racer.formats.ini.importer import Draft, Importer

_OPEN, _VISCOUS, _CLUTCH_PACK = range(3)


def _differential(importer: Importer, block: str) -> dict[str, Any]:
    kind = importer.number(f"{block}.type", _OPEN)
    if kind == _VISCOUS:
        # Racer's coefficient gives the difference of the two torques. Half of that changes sides.
        viscosity = importer.number(f"{block}.locking_coeff", 0, 0) / 2
        if viscosity:
            held = importer.held(f"{block} viscosity", viscosity, 0.001, 1e5)
            return {"type": "viscous", "viscosity": held}
    elif kind == _CLUTCH_PACK:
        faces = 1 + 2 * importer.number(f"{block}.clutches", 2, 0)
        grip = faces * importer.number(f"{block}.clutch_factor", 1, 0)
        pack: dict[str, Any] = {"type": "clutch_pack", "preload": 0.0}
        for ramp in ("power", "coast"):
            angle = math.radians(importer.number(f"{block}.{ramp}_angle", 60))
            bias = max(grip * math.cos(angle), 1)  # the greater torque over the lesser
            pack[f"{ramp}_ramp"] = (bias - 1) / (bias + 1)
        importer.assume(f"{block} holds the torque bias ratios of its ramps, with no preload")
        return pack
    elif kind != _OPEN:
        importer.assume(f"{block}.type {kind:g} is not one of Racer 0.5's: took an open one")
    return {"type": "open"}


def _driven(importer: Importer, axles: Sequence[Axle], block: str) -> list[Axle]:
    outputs = {importer.whole(f"{block}.output{n}", -1) for n in range(2)}
    powered = [axle for axle in axles if axle.given("wheel{}.powered")]
    geared = [axle for axle in axles if outputs & set(axle.wheels)]
    if powered and geared and powered != geared:
        importer.assume(f"`powered` and the outputs of {block} name different wheels: all drive")
    if not (powered or geared):
        importer.assume("no wheel is powered: the rear ones drive")
    return [axle for axle in axles if axle in powered or axle in geared] or [axles[1]]


def put_driveline(importer: Importer, car: Draft, axles: Sequence[Axle]) -> None:
    count = importer.whole("differentials.count")
    first = "diff0" if count else "differential"
    ratio_key = f"{first}.ratio"
    if not importer.has(ratio_key) and importer.has("gearbox.end_ratio"):
        ratio_key = "gearbox.end_ratio"
    ratio = importer.needed(ratio_key, 0.05, 50)
    if count == 3:
        importer.assume("diff0 is the centre differential, diff1 the front and diff2 the rear")
        driven, blocks = list(axles), {"front": "diff1", "rear": "diff2"}
        onward = [importer.number(f"{block}.ratio", 1, 0.05, 50) for block in blocks.values()]
        if onward[0] != onward[1]:
            importer.assume("diff1.ratio and diff2.ratio differ: took their mean")
        ratio *= sum(onward) / 2
    else:
        driven, blocks = _driven(importer, axles, first), {"front": first, "rear": first}
    car.put("transmission.final_drive", ratio, ratio_key)
    car.put("transmission.drive", "all" if len(driven) == 2 else driven[0].name)
    if len(driven) == 2:
        alike = "" if count == 3 else f", and all three differentials are like {first}"
        importer.assume(f"with four driven wheels, each axle gets half of the torque{alike}")
        car.put("transmission.front_share", 0.5)
        car.put("transmission.center_differential", _differential(importer, first), first)

    shaft = (importer.given(f"{first}.inertia", 0) or 0) * ratio**2 / (2 * len(driven))
    if shaft:
        importer.assume(f"{first}.inertia adds {shaft:.3g} kg m² to each driven wheel")
    for axle in axles:
        ours = f"{axle.name}.wheel_inertia"
        inertia = axle.number("wheel{}.inertia", 1.2, 0) + shaft * (axle in driven)
        car.put(ours, importer.held(ours, inertia, 0.01, 200))
    for axle in driven:
        block = blocks[axle.name]
        car.put(f"{axle.name}.differential", _differential(importer, block), block)


def put_brakes(importer: Importer, car: Draft, axles: Sequence[Axle]) -> None:
    torques = []
    for axle in axles:
        factor = axle.number("wheel{}.braking_factor", 1, 0)
        torques.append(2 * axle.number("wheel{}.max_braking", 1500, 0) * factor)
        if not torques[-1]:
            importer.warnings.append(
                f"the {axle.name} wheels have no brakes: max_braking × braking_factor is 0"
            )
    front, rear = axles
    car.put("brakes.torque", sum(torques), front.key("wheel{}.max_braking"))
    car.put("brakes.front_share", torques[0] / sum(torques) if any(torques) else 0.5)

    if set(importer.word("handbrakes.wheels")) & set("0123") != set(map(str, rear.wheels)):
        importer.assume("the handbrake holds the rear wheels, which handbrakes.wheels does not say")
    theirs = "wheel{}.max_handbrake_torque"
    car.put("brakes.handbrake_torque", 2 * rear.number(theirs, 1000, 0), rear.key(theirs))
