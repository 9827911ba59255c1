"""The records that the kernels work on.

A car is its `spec` (the immutable setup, as numbers), its `state` (all that moves) and two
scratch records. Axes are ISO 8855 and units SI. Positions on the car are in body axes, from the
centre of the sprung mass. Wheels run front left, front right, rear left, rear right.
"""

from racer.physics.channels import WHEELS
from racer.physics.jit.fields import (
    aligned_record,
    integers,
    numbers,
    record,
    vectors,
    wheel_vectors,
    wheels,
)
from racer.physics.road.cams import CAM_STEPS
from racer.physics.road.tables import SECTORS

LINKAGE_POINTS = 33
MOST_DAMPER_KNOTS = 8
MOST_TORQUE_POINTS = 64
MOST_GEARS = 10
MOST_MOTOR_POINTS = 16
MOST_MAP_STEPS, MOST_MAP_ROWS = 24, 400
BODY_SPHERES = 8
MOST_ROWS, MOST_COLUMNS = 80, 5  # of bristles

CONTROL_NAMES = ("steer", "throttle", "brake", "clutch", "handbrake", "gear")
WHEEL_CONTROLS = ("drive_torque", "brake_torque")  # optional, with one value for each wheel
WHEEL_CONTROL_NAMES = tuple(f"{name}_{wheel}" for name in WHEEL_CONTROLS for wheel in WHEELS)
AUTOMATIC = -2  # the gear control that leaves the choice to the gearbox

TIRE = aligned_record(
    integers("model", "method"),  # their slots in the registry
    integers("native", "rolls", "raw"),
    integers("varies"),  # with its condition, or with water
    integers("flexes"),  # it has any of the terms of speed, side force and camber in carcass.py
    integers("bristles", shape=(4,)),  # how many each wheel has; they live in an array of their own
    wheels("side"),  # -1 where the tire is mirrored
    wheels("radius", "width", "nominal_load", "half_length"),
    wheels("vertical_stiffness", "vertical_damping"),
    wheels("first_rate", "progression"),  # Fz = vertical_stiffness δ (first_rate + progression δ)
    wheels("oversize", "growth", "spin_stiffening", "fx_softening", "fy_softening"),
    wheels("patch_linear"),  # the part of half_length that goes with the load, and not its root
    wheels("parking", "twist_stiffness"),  # m, the arm of the peak side force; N m/rad
    wheels("relaxation_x", "relaxation_y", "optimal_kappa", "optimal_tan_alpha"),
    wheels("spin_mass"),  # wheel inertia over radius squared
    wheels("load_limit", "sin_camber_limit", "offset_fade"),  # guards, which `raw` turns off
    wheels("squash", "squash_b", "squash_d", "squash_f"),  # the effective rolling radius
    wheels("rolling", "rolling_fx", "rolling_speed", "rolling_speed4"),  # torque over R0 Fz
    wheels("rolling_camber", "rolling_camber_load"),
    wheels("rolling_power"),  # all those are multiplied by this power of load over nominal load
    # The model and the method each lay their coefficients over one of these; see interface.py.
    numbers("set", shape=(160, 4)),
    numbers("method_set", shape=(8, 4)),
)

PATCH = aligned_record(
    wheels("load", "sin_camber", "grip", "kappa", "tan_alpha"),
    wheels("offsets"),  # scales every curve's shifts; 0 at rest
    wheels("fz", "touching", "direction"),  # load held in range; 0 in the air; ±1 of travel
    wheels("peak_x", "peak_y", "stiffness_x", "stiffness_y", "limit_x", "limit_y"),
    wheels("relaxation_x", "relaxation_y", "tau_x", "tau_y"),
    wheels("half_length", "pressure"),  # Pa, in place of the set's own; otherwise 0
    wheels("stiffening"),  # the share by which condition and water raise the slip stiffnesses
    # For a model that rolls its own tread; these are never mirrored. Spin is about the normal.
    wheels("sliding_x", "sliding_y", "tread_speed", "spin"),
    wheels("tread_energy", "tread_loss", "tread_work"),  # J; the last two in this step
    numbers("slip", "value", shape=(6, 4)),
    wheels("fx", "fy", "mx", "mz"),
    numbers("model_scratch", shape=(72, 4)),
    numbers("method_scratch", shape=(8, 4)),
)

TREAD = aligned_record(
    wheels("slip_x", "slip_y"),  # the transient slips
    wheels("length_x", "length_y"),  # m that they relaxed over in the last step; 0 after a swap
    wheels("deflection_x", "deflection_y", "phase"),  # m: the spring's tread; the bristles' ring
    integers("seeded"),  # 0 until a model that rolls its own tread has taken over from the slips
    # The shares by which condition and water raise each; and any pressure [Pa] for the model.
    wheels("more_grip", "more_stiffness", "more_rolling", "more_vertical", "pressure"),
    wheels("parking_torque", "softening"),
    wheels("pressed"),  # m: the last step's vertical deflection
)

# The tandem cams. `sag` and `pairs` are of the front and the rear axle.
CAMS = aligned_record(
    wheels("length", "shift"),
    integers("pairs", shape=(2,)),
    numbers("sag", shape=(2, CAM_STEPS + 1)),
)

# What heat, wear and water need to know of a tire. Temperatures are in °C, and pressures gauge.
RUBBER = aligned_record(
    integers("heats", "puddles"),
    numbers("air", "road", "wetness", "water_depth"),
    wheels("cold_pressure", "usual_pressure"),
    wheels("set_pressure"),  # that of a model with pressure terms of its own; otherwise 0
    wheels("tread", "base", "fill", "rim_radius", "carcass_capacity", "gas_capacity"),
    wheels("best", "window", "drop", "abrasion", "wet_loss"),
    wheels("first_tread", "first_carcass", "first_gas"),  # at a reset
)

# Zones run left, centre, right. The heats [J] are those put in and given off since the reset.
CONDITION = aligned_record(
    wheel_vectors("surface", "bulk", "worn"), wheels("carcass", "gas", "heat_in", "heat_out")
)

_BRISTLES = (MOST_ROWS * 3 // 2 * MOST_COLUMNS + 4,)  # with room to round up to whole vectors
# One wheel's bristles, by row × columns + column. Only ux and uy are state. The rest are of the
# last substep, but for work and loss [J], which are the whole step's.
RING = record(
    integers("count"),
    numbers("kx", "ky", "pitch", "substep", "damper"),
    numbers("ux", "uy", "home", "x", "y", "fx", "fy", "fz", "contact", shape=_BRISTLES),
    numbers("slid_x", "slid_y", "moved_x", "moved_y", "work", "loss", shape=_BRISTLES),
    integers("sliding", shape=_BRISTLES),  # which bristles slide, packed so that they vectorise
    numbers("sliding_fx", "sliding_fy", "sliding_limit", shape=_BRISTLES),
)

# One form for every shape's projected area: a sphere or a stated area, a box, or a cylinder.
SHAPE = record(numbers("fixed", "end", "side", "axis_in_world"), vectors("faces", "axis"))

# One point of a corner's curves against wheel travel. x and y place the bottom of the wheel.
LINKAGE = record(
    numbers("x", "y", "x_slope", "y_slope", "sin_camber", "tan_toe"),
    numbers("motion_ratio", "spring_force", "spring_energy"),
)

# A differential's lock: at most preload + ramp × input torque [N m], behind a viscous compliance.
LOCK = record(numbers("preload", "power_ramp", "coast_ramp", "compliance"))

# Motors with no clutch or gearbox, as each wheel has them: torques and speeds are at the wheel.
MOTORS = aligned_record(
    integers("fitted", "knots"),
    wheels("share"),  # of its motor's torque; 0 with no motor
    # By column: where a wheel's torque goes; the weights in its motor's speed; the rotors' inertia;
    # and the inverse of that with the wheels'.
    numbers("sharing", "weights", "rotors", "mobility", shape=(4, 4)),
    wheels("first_torque", "power", "limit_speed", "regen", "efficiency", "inertia"),
    numbers("knot", "slope", shape=(MOST_MOTOR_POINTS, 4)),  # the torque curve, as a damper's is
    wheels("stall_loss", "drag"),  # W/(N m)²; N m s
    wheels("pedal_share"),
    numbers("vectoring_gain"),  # 1/s
    numbers("energy", "first_charge", "most_power", "most_charging"),  # J; share; W; W
)

# What a map adds to the wings, less what it does at rest: ClA on each axle, and CdA [m²]. Its rows
# go by front ride height, then by rear, and then by yaw.
AERO_MAP = record(
    integers("counts", shape=(3,)),
    numbers("axes", shape=(3, MOST_MAP_STEPS)),
    numbers("areas", shape=(MOST_MAP_ROWS, 3)),
    numbers("lift_scale", "drag_scale", "road_z"),
)

# Turns [rad] to the left about z, and of the top to the right, for each N or N m on the tire.
BUSHES = aligned_record(
    integers("fitted"),
    wheels("steer_by_fx", "steer_by_fy", "steer_by_mz", "lean_by_fx", "lean_by_fy", "lean_by_mz"),
    wheels("tan_caster", "tan_kingpin"),  # the steering axis leans back, and to the right
    numbers("column"),  # rad of the road wheels for each N m about their kingpins
)

SPEC = aligned_record(
    integers("decision_steps"),  # between the computer driver's decisions
    numbers("step", "step_rate", "gravity", "grip", "air_density"),
    vectors("wind"),
    # Body
    numbers("mass", "sprung_mass", "inertia_xz"),  # inertia_xz is the tensor's own entry
    vectors("inertia"),
    numbers("spheres", shape=(BODY_SPHERES, 3)),
    numbers("sphere_radius", "sphere_stiffness", "sphere_damping", "sphere_friction"),
    vectors("hull_centre", "hull_half_size"),  # the box that holds the spheres
    numbers("hull_mass"),  # kg that a sphere may stop in one step; well under what it moves
    numbers("hull_reach"),  # m from the centre, past which nothing can be touched
    # Corners
    wheels("hub_x", "hub_y", "hub_z", "wheel_mass", "wheel_inertia"),
    wheels("bump_travel", "droop_travel", "stop_stiffness", "roll_bar"),
    wheels("linkage_start", "linkage_density"),  # travel of point 0 [m]; points a metre
    wheels("mount_mobility"),  # the most that 1 N in this corner's spring accelerates the body
    [("linkage", LINKAGE, (4, LINKAGE_POINTS))],
    integers("damper_knots"),
    # A damper's force is the sum of slope × max(0, speed - knot).
    numbers("bump_knot", "bump_slope", shape=(MOST_DAMPER_KNOTS, 4)),
    numbers("rebound_knot", "rebound_slope", shape=(MOST_DAMPER_KNOTS, 4)),
    integers("heaves"),
    wheels("heave_rate", "heave_from", "heave_to"),  # a third spring, slack between two travels
    wheels("floor_offset"),  # m above the hull's floor, where ride heights are measured
    wheels("post_height"),  # m: the amplitude of a four-post rig
    numbers("post_frequency"),  # rad/s
    # Steering
    numbers("steering_lock", "steering_ratio", "caster_trail", "kingpin_offset"),
    wheels("steered", "ackermann"),  # 1 or 0; Ackermann share × y / wheelbase
    # Engine; speeds in rad/s
    numbers("engine_inertia", "engine_friction", "engine_friction_slope", "driveline_loss"),
    numbers("idle_speed", "stall_speed", "limit_speed", "starter_torque"),
    integers("electric", "torque_points"),
    numbers("torque_speed", "torque_value", shape=(MOST_TORQUE_POINTS,)),
    # Transmission
    numbers("clutch_torque", "launch_speed", "upshift_speed", "shift_time"),
    integers("gears"),
    numbers("ratio", shape=(MOST_GEARS + 2,)),  # by gear + 1, with the final drive
    wheels("drive_share"),
    [("front_lock", LOCK), ("rear_lock", LOCK), ("centre_lock", LOCK)],
    # Brakes and aids
    wheels("brake_torque", "handbrake_torque"),
    integers("abs", "traction_control", "stability_control", "auto_shift", "auto_clutch"),
    integers("torque_vectoring"),
    wheels("abs_slip"),
    numbers("traction_slip"),
    # Air
    numbers("cd", "linear_drag", "wing_drag_area", "wing_lift_area"),  # the wings' Σ Cd A, Σ Cl A
    vectors("linear_body", "pressure_centre", "wing_drag_moment", "wing_lift_moment"),  # per Pa
    [("shape", SHAPE), ("tire", TIRE), ("rubber", RUBBER), ("cams", CAMS)],
    [("motors", MOTORS), ("aero_map", AERO_MAP), ("bushes", BUSHES)],
)

LAP = record(
    integers("number", "fault", "last_fault", "node", "sector", "finished"),
    numbers("station", "progress"),  # m along the centre line; the same, negative behind the line
    numbers("start_time", "last_time", "best_time", "sector_start_time"),
    numbers("sector_time", shape=(SECTORS,)),
)

# Energy [J] since the reset: two terms that go in, and the rest that are lost.
WHEEL_LOSSES = ("tire_slip", "rolling", "dampers", "brakes")
CAR_LOSSES = ("clutch", "differentials", "engine_friction", "drag", "impacts", "motors")
LEDGER = aligned_record(
    numbers("engine", "wind", "stored_at_start", *CAR_LOSSES), wheels(*WHEEL_LOSSES)
)

# The computer driver's last decision, and its memory.
DRIVER = record(
    integers("node"),
    numbers("steer", "throttle", "brake", "clutch", "gear"),
    numbers("clock", "offset", "steer_trim", "speed_trim", "pedal_cap"),
)

STATE = aligned_record(
    integers("tick", "turns", "cones_hit"),  # whole turns of yaw
    vectors("position", "velocity"),  # of the sprung mass, in the world
    numbers("attitude", shape=(4,)),  # quaternion w, x, y, z: body to world
    vectors("angular_velocity", "angular_acceleration"),  # body axes
    wheels("travel", "travel_rate"),
    wheels("mount_acceleration", "strut_force"),  # last step's, to predict this one's
    wheels("omega", "spin_angle"),  # against the wheel carrier
    numbers("distance", "steer_angle", "behind_barrier"),
    integers("node", shape=(4,)),  # each wheel's last segment of the circuit
    [("tread", TREAD), ("lap", LAP), ("ledger", LEDGER), ("driver", DRIVER)],
    [("condition", CONDITION)],
    integers("gear", "engine_running"),
    numbers("engine_speed", "shift_timer", "shift_demand", "clutch_bite", "traction_cut"),
    # Last step's friction impulses [N m s], from which the next solve starts.
    numbers("clutch_impulse", "engine_impulse"),
    numbers("front_lock_impulse", "rear_lock_impulse", "centre_lock_impulse"),
    wheels("brake_impulse"),
    numbers("battery_used"),  # J since the reset
    wheels("bent_steer", "bent_lean"),  # rad, by which the bushes give
    numbers("sphere_hold", shape=(BODY_SPHERES, 3)),  # static friction [N], in the world
)

WORK = aligned_record(
    numbers(*CONTROL_NAMES),
    wheels(*WHEEL_CONTROLS, "drive_torque_applied"),
    wheels("motor_torque"),
    numbers("battery_power"),
    integers("failed"),  # 1 once the state is not finite
    numbers("steer_rate", "throttle_applied", "engine_torque", "clutch_capacity"),
    vectors("velocity"),  # body axes, as are all the vectors below
    vectors("force", "moment"),  # on the body, from all but the tires
    vectors("outside_force"),  # all but gravity
    numbers("drag", "downforce", "dynamic_pressure"),
    # For the ledger. Mid-step velocities; of the hull's force, the part that is not elastic.
    vectors(
        "mid_velocity", "mid_turning", "air_force", "air_moment", "impact_force", "impact_moment"
    ),
    wheels("mid_rate"),
    numbers("engine_speed_before", "wind_power", "hull_energy", "impact", "barrier_push"),
    numbers("stability_moment", "stability_cut", "car_push"),
    vectors("wake"),  # the wind of another car, in the world
    wheels("bottom_x", "bottom_y", "x_slope", "y_slope", "sin_lean"),
    wheels("motion_ratio", "spring_force"),
    wheel_vectors("bottom_in_world"),
    wheels("road_height", "road_slope_x", "road_slope_y", "grip", "road_drag", "surface"),
    wheels("water_depth"),
    # 1 where the cams ride on something; their slope; the tire's spring force over the last step.
    wheels("enveloping", "relief_slope", "mean_push"),
    wheel_vectors("axle", "normal", "heading", "contact"),
    wheels("deflection", "deflection_rate", "rolling_radius", "sin_camber", "spin"),
    wheels("forward_speed", "side_speed", "tread_speed", "kappa", "tan_alpha"),
    wheels("fx", "fy", "fz", "mx", "mz"),
    wheels("brake_released", "rolling_torque", "holding_torque", "omega_before"),
    wheel_vectors("corner_force", "corner_moment", "spin_momentum"),
    wheels("travel_force"),
)

CAR_PARTS = SPEC, STATE, WORK  # what most units take
CAR = record([("spec", SPEC), ("state", STATE), ("work", WORK), ("patch", PATCH)])
