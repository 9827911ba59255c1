"""A shadow tire: it is given another tire's loads, cambers and speeds, and pushes nothing."""

from racer.physics.compile import Record, stage


@stage
def lend_motion(work: Record, shadow: Record) -> None:
    for i in range(4):
        shadow.fz[i], shadow.grip[i], shadow.sin_camber[i] = (
            work.fz[i],
            work.grip[i],
            work.sin_camber[i],
        )
        shadow.forward_speed[i], shadow.side_speed[i] = work.forward_speed[i], work.side_speed[i]
        shadow.tread_speed[i], shadow.spin[i] = work.tread_speed[i], work.spin[i]
