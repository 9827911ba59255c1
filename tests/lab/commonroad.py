"""A step steer on CommonRoad's multi-body model (vehicle 2), measured as `step_steer` measures.

It is their own Python, integrated by scipy, with a loop that holds the speed.
"""

import numpy as np
from scipy.integrate import solve_ivp
from vehiclemodels.init_mb import init_mb
from vehiclemodels.parameters_vehicle2 import parameters_vehicle2
from vehiclemodels.vehicle_dynamics_mb import vehicle_dynamics_mb

START, RISE, END = 1.0, 0.1, 5.0  # s
STEER, VX, YAW_RATE, ROLL, VY = 2, 3, 5, 6, 10  # places in their state


def _stepped(speed, angle):
    """Return the times, and the states at them."""
    parameters = parameters_vehicle2()
    state = init_mb([0, 0, 0, speed, 0, 0, 0], parameters)
    times, states = [], []
    for start, end, rate in (
        (0, START, 0),
        (START, START + RISE, angle / RISE),
        (START + RISE, END, 0),
    ):

        def rates(t, x, rate=rate):
            return vehicle_dynamics_mb(list(x), [rate, 3 * (speed - x[VX])], parameters)

        at = np.linspace(start, end, round(200 * (end - start)) + 1)
        solved = solve_ivp(rates, (start, end), state, "LSODA", at, rtol=1e-6, atol=1e-8)
        times.append(at[1:])
        states.append(solved.y[:, 1:])
        state = solved.y[:, -1]
    return np.concatenate(times), np.hstack(states)


def step_steer(speed, lateral=4.0):
    angle = 0.016
    for _ in range(3):
        t, x = _stepped(speed, angle)
        angle *= lateral / (x[VX, -1] * x[YAW_RATE, -1])
    ay = np.gradient(x[VY], t) + x[VX] * x[YAW_RATE]

    def response_time(values):
        row = np.argmax(values >= 0.9 * values[-1])
        return (
            np.interp(0.9 * values[-1], values[row - 1 : row + 1], t[row - 1 : row + 1])
            - START
            - RISE / 2
        )

    return {
        "yaw_gain": x[YAW_RATE, -1] / x[STEER, -1],
        "yaw_response_time": response_time(x[YAW_RATE]),
        "lateral_response_time": response_time(ay),
        "roll_gradient_deg_per_g": abs(np.degrees(x[ROLL, -1])) * 9.81 / ay[-1],
    }
