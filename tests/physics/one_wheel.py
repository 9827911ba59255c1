"""A mass on one wheel, on the car's own tire kernels. All four lanes carry the same wheel."""

import numpy as np

from racer.physics.jit.entries import EntryPoint
from racer.physics.jit.fields import numbers, record
from racer.physics.jit.records import opened
from racer.physics.layout import PATCH, RING, TIRE, TREAD, WORK
from racer.physics.tire.transient import tire_forces
from racer.tires.tire import choose_method

STEP, RADIUS = 0.001, 0.3
WHEEL = record(
    numbers("mass", "inertia", "load", "pull_x", "pull_y", "drive", "brake"),
    numbers("x", "y", "vx", "vy", "omega", "fx", "fy", "mz", "work", "loss", "stored"),
)


@EntryPoint
def _roll(tires, treads, rings, works, patches, wheels):
    tire, tread, work, patch = (
        opened(tires[0]),
        opened(treads[0]),
        opened(works[0]),
        opened(patches[0]),
    )
    for n in range(1, len(wheels)):
        wheels[n] = wheels[n - 1]
        w = wheels[n]
        work.fz, work.grip, work.tread_speed = w.load, 1.0, w.omega * RADIUS
        work.forward_speed, work.side_speed = w.vx, w.vy
        tire_forces(tire, tread, rings, work, patch, STEP)
        w.fx, w.fy, w.mz = work.fx[0], work.fy[0], work.mz[0]
        w.work, w.loss, w.stored = patch.tread_work[0], patch.tread_loss[0], patch.tread_energy[0]
        w.vx += STEP * (w.fx + w.pull_x) / w.mass
        w.vy += STEP * (w.fy + w.pull_y) / w.mass
        free = w.omega + STEP * (w.drive - RADIUS * w.fx) / w.inertia
        w.omega = np.sign(free) * max(0.0, abs(free) - STEP * w.brake / w.inertia)
        w.x, w.y = w.x + STEP * w.vx, w.y + STEP * w.vy


class OneWheel:
    def __init__(self, tire, method, mass=400.0, inertia=1.0):
        self._tires = np.zeros(1, TIRE)
        tire.set.mount(self._tires, slice(4), 4000, choose_method(method, tire.set), raw=False)
        self._tires["spin_mass"] = inertia / RADIUS**2
        self._rest = np.zeros(1, TREAD), np.zeros(4, RING), np.zeros(1, WORK), np.zeros(1, PATCH)
        self._now = np.zeros(1, WHEEL)
        self._now["mass"], self._now["inertia"], self._now["load"] = mass, inertia, 9.81 * mass

    def run(self, duration, **changes):
        """Change any fields of WHEEL, go on, and return the record of every step."""
        wheels = np.zeros(round(duration / STEP) + 1, WHEEL)
        wheels[0] = self._now[0]
        for name, value in changes.items():
            wheels[name][0] = value
        _roll(self._tires, *self._rest, wheels)
        self._now = wheels[-1:]
        return wheels[1:]

    def hold(self, duration, speed, kappa, tan_alpha):
        """Run on a belt that holds the slips, at a load of 4000 N."""
        motion = {"vx": speed, "vy": tan_alpha * abs(speed)}
        motion["omega"] = (speed + kappa * abs(speed)) / RADIUS
        return self.run(duration, mass=np.inf, inertia=np.inf, load=4000, **motion)
