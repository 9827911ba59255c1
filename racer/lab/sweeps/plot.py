"""A sweep's figure: curves for a grid of one or two keys, or else each metric against each key."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.config.errors import InputError
from racer.lab.metrics import heading_of
from racer.lab.plots.figures import COLOURS, Where, colour, figure
from racer.lab.sweeps.result import Sweep

_MOST_POINTS = 20_000
_MOST_KEYS = 8
_MOST_LABELS = 12


def plot_sweep(sweep: Sweep, path: Where, wanted: Sequence[str]) -> Any:
    sweep.check_metrics(wanted)
    keys = [key for key in sweep.keys if len(sweep.table[key].unique()) > 1] or [sweep.keys[0]]
    as_curves = sweep.is_grid and len(keys) <= 2
    found = [name for name in sweep.metrics if sweep.table[name].null_count < len(sweep.table)]
    names = list(wanted) or [name for name in found if sweep.table[name].type == "double"]
    if not (names := names if wanted else names[: 6 if as_curves else 4]):
        raise InputError("no run gave a metric, so there is nothing to plot")
    metrics = {name: sweep.table[name].cast("double").to_numpy() for name in names}
    failures = f", of which {sweep.failed:,} failed" if sweep.failed else ""
    shared = ", ".join(f"{key} {value}" for key, value in sweep.setup.items())
    title = f"{sweep.what}: {len(sweep.table):,} runs{failures}"
    keys = keys[:_MOST_KEYS]
    columns = (2 if len(names) == 4 else min(len(names), 3)) if as_curves else len(keys)
    rows = math.ceil(len(names) / columns) if as_curves else len(names)
    width, height = max(3.9 * columns + 1, 7), (3.1 if as_curves else 2.4) * rows + 0.9
    with figure(path, title, width, height) as sheet:
        sheet.supxlabel(shared, x=0.01, ha="left", fontsize=9, color="#555555", wrap=True)
        panels = sheet.subplots(rows, columns, squeeze=False, sharey=not as_curves and "row")
        if as_curves:
            _draw_curves(sheet, panels.ravel(), sweep, keys, metrics)
        else:
            _draw_clouds(panels, sweep, keys, metrics)
    return sheet


def _places(sweep: Sweep, key: str) -> tuple[NDArray[Any], list[str]]:
    """Return each run's place along an axis, and the labels of an axis that is not of numbers."""
    column = sweep.table[key].combine_chunks()
    # A method's number is a name, and not a quantity.
    if column.type in ("double", "int64") and not key.endswith("method"):
        return column.to_numpy(), []
    coded = column.dictionary_encode()
    return coded.indices.to_numpy(), [_short(value) for value in coded.dictionary.to_pylist()]


def _short(value: object) -> str:
    text = f"{value:g}" if isinstance(value, float) else str(value)
    return text if len(text) <= 20 else "…" + text[-19:]


def _label(axes: Any, key: str, labels: Sequence[str]) -> None:
    axes.set_xlabel(heading_of(key))
    if labels:
        step = math.ceil(len(labels) / _MOST_LABELS)
        slant = {"rotation": 30, "ha": "right"} if sum(map(len, labels)) > 30 else {}
        axes.set_xticks(range(0, len(labels), step), labels[::step], **slant)
        axes.set_xlim(-0.5, len(labels) - 0.5)


def _draw_curves(
    sheet: Any, panels: Any, sweep: Sweep, keys: list[str], metrics: dict[str, NDArray[Any]]
) -> None:
    from matplotlib import colormaps

    # Along x goes a key of numbers if there is one, and then the one with more values.
    along, *other = sorted(
        keys, key=lambda key: (bool(_places(sweep, key)[1]), -len(sweep.table[key].unique()))
    )
    x, labels = _places(sweep, along)
    groups, names = _places(sweep, other[0]) if other else (np.zeros(len(x)), [])
    levels = np.unique(groups)
    levels = levels[np.linspace(0, len(levels) - 1, min(len(levels), _MOST_LABELS)).astype(int)]
    for axes, (name, values) in zip(panels, metrics.items(), strict=False):
        for n, level in enumerate(levels):
            rows = np.flatnonzero(groups == level)
            rows = rows[np.argsort(x[rows])][:: math.ceil(len(rows) / _MOST_POINTS)]
            axes.plot(
                x[rows],
                values[rows],
                color=colour(n)
                if len(levels) <= len(COLOURS)
                else colormaps["viridis"](n / len(levels)),
                marker="o" if len(rows) <= 40 else "",
                markersize=6 if labels else 3.5,
                linestyle="" if labels else "-",
                label=names[int(level)] if names else f"{level:g}",
            )
        axes.set_title(heading_of(name))
        axes.ticklabel_format(axis="y", useOffset=False)
        _label(axes, along, labels)
    for axes in panels[len(metrics) :]:
        axes.set_axis_off()
    if other:
        sheet.legend(
            *panels[0].get_legend_handles_labels(), title=other[0], loc="outside right center"
        )


def _draw_clouds(
    panels: Any, sweep: Sweep, keys: list[str], metrics: dict[str, NDArray[Any]]
) -> None:
    shown = np.random.default_rng(0).permutation(len(sweep.table))[:_MOST_POINTS]
    size = float(np.clip(3000 / len(shown), 2, 16))
    for column, key in zip(panels.T, keys, strict=True):
        x, labels = _places(sweep, key)
        for axes, values in zip(column, metrics.values(), strict=True):
            axes.scatter(x[shown], values[shown], size, colour(0), alpha=0.6, lw=0, rasterized=True)
            axes.ticklabel_format(axis="y", useOffset=False)
            _label(axes, key, labels)
    for axes, name in zip(panels[:, 0], metrics, strict=True):
        axes.set_title(heading_of(name))
