"""The names under which a recording holds the kernel's values. They are part of its format.

A stored name never changes. After renaming a kernel field, say in `_KERNEL_NAMES` where its stored
name now leads. After adding one, list it as NAME=VALUE, with the value for a file that lacks it.
"""

import functools
from typing import Any

from numpy.typing import NDArray

Views = dict[str, NDArray[Any]]

# By record. A tire's coefficients go by their names in tire files, and its model and method too.
# The scratch fields of models and methods are written before they are read, and so are left out.
_STORED = {
    "spec": """
        decision_steps step step_rate gravity grip air_density wind mass sprung_mass inertia_xz
        inertia spheres sphere_radius sphere_stiffness sphere_damping sphere_friction hull_centre
        hull_half_size hull_mass=0 hull_reach=0 hub_x hub_y hub_z wheel_mass wheel_inertia
        bump_travel droop_travel stop_stiffness roll_bar linkage_start linkage_density
        mount_mobility linkage.x linkage.y linkage.x_slope linkage.y_slope linkage.sin_camber
        linkage.tan_toe linkage.motion_ratio linkage.spring_force linkage.spring_energy damper_knots
        bump_knot bump_slope rebound_knot rebound_slope steering_lock steering_ratio caster_trail
        steered ackermann engine_inertia engine_friction engine_friction_slope driveline_loss
        idle_speed stall_speed limit_speed starter_torque electric torque_points torque_speed
        torque_value clutch_torque launch_speed upshift_speed shift_time gears ratio drive_share
        front_lock.preload front_lock.power_ramp front_lock.coast_ramp front_lock.compliance
        rear_lock.preload rear_lock.power_ramp rear_lock.coast_ramp rear_lock.compliance
        centre_lock.preload centre_lock.power_ramp centre_lock.coast_ramp centre_lock.compliance
        brake_torque handbrake_torque abs traction_control auto_shift auto_clutch abs_slip
        traction_slip cd linear_drag wing_drag_area wing_lift_area linear_body pressure_centre
        wing_drag_moment wing_lift_moment shape.fixed shape.end shape.side shape.axis_in_world
        shape.faces shape.axis tire.native tire.rolls tire.raw tire.bristles tire.side tire.radius
        tire.width tire.nominal_load tire.half_length tire.vertical_stiffness tire.vertical_damping
        tire.relaxation_x tire.relaxation_y tire.optimal_kappa tire.optimal_tan_alpha tire.spin_mass
        tire.load_limit tire.sin_camber_limit tire.offset_fade tire.squash tire.squash_b
        tire.squash_d tire.squash_f tire.rolling tire.rolling_fx tire.rolling_speed
        tire.rolling_speed4 stability_control=0 tire.rolling_power=0 tire.varies=0 rubber.heats=0
        rubber.puddles=0 rubber.air=20 rubber.road=25 rubber.wetness=0 rubber.water_depth=0
        rubber.cold_pressure=220000 rubber.usual_pressure=240000 rubber.set_pressure=0
        rubber.tread=0.007 rubber.base=0.002 rubber.fill=0.7 rubber.rim_radius=0.2
        rubber.carcass_capacity=9000 rubber.gas_capacity=80 rubber.best=60 rubber.window=70
        rubber.drop=0.2 rubber.abrasion=0 rubber.wet_loss=0.2 rubber.first_tread=20
        rubber.first_carcass=20 rubber.first_gas=20 kingpin_offset=0 tire.flexes=0 tire.first_rate=1
        tire.progression=0 tire.oversize=0 tire.growth=0 tire.spin_stiffening=0 tire.fx_softening=0
        tire.fy_softening=0 tire.patch_linear=0 tire.parking=0 tire.twist_stiffness=0
        tire.rolling_camber=0 tire.rolling_camber_load=0 cams.length=0 cams.shift=0 cams.pairs=0
        cams.sag=0 heaves=0 heave_rate=0 heave_from=0 heave_to=0 floor_offset=0 post_height=0
        post_frequency=0 torque_vectoring=0 motors.fitted=0 motors.knots=0 motors.share=0
        motors.sharing=0 motors.weights=0 motors.rotors=0 motors.mobility=0 motors.first_torque=0
        motors.power=0 motors.limit_speed=0 motors.regen=0 motors.efficiency=0 motors.inertia=0
        motors.knot=0 motors.slope=0 motors.stall_loss=0 motors.drag=0 motors.pedal_share=0
        motors.vectoring_gain=0 motors.energy=0 motors.first_charge=0 motors.most_power=0
        motors.most_charging=0 aero_map.counts=0 aero_map.axes=0 aero_map.areas=0
        aero_map.lift_scale=0 aero_map.drag_scale=0 aero_map.road_z=0 bushes.fitted=0
        bushes.steer_by_fx=0 bushes.steer_by_fy=0 bushes.steer_by_mz=0 bushes.lean_by_fx=0
        bushes.lean_by_fy=0 bushes.lean_by_mz=0 bushes.tan_caster=0 bushes.tan_kingpin=0
        bushes.column=0
    """,
    "state": """
        tick turns cones_hit position velocity attitude angular_velocity angular_acceleration travel
        travel_rate mount_acceleration strut_force omega spin_angle distance steer_angle
        behind_barrier=0 node tread.slip_x tread.slip_y tread.length_x=0 tread.length_y=0
        tread.deflection_x tread.deflection_y tread.phase tread.seeded lap.number lap.fault
        lap.last_fault lap.node lap.sector lap.finished=0 lap.station lap.progress lap.start_time
        lap.last_time lap.best_time lap.sector_start_time lap.sector_time ledger.engine ledger.wind
        ledger.stored_at_start ledger.clutch ledger.differentials ledger.engine_friction ledger.drag
        ledger.impacts ledger.tire_slip ledger.rolling ledger.dampers ledger.brakes driver.node
        driver.steer driver.throttle driver.brake driver.clutch driver.gear driver.clock
        driver.offset driver.steer_trim driver.speed_trim driver.pedal_cap gear engine_running
        engine_speed shift_timer clutch_bite traction_cut clutch_impulse engine_impulse
        front_lock_impulse rear_lock_impulse centre_lock_impulse brake_impulse sphere_hold
        shift_demand=1 tread.more_grip=0 tread.more_stiffness=0 tread.more_rolling=0
        tread.more_vertical=0 tread.pressure=0 condition.surface=0 condition.bulk=0 condition.worn=0
        condition.carcass=0 condition.gas=0 condition.heat_in=0 condition.heat_out=0
        tread.parking_torque=0 tread.softening=0 tread.pressed=0 ledger.motors=0
        battery_used=0 bent_steer=0 bent_lean=0
    """,
    "work": """
        steer throttle brake clutch handbrake gear drive_torque=0 brake_torque=0
        drive_torque_applied=0 failed=0 steer_rate throttle_applied engine_torque clutch_capacity
        velocity force moment outside_force drag downforce dynamic_pressure mid_velocity mid_turning
        air_force air_moment impact_force impact_moment mid_rate engine_speed_before wind_power
        hull_energy impact=0 bottom_x bottom_y x_slope y_slope sin_lean motion_ratio spring_force
        bottom_in_world=0 road_height road_slope_x road_slope_y grip road_drag surface axle normal
        heading contact deflection deflection_rate rolling_radius sin_camber spin forward_speed
        side_speed tread_speed kappa tan_alpha fx fy fz mx mz brake_released rolling_torque
        holding_torque omega_before corner_force corner_moment spin_momentum travel_force
        barrier_push=0 stability_moment=0 stability_cut=0 water_depth=0 enveloping=0 relief_slope=0
        mean_push=0 car_push=0 wake=0 motor_torque=0 battery_power=0
    """,
    "patch": """
        load sin_camber grip kappa tan_alpha offsets fz touching direction peak_x peak_y stiffness_x
        stiffness_y limit_x limit_y relaxation_x relaxation_y tau_x tau_y half_length pressure
        sliding_x sliding_y tread_speed spin tread_energy tread_loss tread_work slip value fx fy mx
        mz stiffening=0
    """,
    "pilot": """
        steers pedals closed spacing speed_ramp wheelbase understeer yaw_gain best_kappa
        best_tan_alpha racing=0 slip_gain=0 timed=0
    """,
    "path": "x y tangent_x tangent_y curvature speed effort learnt=0",
    "table": """
        slope_x slope_y friction harmonics has_patch features=0 nodes open=0 measured=0 amplitude
        wave_x wave_y phase patch_friction patch_edge patch_x patch_y feature.length=0
        feature.period=0 feature.half_width=0 feature.skirt=0 feature.x=0 feature.y=0
        feature.tangent_x=0 feature.tangent_y=0 feature.height=0 feature.rise=0 feature.top=0
        feature.fall=0 feature.rounding=0 feature.grip=0 surface_grip surface_drag surface_kind=0
        spacing length run_up=0 sector_end grid_x grid_y cell_size sections_per_node=0
        grip_layer=0 skid_pad=0 feature.water=0 rib_height=0 tallest_step=0.1
    """,
    "nodes": """
        x y z tangent_x tangent_y climb bank bank_rate edge kerb reach barrier=0 section=0
    """,
    "cells": "height node",
    "sections": "x y tangent_x tangent_y",
    "cones": "x y z hit colour=0",
    "rules": "laps green",
    "entries": "lane skill reaction braking grip",
    "lanes": "first count",
    "marks": "waypoint left slope speed",
    "racer": """
        position status lane loop station left speed drift facing half_length half_width covered
        furthest furthest_time time gap penalty gained aside aside_rate wanted_aside most_speed
        most_effort grip held_up committed stuck reversing tow best_lap can_reverse
    """,
}
_KERNEL_NAMES: dict[tuple[str, str], str] = {}  # by record and stored name, where the two differ


@functools.cache
def kernel_names(record: str) -> dict[str, str]:
    """Return the dotted name of the kernel's field for each of a record's stored names."""
    stored = (entry.partition("=")[0] for entry in _STORED[record].split())
    return {name: _KERNEL_NAMES.get((record, name), name) for name in stored}


@functools.cache
def usual_values(record: str, prefix: str = "") -> dict[str, float]:
    """Return the value of each field that a file may lack."""
    entries = (entry.partition("=") for entry in _STORED.get(record, "").split())
    return {prefix + name: float(value) for name, _, value in entries if value}


def stored_views(record: str, array: NDArray[Any]) -> Views:
    """Return views of an array's fields, by their stored names. Plain numbers have the name ""."""
    if array.dtype.names is None:
        return {"": array}
    return {
        name: functools.reduce(lambda record, part: record[part], field.split("."), array)
        for name, field in kernel_names(record).items()
    }
