"""The `ride` analysis: a four-post rig and a rough road, in one log by frequency."""

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError, number
from racer.config.track import Roughness, Track
from racer.formats.library import AXLES
from racer.lab.maneuvers.parts import Attempt, Chart, Curves, Fault, Maneuver, Metrics
from racer.lab.ride.four_post import FREQUENCIES, MODES, shake
from racer.lab.ride.rough_road import drive_over
from racer.physics.channels import Channel
from racer.sim.build import Build
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

_FREQUENCY = Channel("frequency", "Hz", "Of the posts, or of the road's input")
_GAINS = [Channel(f"{mode}_gain", "1", f"The body's {mode} over the posts'") for mode in MODES]
_SWINGS = [Channel(f"load_swing_{a}", "1", "Amplitude in heave, over the mean") for a in AXLES]
_DENSITIES = [
    Channel("acceleration_density", "m^2/s^4/Hz", "Of the body, on the rough road"),
    *(Channel(f"load_density_{a}", "1/Hz", "Of a tire's load over its mean there") for a in AXLES),
]
_SLOWEST, _STEP = 3.0, 0.00025  # m/s; s


def _ride(sim: Simulation, speed: float, roughness: str, road_seed: int) -> Attempt:
    track = sim.setup.track
    if track.circuit or track.features or track.road != Track().road:
        raise InputError("ride lays its own road, so it takes no track. See --roughness")
    # An implicit damper adds c h / 2 to its wheel's mass, which would move wheel hop by some 3 %.
    step = min(sim.setup.settings.physics.step, _STEP)
    sim = Simulation(config=sim.sources.changed({"physics.step": step}))
    road = Roughness(roughness, road_seed)  # type: ignore[arg-type]
    driven = drive_over(sim, road, number("speed", speed, _SLOWEST), FREQUENCIES)
    shaken, faults = [shake(sim.build, mode) for mode in MODES], [*driven.faults]
    columns = {_FREQUENCY: FREQUENCIES}
    for mode, channel, response in zip(MODES, _GAINS, shaken, strict=True):
        columns[channel], spoilt = response.gain, [f"{mode}_frequency_hz", f"{mode}_peak_gain"]
        if response.restless.any():
            where = FREQUENCIES[response.restless.argmax()]
            faults.append(Fault(f"{mode} at {where:.2g} Hz did not settle on the posts", spoilt))
        elif response.gain.argmax() in (0, len(FREQUENCIES) - 1):
            ends = f"{FREQUENCIES[0]:g} to {FREQUENCIES[-1]:g} Hz"
            faults.append(Fault(f"{mode} has no peak from {ends}", spoilt, by_design=True))
    columns |= dict(zip((*_SWINGS, *_DENSITIES), (*shaken[0].swings, *driven.spectra), strict=True))
    return Attempt(Log.of(columns), driven.metrics, faults)


def _peak(gain: Numbers) -> tuple[float, float]:
    """Return its frequency and height. Near a resonance, 1 / gain² is a parabola in f²."""
    row = int(np.clip(gain.argmax(), 1, len(gain) - 2))
    a, b, c = np.polyfit(FREQUENCIES[row - 1 : row + 2] ** 2, gain[row - 1 : row + 2] ** -2.0, 2)
    return np.sqrt(-b / (2 * a)), (c - b * b / (4 * a)) ** -0.5


def _measure(log: Log, build: Build) -> Metrics:
    metrics: Metrics = {}
    for mode in MODES:
        metrics[f"{mode}_frequency_hz"], metrics[f"{mode}_peak_gain"] = _peak(log[f"{mode}_gain"])
    return metrics


def _chart(title: str, unit: str, name: str, labels: tuple[str, ...], scale: float = 1) -> Chart:
    def curves(log: Log) -> Curves:
        return {label: (log["frequency"], scale * log[name.format(label)]) for label in labels}

    return Chart(title, "Frequency [Hz]", unit, curves, "by frequency", in_reports=True)


RIDE = Maneuver(
    "ride",
    "A four-post sweep, and a rough road at 72 km/h",
    _ride,
    _measure,
    {"speed": 20.0, "roughness": "B", "road_seed": 0},
    (
        _chart("Four posts: gain to the body", "Gain", "{}_gain", MODES),
        _chart("Four posts in heave: swing of tire load", "%", "load_swing_{}", AXLES, 100),
        _chart("Rough road: body acceleration", "(m/s²)²/Hz", "{}_density", ("acceleration",)),
        _chart("Rough road: tire load", "%²/Hz", "load_density_{}", AXLES, 1e4),
    ),
    main="load_variation",
    is_driven=False,
)
