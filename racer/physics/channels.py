"""The one table of channels, which feeds overlays, logs, exports and the manual.

World axes have z up. Body axes are ISO 8855: x forward, y left, z up. Tire axes lie in the road's
plane: x along the wheel's heading, y left, z up, and forces act on the tire.
"""

from typing import NamedTuple

from racer.physics.jit.fields import numbers, record, wheels

WHEELS = ("fl", "fr", "rl", "rr")


UNKNOWN = "As the logger has it"  # the meaning of a channel that is none of ours


class Channel(NamedTuple):
    name: str
    unit: str  # "1" where there is none
    meaning: str  # with frame and sign


CAR_CHANNELS = (
    Channel("t", "s", "Simulated time since the reset; in a recording it never goes back"),
    Channel("x", "m", "Centre of mass along world x"),
    Channel("y", "m", "Centre of mass along world y"),
    Channel("z", "m", "Centre of mass along world z, up"),
    Channel("roll", "rad", "Body roll, positive right side down; applied after yaw and pitch"),
    Channel("pitch", "rad", "Body pitch, positive nose down"),
    Channel("yaw", "rad", "Heading from world x, positive to the left, unwrapped"),
    Channel("vx", "m/s", "Velocity of the centre of mass, body axes, forward"),
    Channel("vy", "m/s", "Velocity of the centre of mass, body axes, left"),
    Channel("vz", "m/s", "Velocity of the centre of mass, body axes, up"),
    Channel("ax", "m/s^2", "Acceleration of the centre of mass, body axes, forward; 0 at rest"),
    Channel("ay", "m/s^2", "Acceleration of the centre of mass, body axes, left; 0 at rest"),
    Channel("az", "m/s^2", "Acceleration of the centre of mass, body axes, up; 0 at rest"),
    Channel("speed", "m/s", "Size of the velocity of the centre of mass"),
    Channel("roll_rate", "rad/s", "Angular velocity about body x, positive right side down"),
    Channel("pitch_rate", "rad/s", "Angular velocity about body y, positive nose down"),
    Channel("yaw_rate", "rad/s", "Angular velocity about body z, positive to the left"),
    Channel("sideslip", "rad", "atan(vy / abs(vx)), positive moving left; fades below 0.1 m/s"),
    Channel("distance", "m", "Path length since the reset"),
    Channel("steer", "1", "Requested steering, as a share of full lock, positive to the left"),
    Channel("throttle", "1", "Requested throttle, 1 fully pressed"),
    Channel("brake", "1", "Requested brake, 1 fully pressed"),
    Channel("clutch", "1", "Requested clutch pedal, 1 fully pressed (open)"),
    Channel("handbrake", "1", "Requested handbrake, 1 fully on"),
    Channel("gear", "1", "Requested gear: -1 reverse, 0 neutral, -2 left to the gearbox"),
    Channel("gear_engaged", "1", "The gear that is in, or going in: -1 reverse, 0 neutral"),
    Channel("throttle_applied", "1", "Throttle after idle control, limiter and aids"),
    Channel("traction_cut", "1", "Share of the throttle that the aids take away"),
    Channel("abs_cut", "1", "Share of the foot brake that ABS takes away"),
    Channel("stability_moment", "N m", "Yaw moment that stability control asks for, positive left"),
    Channel("steer_angle", "rad", "Angle of a wheel midway between the front two, positive left"),
    Channel("steering_torque", "N m", "Torque of the tires on the steering wheel, positive left"),
    Channel("rpm", "rpm", "Engine speed; with [motors], the rear motor's at the mean wheel speed"),
    Channel(
        "battery_power", "W", "Electrical power of [motors], positive when drawn from the battery"
    ),
    Channel("battery_charge", "1", "State of charge of the battery; 0 without [motors]"),
    Channel("ride_height_front", "m", "Ride height: the floor above the road at the front axle"),
    Channel("ride_height_rear", "m", "Ride height: the floor above the road at the rear axle"),
    Channel("lap", "1", "Number of the lap under way; 0 before the start line"),
    Channel("lap_time", "s", "Time in this lap; 0 before the start and after a stage's finish"),
    Channel("lap_distance", "m", "Distance along the centre line from the start line"),
    Channel(
        "lap_fault",
        "1",
        "This lap: 0 valid, 1 off the track, 2 recovered, 3 cut, 4 backwards, 5 rolled",
    ),
    Channel("last_lap_time", "s", "Time of the last whole lap; 0 before there is one"),
    Channel("last_lap_fault", "1", "The last whole lap: 0 valid, or a code of lap_fault"),
    Channel("best_lap_time", "s", "Best valid lap since the reset; 0 before there is one"),
    Channel("sector", "1", "The sector under way, 1 to 3; 0 before the start line"),
    Channel("sector_1_time", "s", "The latest time for sector 1; 0 before there is one"),
    Channel("sector_2_time", "s", "The latest time for sector 2; 0 before there is one"),
    Channel("sector_3_time", "s", "The latest time for sector 3; 0 before there is one"),
    Channel("cones_hit", "1", "Cones that the body has touched since the reset"),
    Channel("impact_force", "N", "Sum of the pushes of ground, barriers and cars on the body"),
    Channel("barrier_force", "N", "The part of impact_force that comes from barriers"),
    Channel("car_force", "N", "The part of impact_force that comes from other cars"),
    Channel("race_position", "1", "Position in the race, from 1; 0 outside a race"),
    Channel("race_status", "1", "0 running, 1 finished, 2 retired"),
    Channel("race_laps", "1", "Laps covered; negative on the grid"),
    Channel(
        "race_time", "s", "Time since the start lights; it stops at the finish, with penalties"
    ),
    Channel("race_gap", "s", "Gap to the leader at the last timing loop, or to the winner"),
    Channel("race_best_lap", "s", "Best valid lap up to the finish; 0 before there is one"),
    Channel("race_penalty", "s", "Time penalty: twice the time gained off the track"),
    Channel("slipstream", "1", "Share of the airspeed that another car's wake takes away"),
    Channel("path_offset", "m", "The computer driver's distance from its path, positive left"),
    Channel("wetness", "1", "Road wetness, apart from puddles: 0 dry, 1 wet"),
    Channel("drag", "N", "Aerodynamic drag, including the wings'"),
    Channel("downforce", "N", "Downforce of the wings and the aero map, along body z"),
    Channel(
        "drag_gravity_ratio", "1", "Drag over weight: far below 1 it is minor; 0 without gravity"
    ),
    Channel("dynamic_pressure", "Pa", "Half the air's density times airspeed squared"),
    Channel("energy_in", "J", "Work of the engine and the wind since the reset"),
    Channel("energy_stored", "J", "Kinetic, gravitational (from z = 0) and elastic energy"),
    Channel("energy_lost", "J", "The sum of the lost_ channels"),
    Channel(
        "energy_error",
        "J",
        "Energy in, less energy lost, less the change in stored energy; ideally 0",
    ),
    Channel(
        "work_engine",
        "J",
        "Work of combustion, the starter and any motors; with [motors], what the battery gave",
    ),
    Channel("work_wind", "J", "The air's force on the car times the wind's velocity"),
    Channel("lost_tire_slip", "J", "Lost in tire slip, with what the treads hold elastically"),
    Channel("lost_rolling", "J", "Lost in rolling resistance, and as tires wrap round edges"),
    Channel("lost_dampers", "J", "Lost in dampers, stops and the tires' vertical damping"),
    Channel("lost_brakes", "J", "Lost in the brakes"),
    Channel("lost_clutch", "J", "Lost in clutch slip"),
    Channel("lost_differentials", "J", "Lost in the differentials' locks"),
    Channel("lost_engine_friction", "J", "Lost in the friction of the engine and the gears"),
    Channel("lost_motors", "J", "Lost between the battery and the wheels of [motors]"),
    Channel("lost_drag", "J", "Lost to the air"),
    Channel("lost_impacts", "J", "Lost where the body meets the ground, a barrier or a car"),
)

WHEEL_CHANNELS = (
    Channel("kappa", "1", "Transient slip ratio, positive driving forward, -1 locked"),
    Channel("alpha", "rad", "Transient slip angle, positive moving left, which gives negative fy"),
    Channel("gamma", "rad", "Camber against the road, positive with the top to the right"),
    Channel("omega", "rad/s", "Wheel spin, positive rolling forward"),
    Channel("spin_angle", "rad", "Angle that the wheel has rolled through, positive forward"),
    Channel("wheel_angle", "rad", "The wheel's heading against the body, positive to the left"),
    Channel("wheel_lean", "rad", "Camber against the body, positive with the top to the right"),
    Channel("travel", "m", "Wheel travel from ride height, positive in bump"),
    Channel("drive_torque", "N m", "Drive torque requested at the wheel, positive forward"),
    Channel("brake_torque", "N m", "Brake torque requested at the wheel, on top of the pedal's"),
    Channel("motor_torque", "N m", "Torque delivered to the wheel by [motors], positive forward"),
    Channel("fx", "N", "Longitudinal force on the tire, tire axes, forward"),
    Channel("fy", "N", "Lateral force on the tire, tire axes, left"),
    Channel("fz", "N", "Vertical load on the tire, tire axes, up"),
    Channel("mz", "N m", "Aligning moment on the tire, positive to the left"),
    Channel("peak_fx", "N", "Peak of the pure longitudinal curve at this load and grip"),
    Channel("peak_fy", "N", "Peak of the pure lateral curve at this load and grip"),
    Channel("psi_x", "1", "Longitudinal slip over the slip of full sliding; at most 10"),
    Channel("psi_y", "1", "Lateral slip over the slip of full sliding; at most 10"),
    Channel("psi", "1", "hypot(psi_x, psi_y): from 1 the whole patch slides; at most 10"),
    Channel("sliding_share", "1", "Share of the load on the sliding part of the patch"),
    Channel("gripping_length", "1", "Share of the patch's length that grips"),
    Channel("sliding_share_x", "1", "Share of the pure longitudinal force that comes from sliding"),
    Channel("sliding_share_y", "1", "Share of the pure lateral force that comes from sliding"),
    Channel("power_loss", "W", "Power that slip turns into heat; never negative"),
    Channel("grip", "1", "The road's grip under the wheel; 1 on dry asphalt"),
    Channel(
        "surface", "1", "Surface under the wheel: 0 asphalt, 1 kerb, 2 grass, 3 gravel, 4 apron"
    ),
    Channel("pressure", "Pa", "Inflation pressure (gauge)"),
    Channel("tread_temperature", "K", "Mean tread temperature of the three zones, at mid-depth"),
    Channel("tread_left", "K", "Temperature of the tread's left third"),
    Channel("tread_centre", "K", "Temperature of the tread's middle third"),
    Channel("tread_right", "K", "Temperature of the tread's right third"),
    Channel("carcass_temperature", "K", "Temperature of the carcass, under the tread"),
    Channel("wear", "1", "Share of the tread's depth that is gone"),
    Channel("grip_left", "1", "Factor on the tire's grip, from heat, pressure, wear and water"),
    Channel("water_depth", "m", "Water depth under the wheel, above the road's texture"),
    Channel("heat_in", "J", "Heat from slip and rolling, since the tire was new"),
    Channel("heat_error", "J", "Heat in, less that given off and that gained; ideally 0"),
)

# Those of them that follow from the tire model, given the wheel's load, camber and speeds.
TIRE_CHANNELS = (
    "kappa", "alpha", "fx", "fy", "mz", "peak_fx", "peak_fy", "psi_x", "psi_y", "psi",
    "sliding_share", "gripping_length", "sliding_share_x", "sliding_share_y", "power_loss",
    "pressure", "tread_temperature", "tread_left", "tread_centre", "tread_right",
    "carcass_temperature", "wear", "grip_left", "heat_in", "heat_error",
)  # fmt: skip

CHANNELS = CAR_CHANNELS + tuple(
    channel._replace(name=f"{channel.name}_{wheel}")
    for channel in WHEEL_CHANNELS
    for wheel in WHEELS
)
CHANNEL_NAMES = tuple(channel.name for channel in CHANNELS)

# One row of all channels, in the order of CHANNELS, as the kernel writes it.
READINGS = record(
    numbers(*(channel.name for channel in CAR_CHANNELS)),
    wheels(*(channel.name for channel in WHEEL_CHANNELS)),
)
