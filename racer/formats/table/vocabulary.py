"""The names that loggers and spreadsheets give to each quantity. Every table goes by them.

Letter case, spaces and punctuation make no difference, nor does a prefix such as `GPS`. Where a
table has several of a quantity's names, the earliest here wins.
"""

from typing import Any

from racer.formats.table.columns import Column
from racer.physics.channels import WHEELS
from racer.physics.layout import WHEEL_CONTROL_NAMES


def _accelerations(axis: str, words: str) -> str:
    """A filtered one is taken first, since a model has no vibration."""
    names = [f"a{axis}_cg_filt a{axis}_filt a{axis}_filtered a{axis}_cg acceleration_{axis}"]
    forms = "{0}_acc {0}_accel {0}_acceleration {0}_g g_{0} g_force_{0} cg_accel_{0} {0}_acc_calc"
    return " ".join(names + [forms.format(word) for word in words.split()])


# The SI unit, and the other names.
QUANTITIES: dict[str, tuple[str, str]] = {
    "t": ("s", "time elapsed_time timestamp session_time utc_time car_time"),
    "speed": ("m/s", "vehicle_speed ground_speed car_speed velocity"),
    "vx": ("m/s", "velocity_x vel_x longitudinal_velocity"),
    "lap": ("1", "lap_number lap_no lap_count"),
    # What loggers measure
    "vy": ("m/s", "velocity_y vel_y lateral_velocity"),
    "sideslip": ("rad", "sideslip_angle beta beta_true body_slip_angle"),
    "yaw": ("rad", "yaw_angle psi phi"),
    "heading": ("rad", "bearing course"),
    "yaw_rate": (
        "rad/s",
        "yaw_velocity chassis_yaw_rate gyro_yaw_velocity gyro_z omega gyro "
        "z_rotation_gyroscope z_rate_of_rotation_gyro",
    ),
    "ax": ("m/s^2", _accelerations("x", "long lon longitudinal inline")),
    "ay": ("m/s^2", _accelerations("y", "lat lateral")),
    "az": ("m/s^2", _accelerations("z", "vert vertical")),
    **{name: ("rad", f"{name}_angle") for name in ("roll", "pitch")},
    **{f"{name}_rate": ("rad/s", f"{name}_velocity") for name in ("roll", "pitch")},
    **{
        f"wheel_speed_{wheel}": ("m/s", f"wheel_spd_{wheel} wheel_{wheel} speed_{wheel}")
        for wheel in WHEELS
    },
    "rpm": ("rpm", "engine_rpm engine_speed"),
    "brake_pressure": ("Pa", "brake_press brake_pres brake_pres_front brake_ped_cmd"),
    "gps_update": ("1", ""),
    "beacon": ("1", "lap_beacon lap_marker"),
    # Controls
    "steer": ("1", "steering steering_input"),
    "steer_angle": ("rad", "road_wheel_angle delta"),
    "steering_wheel_angle": ("rad", "handwheel_angle swa steering_wheel steering_wh"),
    "throttle": (
        "1",
        "accelerator accelerator_pos pedal_pos throttle_pos throttle_position tps throttle_ped_cmd",
    ),
    "brake": ("1", "brake_pos brake_position brake_pedal"),
    "clutch": ("1", "clutch_pos clutch_position clutch_pedal"),
    "handbrake": ("1", "parking_brake"),
    "gear": ("1", ""),
    **dict.fromkeys(WHEEL_CONTROL_NAMES, ("N m", "")),
    # Places
    "x": ("m", "easting east rel_pos_x x_pos x_position x_coord x_ref"),
    "y": ("m", "northing north rel_pos_y y_pos y_position y_coord y_ref"),
    "z": ("m", "height elevation elev ele altitude alt z_pos z_position z_coord z_ref"),
    "longitude": ("rad", "lon long lng"),
    "latitude": ("rad", "lat"),
    "accuracy": ("m", "horizontal_accuracy"),
    # Roads
    "width": ("m", "total_width lane_width"),
    "width_left": ("m", "w_tr_left w_left d_left left_width left"),
    "width_right": ("m", "w_tr_right w_right d_right right_width right"),
    "bank": ("rad", "banking bank_angle banking_angle camber superelevation"),
    **{
        f"{side}_{axis}": ("m", f"{side}_bound_{axis} {axis}_{side} {side}_edge_{axis}")
        for side in ("left", "right")
        for axis in "xyz"
    },
    "colour": ("1", "color tag cone_type type cone_class cone_color cone_colour"),
    "name": ("1", "point hardpoint point_name"),
    # Aero maps
    "ride_height_front": ("m", "front_ride_height front_height frh rh_front front_rh"),
    "ride_height_rear": ("m", "rear_ride_height rear_height rrh rh_rear rear_rh"),
    "downforce_area": ("m^2", "cla scz"),
    "front_downforce_area": ("m^2", "cla_front front_cla claf sczf"),
    "rear_downforce_area": ("m^2", "cla_rear rear_cla clar sczr"),
    "drag_area": ("m^2", "cda scx"),
    "aero_balance": ("1", "balance front_share front_balance"),
    # Tires
    "fz": ("N", "load normal_load vertical_load normal_force vertical_force"),
    "kappa": ("1", "slip_ratio longitudinal_slip"),
    "alpha": ("rad", "slip_angle"),
    "gamma": ("rad", "camber camber_angle inclination inclination_angle"),
    "pressure": ("Pa", "inflpres inflation_pressure tire_pressure tyre_pressure"),
    "fx": ("N", "longitudinal_force"),
    "fy": ("N", "lateral_force side_force"),
    "mz": ("N m", "aligning_moment aligning_torque"),
    "loaded_radius": ("m", ""),
}
_USUAL_UNITS = {"longitude": "deg", "latitude": "deg", "heading": "deg"}


def column(name: str, required: bool = False, **more: Any) -> Column:
    unit, others = QUANTITIES[name]
    aliases = tuple(others.split())
    usual = dict.fromkeys((name, *aliases), _USUAL_UNITS[name]) if name in _USUAL_UNITS else {}
    return Column(name, unit, required, aliases, usual, **more)


BLUE, YELLOW, GATE, ORANGE, TIMER, CAR, NO_CONE = range(7)
_CONE_NAMES = {
    BLUE: "blue",
    YELLOW: "yellow",
    GATE: "big_orange orange_big large_orange orange_large",
    ORANGE: "orange small_orange orange_small unknown unknown_color",
    TIMER: "timekeeping tk_device",
    CAR: "car_start",
    NO_CONE: "midpoint active_noise inactive_noise invisible",
}
CONE_WORDS = {
    name.replace("_", joint): kind
    for kind, names in _CONE_NAMES.items()
    for name in names.split()
    for joint in "_ -"
}
CONE_COLUMNS = (
    column("colour", True, words=CONE_WORDS, only_words=True),
    column("x", True),
    column("y", True),
)
