"""A shadow tire: it is given another tire's loads, cambers and speeds, and pushes nothing."""

from racer.physics.jit.kernels import Record, stage


@stage
def lend_motion(work: Record, shadow: Record) -> None:
    shadow.fz, shadow.grip, shadow.sin_camber = work.fz, work.grip, work.sin_camber
    shadow.forward_speed, shadow.side_speed = work.forward_speed, work.side_speed
    shadow.tread_speed, shadow.spin = work.tread_speed, work.spin


@stage
def lend_rolling(work: Record, shadow: Record) -> None:
    """Lend what its own heat and water need as well."""
    shadow.rolling_torque, shadow.road_drag = work.rolling_torque, work.road_drag
    shadow.deflection, shadow.deflection_rate = work.deflection, work.deflection_rate
    shadow.bottom_in_world = work.bottom_in_world
