"""What lies between a car and its logger's channels. None of it changes how the car drives."""

from typing import Annotated

from racer.config.schema import Section, about

Metres = Annotated[float, about("", -20, 20)]


class Sensor(Section, frozen=True):
    """It reads `scale` times the truth plus `offset`, through its lag, and `delay` late."""

    scale: Annotated[
        float, about("Gain of the sensor: its reading over the true value", 0.1, 10)
    ] = 1.0
    offset: Annotated[float, about("Zero offset of the sensor, in SI units", -100, 100)] = 0.0
    cubic: Annotated[
        float, about("Cubic nonlinearity of the steering sensor [1/rad²]", -20, 20)
    ] = 0.0
    delay: Annotated[float, about("Time delay of the sensor [s]", -10, 10)] = 0.0
    lag: Annotated[float, about("Time constant of the sensor's first-order filter [s]", 0, 10)] = (
        0.0
    )
    position: Annotated[
        tuple[Metres, Metres, Metres],
        about("Sensor position: forward, left and up from the centre of mass [m]"),
    ] = (0.0, 0.0, 0.0)
    tilt: Annotated[
        float, about("For ax and ay: share of the body's tilt through which gravity is felt", -1, 3)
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
