"""A straight drive over a random road, for the body's acceleration and the tires' loads."""

import math
from typing import NamedTuple

import numpy as np

from racer.common import Numbers
from racer.config.track import RoadSurface, Roughness, Track
from racer.driver import paths
from racer.driver.pilot import Pilot
from racer.lab.maneuvers.parts import Fault, Metrics, speed_faults, steady_gear
from racer.lab.mishaps import EVERY_MISHAP, first_mishap, floor_contact
from racer.lab.ride.four_post import body_height
from racer.physics.channels import WHEELS
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

_RATE = 400.0  # rows a second
_RUN_IN, _LONGEST, _SEGMENT = 2.0, 50.0, 4.0  # s
_SPARE = 0.94  # of the road is driven


class Driven(NamedTuple):
    metrics: Metrics
    spectra: Numbers  # densities of the body's acceleration, and of each axle's tire loads
    faults: list[Fault]


def comfort_weight(frequency: Numbers) -> Numbers:
    """Return ISO 2631-1's Wk, for a seated person's vertical acceleration."""
    s = 1j * frequency

    def second_order(corner: float, quality: float) -> Numbers:
        return 1 + s / (quality * corner) + (s / corner) ** 2

    band = (s / 0.4) ** 2 / second_order(0.4, math.sqrt(0.5)) / second_order(100, math.sqrt(0.5))
    step = second_order(2.37, 0.91) / second_order(3.35, 0.91) * (2.37 / 3.35) ** 2
    return abs(band * (1 + s / 12.5) / second_order(12.5, 0.63) * step)


def drive_over(sim: Simulation, road: Roughness, speed: float, frequencies: Numbers) -> Driven:
    from scipy.interpolate import PchipInterpolator
    from scipy.signal import welch

    sim = sim.twin(Track(name=f"class {road.grade}", road=RoadSurface(roughness=road)))
    sim.reset(speed, gear=(gear := steady_gear(sim.build, speed)))
    plan = Pilot(sim.build).plan(paths.straight(sim.road.start), speed, {"gear": gear})
    whole = sim.run(plan, round(min(_SPARE * road.length / speed, _LONGEST), 1), _RATE)
    log = Log(whole.rows[whole["t"].searchsorted(_RUN_IN) : -1])
    interval = log["t"][1] - log["t"][0]
    acceleration = np.diff(body_height(log, sim.build), 2) / interval**2
    with np.errstate(all="ignore"):  # a wheel may never come down again
        loads = np.array([(fz := log[f"fz_{wheel}"][1:-1]) / fz.mean() for wheel in WHEELS])
    by_axle = loads.std(axis=1).reshape(2, 2).mean(axis=1)
    weights = comfort_weight(np.fft.rfftfreq(len(acceleration), interval))
    metrics: Metrics = {
        "load_variation": by_axle.mean(),
        "load_variation_front": by_axle[0],
        "load_variation_rear": by_axle[1],
        "body_acceleration": acceleration.std(),
        "weighted_acceleration": np.fft.irfft(weights * np.fft.rfft(acceleration)).std(),
    }
    segment = min(round(_SEGMENT / interval), len(acceleration))
    known, densities = welch(np.vstack([acceleration, loads]), 1 / interval, nperseg=segment)
    densities = np.vstack([densities[0], densities[1:].reshape(2, 2, -1).mean(axis=1)])
    # Each is the mean over its own band, so that their sum is still the variance.
    edges = np.outer([1, frequencies[1] / frequencies[0]], frequencies)
    edges /= math.sqrt(frequencies[1] / frequencies[0])
    summed = PchipInterpolator(known + known[1] / 2, known[1] * densities.cumsum(1), 1)(edges)
    spectra = (np.diff(summed, axis=1) / np.diff(edges, axis=0))[:, 0]

    mishap = first_mishap(whole, sim.build, EVERY_MISHAP)
    reasons = [mishap[1]] if mishap else [fault.reason for fault in speed_faults(whole)]
    faults = [Fault(f"on the class {road.grade} road {reason}", [*metrics]) for reason in reasons]
    if not faults and (touch := floor_contact(log)):
        faults.append(Fault(touch, (), by_design=True))
    return Driven(metrics, spectra, faults)
