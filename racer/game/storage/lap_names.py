"""The name of a setup's best lap: a hash of its values, in a format that no new key disturbs.

The keys of format 1 are always hashed, in the order below. A later key counts only where it is not
at its default, so a setup that does not use it keeps its name.
"""

import hashlib
import itertools
from typing import Any

import msgspec
from msgspec.structs import fields, replace

from racer.config.aero import AeroMap
from racer.config.condition import Condition
from racer.config.tire import USUAL_ROLLING_RESISTANCE, TireDescription
from racer.config.track import Track
from racer.sim.build import Build

_AXLE = """
    tire track wheel_mass wheel_inertia spring motion_ratio bump_damping rebound_damping
    anti_roll_bar bump_travel droop_travel stop_stiffness camber_deg camber_gain_deg_per_m toe_deg
    toe_gain_deg_per_m roll_center_height anti_pitch_deg corner linkage differential
"""
_DIFFERENTIAL = "type viscosity preload power_ramp coast_ramp"
_FORMAT_1 = {  # by the name of the table in its file
    "car": """
        name description parameters body front rear steering engine motor transmission brakes aids
        aero
    """,
    "body": """
        mass wheelbase front_share cg_height inertia length width height ride_height style color
    """,
    "front": _AXLE,
    "rear": _AXLE,
    "corner": "upright rack wheel spring chassis radius model hardpoints points parameters",
    "linkage": "travel camber_deg toe_deg motion_ratio shift_forward shift_outward",
    "differential": _DIFFERENTIAL,
    "center_differential": _DIFFERENTIAL,
    "steering": "lock_deg ratio ackermann caster_trail",
    "engine": "torque inertia friction friction_per_1000_rpm idle_rpm limit_rpm cylinders",
    "motor": "torque power limit_rpm inertia friction",
    "transmission": """
        drive front_share center_differential gears reverse final_drive efficiency shift_time
        clutch_torque launch_rpm upshift_rpm
    """,
    "brakes": "torque front_share handbrake_torque",
    "aids": "abs_slip abs_rear_share traction_slip",
    "aero": """
        cd area shape size radius length axis axis_frame linear linear_body pressure_center wings
    """,
    "wings": "area cl cd position",
    "track": """
        name description parameters road circuit features rings cones blue_cones yellow_cones
    """,
    "road": "slope harmonics friction patch crg crg_friction position heading",
    "harmonics": "amplitude wavelength heading phase",
    "patch": "friction x y edge",
    "circuit": """
        points closed surface outside barrier scale kerb_radius verge hills kerb_grip grass_grip
        grass_drag gravel_grip gravel_drag sectors
    """,
    "features": "name x y heading_deg width height rise top fall rounding count gap friction",
    "tire": """
        name description parameters model radius width nominal_load max_load max_camber_deg side
        vertical_stiffness vertical_damping rolling_radius rolling_resistance
        rolling_resistance_rise relaxation_length half_length optimal_slip_ratio
        optimal_slip_angle_deg pacejka89 pacejka94 mf52 mf61 spring3d brush
    """,
    "environment": "gravity air_density wind grip",
}


def _later_keys(table: str, part: msgspec.Struct) -> dict[str, Any]:
    """Return the default of each key that format 1 lacks."""
    first = _FORMAT_1.get(table, "").split()
    return {
        key.name: key.default if key.default_factory is msgspec.NODEFAULT else key.default_factory()
        for key in fields(part)
        if key.name not in first
    }


def _hashed(table: str, value: Any) -> Any:
    if isinstance(value, tuple) and value and isinstance(value[0], msgspec.Struct):
        return [_hashed(table, item) for item in value]
    if not isinstance(value, msgspec.Struct):
        return value
    later = [
        key for key, usual in _later_keys(table, value).items() if getattr(value, key) != usual
    ]
    keys = *_FORMAT_1.get(table, "").split(), *sorted(later)
    # A later table may have the name of one of format 1's.
    return {
        key: _hashed("" if key in later or not table else key, getattr(value, key)) for key in keys
    }


def _as_raced(track: Track) -> Track:
    """Leave out what does not change a lap: a loop's grid, and a width that is the points'."""
    if not (circuit := track.circuit):
        return track
    if circuit.closed:
        circuit = replace(circuit, start=None)
    if circuit.width and all(circuit.scale * p[3] == circuit.width for p in circuit.points):
        circuit = replace(circuit, width=None)
    return replace(track, circuit=circuit)


def lap_names(build: Build) -> list[str]:
    """Return the setup's name, and then any that it may have had before.

    The aids and the controls make no difference.
    """
    setup = build.setup
    body = replace(setup.car.body, mesh="", mesh_turn_deg=0)
    # Version 0.1 gave every imported car the roadster's shape.
    bodies = dict.fromkeys((body, replace(body, style="roadster")))
    aeros = [setup.car.aero]
    if setup.car.name in ("GT", "Formula"):  # and these two no aero map
        aeros.append(replace(setup.car.aero, map=AeroMap()))
    track = _hashed("track", _as_raced(setup.track))
    forms = itertools.product(bodies, aeros)
    cars = (_hashed("car", replace(setup.car, body=b, aero=a, sensors=None)) for b, a in forms)
    starts = [hashlib.sha256(msgspec.json.encode((car, track))[:-1] + b",") for car in cars]
    names = []
    own, physics = (setup.front_tire, setup.rear_tire), setup.settings.physics
    if not build.spec["tire"]["varies"][0]:  # how they would warm and wear then changes nothing
        own = replace(own[0], condition=Condition()), replace(own[1], condition=Condition())
    ageing = [physics.tires_start, physics.wear_rate] * physics.tire_condition
    for tires in zip(*map(_readings, own), strict=True):
        fitted = *(_hashed("tire", t) for t in tires), setup.tire_model.key, build.method.choice
        rest = fitted, _hashed("environment", setup.settings.environment), *ageing
        for start in starts:
            (digest := start.copy()).update(msgspec.json.encode(rest)[1:])
            names.append(digest.hexdigest()[:32])
    return list(dict.fromkeys(names))


def _readings(tire: TireDescription) -> list[TireDescription]:
    """Return the tire, and then each way in which version 0.1 may have read it from a .tir file.

    That took FZMAX as a cap, no QSY1 as no resistance, and passed over the sign of USE_MODE.
    """
    earlier = replace(tire, **_later_keys("tire", tire))
    caps = tire.max_load or tire.measured_load, tire.measured_load or tire.max_load
    resistance = tire.rolling_resistance
    resistances = resistance, 0.0 if resistance == USUAL_ROLLING_RESISTANCE else resistance
    sides = tire.side, "left" if tire.side == "right" else "right"
    return [tire] + [
        replace(earlier, max_load=cap, rolling_resistance=rolling, side=side)
        for cap, rolling, side in itertools.product(caps, resistances, sides)
    ]
