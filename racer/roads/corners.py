"""A circuit's corners, numbered from the start line. They depend on the track alone."""

from typing import NamedTuple

import numpy as np

from racer.roads.road import Road

_SMOOTHING = 3.0  # road widths, of the Gaussian's full width at half height
_GENTLEST = 1 / 600  # 1/m of curvature
_LEAST_TURN = np.radians(15)


class Turn(NamedTuple):
    number: int
    apex: float  # m from the start line, where it has turned half its angle
    angle: float  # rad, positive to the left
    entry: float  # m from the start line, where it first bends at a third of its most
    exit: float  # likewise, last
    radius: float  # m, at its tightest


def turns_of(road: Road) -> list[Turn]:
    nodes, count = road.nodes, len(road.nodes)
    course = nodes["tangent_x"] + 1j * nodes["tangent_y"]
    turning = np.angle(np.roll(course, -1) / course)
    turning[-1] *= not road.is_open
    width = _SMOOTHING / 2.355 * np.median(nodes["edge"].sum(axis=1)) / road.spacing
    reach = int(4 * width + 0.5)  # scipy's filter would slow the game's start by a third
    bell = np.exp(-0.5 * (np.arange(-reach, reach + 1) / width) ** 2)
    padded = np.pad(turning, reach, "edge") if road.is_open else np.pad(turning, reach, "wrap")
    smooth = np.convolve(padded, bell / bell.sum(), "valid")
    way = np.sign(smooth) * (abs(smooth) > _GENTLEST * road.spacing)
    first = 0 if road.is_open else int((way != np.roll(way, 1)).argmax())
    order = np.roll(np.arange(count), -first)
    found = []
    for bend in np.split(order, np.flatnonzero(np.diff(way[order])) + 1):
        turned = np.cumsum(smooth[bend])
        if way[bend[0]] and abs(turned[-1]) > _LEAST_TURN:
            middle = bend[abs(turned).searchsorted(abs(turned[-1]) / 2)]
            most = abs(smooth[bend]).max()
            places = np.array([middle, *bend[abs(smooth[bend]) > most / 3][[0, -1]]]) + 0.5
            apex, *ends = (places * road.spacing - road.table["run_up"][0]).tolist()
            turn = apex, float(turned[-1]), *ends, float(road.spacing / most)
            found += [turn] * (0 < apex < road.length)
    return [Turn(number, *turn) for number, turn in enumerate(sorted(found), 1)]
