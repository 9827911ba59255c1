"""CommonRoad's multi-body model, compiled by numba with its source unchanged: our yardstick."""

import dataclasses
import math
from collections import namedtuple

import numba
import numpy as np
from numba.extending import register_jitable
from vehiclemodels.init_mb import init_mb
from vehiclemodels.parameters_vehicle2 import parameters_vehicle2
from vehiclemodels.utils import tire_model
from vehiclemodels.utils.acceleration_constraints import acceleration_constraints
from vehiclemodels.utils.steering_constraints import steering_constraints
from vehiclemodels.utils.vehicle_dynamics_ks_cog import vehicle_dynamics_ks_cog
from vehiclemodels.vehicle_dynamics_mb import vehicle_dynamics_mb


def _as_tuples(parameters):
    values = {
        name: _as_tuples(value) if dataclasses.is_dataclass(value) else float(value)
        for name, value in vars(parameters).items()
        if value is not None and name != "trailer"
    }
    return namedtuple(type(parameters).__name__, values)(**values)


def sine_steer(steps, amplitude):
    """Return a program of Euler steps of 1 ms, with a 0.5 Hz sine steer at 25 m/s."""
    helpers = [f for f in vars(tire_model).values() if callable(f)]
    for helper in (
        *helpers,
        steering_constraints,
        acceleration_constraints,
        vehicle_dynamics_ks_cog,
    ):
        register_jitable(helper)
    rates = numba.njit(vehicle_dynamics_mb)

    @numba.njit
    def euler(state, parameters):
        inputs = np.zeros(2)  # steering rate and acceleration
        for step in range(steps):
            inputs[0] = amplitude * math.pi * math.cos(math.pi * step * 0.001)
            change = rates(state, inputs, parameters)
            for n in range(len(state)):
                state[n] += 0.001 * change[n]
        return steps

    parameters = parameters_vehicle2()
    start, compiled = np.array(init_mb([0, 0, 0, 25, 0, 0, 0], parameters)), _as_tuples(parameters)
    return lambda: None, lambda: euler(start.copy(), compiled)
