"""Shader programs, and the values that all of a frame's draws share."""

import math
import struct
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers
from racer.folders import ASSETS
from racer.render.cameras import Viewpoint
from racer.render.ground import SIGHT
from racer.render.shapes.mesh import unit
from racer.render.transforms import looking_along, perspective

Shader = Any  # a moderngl.Program, whose stubs cannot tell a uniform from an attribute

SUN = unit(np.array([-0.42, -0.56, 0.71]))  # toward it, in the world
NOISE_UNIT, SHADE_UNIT, SILHOUETTE_UNIT, PICTURE_UNIT = range(4)  # of textures
FRAME_BLOCK, CAR_BLOCK = range(2)  # of uniforms

_PATTERN_PERIOD = 3200.0  # m; every pattern on the ground repeats within this
_NEAR = 0.3  # m
_SUN_AND_SIGHT = (*SUN.tolist(), SIGHT)


def program(context: moderngl.Context, name: str, *variants: str) -> Shader:
    """Compile assets/shaders/NAME.glsl, which holds both stages, with `variants` defined."""
    common, own = ((ASSETS / "shaders" / f"{n}.glsl").read_text("utf-8") for n in ("common", name))

    def stage(kind: str) -> str:
        defines = "".join(f"#define {word}\n" for word in (kind, *variants))
        return f"#version 330 core\n{defines}{common}\n{own}"

    compiled: Shader = context.program(
        vertex_shader=stage("VERTEX"), fragment_shader=stage("FRAGMENT")
    )
    samplers = ("noise", "shade", "silhouette", "picture")
    for sampler, texture_unit in zip(samplers, range(len(samplers)), strict=True):
        if sampler in compiled:
            compiled[sampler].value = texture_unit
    for binding, block in enumerate(("Frame", "Car")):
        if block in compiled:
            compiled[block].binding = binding
    return compiled


def columns(matrix: NDArray[np.floating]) -> bytes:
    return matrix.swapaxes(-1, -2).astype("f4").tobytes()


class Frame:
    """One picture's camera. Shaders work from the eye, so float32 holds far from the origin."""

    def __init__(self, viewpoint: Viewpoint, aspect: float) -> None:
        self.eye, self.place, self.aboard = viewpoint.eye, viewpoint.eye.tolist(), viewpoint.aboard
        angle = viewpoint.field_of_view
        lens = perspective(angle, aspect, _NEAR, 3 * SIGHT)
        lens[0, 2] = -viewpoint.shift
        self._matrix = lens @ looking_along(viewpoint.direction, viewpoint.up)
        self._direction = self._matrix[3, :3]  # of length 1
        # To a corner of the picture, so that it holds however the camera rolls.
        self._half_angle = math.atan(
            math.tan(angle / 2) * math.hypot(1, aspect * (1 + viewpoint.shift))
        )
        self.aim = [*self._direction.tolist(), 2 * self._half_angle]  # what decides the view's cone
        self._spare_time = True

    def take_spare_time(self) -> bool:
        """Say yes once a frame, so that jobs which can wait do not all fall in the same one."""
        spare, self._spare_time = self._spare_time, False
        return spare

    def shared_values(self, wetness: float) -> bytes:
        """Return the uniform block `Frame` of common.glsl."""
        (x, y, z), (i, j, k) = self.place, map(round, self.place)
        offset = math.fmod(x, _PATTERN_PERIOD), math.fmod(y, _PATTERN_PERIOD)
        rest = *_SUN_AND_SIGHT, *offset, wetness, 0, i, j, k, 0, x - i, y - j, z - k, 0
        return columns(self._matrix) + struct.pack("16f", *rest)

    def distances(self, centres: Numbers, radius: float, slack: float = 0.0) -> Numbers:
        """Return how far off each ball's centre is [m], or infinity if it is out of view.

        `slack` [rad] widens the view all round.
        """
        offsets = centres - self.eye
        distances = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
        angle = min(self._half_angle + slack, math.pi / 2)
        ahead = offsets @ self._direction
        aside = np.sqrt(np.maximum(distances * distances - ahead * ahead, 0))
        return np.where(
            aside * math.cos(angle) - ahead * math.sin(angle) < radius, distances, np.inf
        )
