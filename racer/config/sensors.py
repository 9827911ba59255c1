"""What lies between a car and its logger's channels. None of it changes how the car drives."""

from typing import Annotated

from racer.config.schema import Section, about

Metres = Annotated[float, about("", -20, 20)]


class Sensor(Section, frozen=True):
    """It reads `scale` times the truth plus `offset`, through its lag, and `delay` late."""

    scale: Annotated[float, about("Of the reading over the truth", 0.1, 10)] = 1.0
    offset: Annotated[float, about("What it reads for 0, in SI units", -100, 100)] = 0.0
    cubic: Annotated[
        float, about("steering: the truth has this times its cube more [1/rad²]", -20, 20)
    ] = 0.0
    delay: Annotated[float, about("By which its clock is behind [s]", -10, 10)] = 0.0
    lag: Annotated[float, about("Time constant of its first-order filter [s]", 0, 10)] = 0.0
    position: Annotated[
        tuple[Metres, Metres, Metres], about("From the centre of mass: forward, left and up [m]")
    ] = (0.0, 0.0, 0.0)
    tilt: Annotated[
        float, about("ax, ay: share of the body's lean by which it feels gravity", -1, 3)
    ] = 0.0


class Sensors(Section, frozen=True):
    steering: Sensor = Sensor()  # as a road-wheel angle
    throttle: Sensor = Sensor()
    brake: Sensor = Sensor()
    speed: Sensor = Sensor()
    yaw_rate: Sensor = Sensor()
    sideslip: Sensor = Sensor()
    ax: Sensor = Sensor()
    ay: Sensor = Sensor()
