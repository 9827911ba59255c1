"""A shadow tire: it is given another tire's loads, cambers and speeds, and pushes nothing."""

from racer.physics.jit.kernels import Record, stage


@stage
def lend_motion(work: Record, shadow: Record) -> None:
    shadow.fz, shadow.grip, shadow.sin_camber = work.fz, work.grip, work.sin_camber
    shadow.forward_speed, shadow.side_speed = work.forward_speed, work.side_speed
    shadow.tread_speed, shadow.spin = work.tread_speed, work.spin
