"""A car in MuJoCo: a free body, with a sprung slide and a spinning sphere at each corner."""

import mujoco
import numpy as np

RADIUS, SPEED = 0.3, 25.0


def _corner(name, x, y):
    steering = f'<joint name="steer_{name}" axis="0 0 1" damping="200"/>' if x > 0 else ""
    return f"""
    <body pos="{x} {y} -0.16">
      <inertial pos="0 0 0" mass="14" diaginertia="0.3 0.3 0.3"/>
      <joint type="slide" axis="0 0 1" stiffness="24000" damping="1800" springref="-0.1"/>
      {steering}
      <body>
        <joint name="spin_{name}" axis="0 1 0"/>
        <geom type="sphere" size="{RADIUS}" mass="20"/>
      </body>
    </body>"""


CORNERS = {"fl": (1.1, 0.75), "fr": (1.1, -0.75), "rl": (-1.2, 0.75), "rr": (-1.2, -0.75)}
CAR = f"""
<mujoco>
  <option timestep="0.001"/>
  <worldbody>
    <geom type="plane" size="0 0 1"/>
    <body pos="0 0 0.46">
      <freejoint/>
      <inertial pos="0 0 0" mass="950" diaginertia="300 1100 1250"/>
      {"".join(_corner(name, *place) for name, place in CORNERS.items())}
    </body>
  </worldbody>
  <actuator>
    <position joint="steer_fl" kp="20000"/>
    <position joint="steer_fr" kp="20000"/>
  </actuator>
</mujoco>"""


def sine_steer(steps, amplitude):
    """Return a program of 1 ms steps, with a 0.5 Hz sine steer at 25 m/s, held for ten steps."""
    model = mujoco.MjModel.from_xml_string(CAR)
    data = mujoco.MjData(model)
    angles = amplitude * np.sin(np.pi * np.arange(0, steps, 10) / 1000)

    def prepare():
        mujoco.mj_resetData(model, data)
        data.qvel[0] = SPEED
        for name in CORNERS:
            data.joint(f"spin_{name}").qvel = SPEED / RADIUS

    def run():
        for angle in angles:
            data.ctrl = angle
            mujoco.mj_step(model, data, 10)
        assert np.hypot(*data.qvel[:2]) > 0.6 * SPEED and data.qpos[2] > 0.3, "it has not driven"
        return steps

    return prepare, run
