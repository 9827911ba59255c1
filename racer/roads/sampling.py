"""All the tables of a circuit or a measured road. It imports scipy, so the result is cached."""

import numpy as np

from racer.config.track import Circuit, RoadSurface
from racer.formats.cache import Arrays
from racer.physics.road import SECTION
from racer.roads.circuit import sample_circuit
from racer.roads.measured import Measured, measure
from racer.roads.terrain import shape_terrain


def sample(source: Circuit | RoadSurface) -> Arrays:
    if isinstance(source, RoadSurface):
        surface = measure(source)
    else:
        surface = Measured(np.zeros(0, SECTION), np.zeros(0), np.zeros((0, 0, 0)), {}, source, None)
    circuit = surface.circuit
    nodes, spacing, knots = sample_circuit(circuit)
    cells, corner = shape_terrain(nodes, circuit.hills, circuit.outside == "apron")
    sections_per_node = 0.0
    if surface.places is not None:
        nodes["section"] = np.interp(spacing * np.arange(len(nodes)), knots, surface.places)
        sections_per_node = spacing * surface.places[-1] / (knots[-1] - knots[0])
    start, finish = knots[0], knots[-1]
    if circuit.timed:
        chords = np.hypot(*np.diff(np.array(circuit.line)[:, :2], axis=0).T).cumsum()
        start, finish = np.interp(circuit.scale * np.array(circuit.timed), [0, *chords], knots)
    scalars = {
        "open": not circuit.closed,
        "spacing": spacing,
        "run_up": start,
        "length": finish - start,
        "sections_per_node": sections_per_node,
        **surface.scalars,
        **dict(zip(("grid_x", "grid_y", "cell_size"), corner, strict=True)),
    }
    grids = {name: getattr(surface, name) for name in ("sections", "offsets", "grid")}
    return {"nodes": nodes, "cells": cells, **grids} | {k: np.array(v) for k, v in scalars.items()}
