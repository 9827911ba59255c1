"""A log's clock, gaps, spikes and held fixes, and the channels that follow from its others."""

import math

import numpy as np
from numpy.typing import NDArray

from racer.common import Numbers
from racer.config.errors import InputError
from racer.formats.circuits.earth import in_metres
from racer.formats.logs.naming import STEERING, Measured
from racer.physics.channels import WHEELS

_CLOCK_TIME = 10_000.0  # s; a later start is a time of day or a date
_LONGEST = 24 * 3600.0  # s
_LEAST_GAP, _SLOWEST_FIX = 0.5, 1.5  # s
# What cannot leap and come back, with the least that counts as a spike.
_SMOOTH = dict.fromkeys(STEERING[:3], 0.02) | {"steer": 0.05, "yaw_rate": 0.1, "sideslip": 0.03}
_SMOOTH |= {"speed": 3.0, "vx": 3.0, "vy": 1.0}
_FILLED = (*_SMOOTH, "ax", "ay", "throttle", "brake", "x", "y", "yaw", "heading")
_STEPPED = "gear", "lap"
_MOST_TOLD = 3


def gaps_in(t: Numbers) -> NDArray[np.intp]:
    """Return the rows after which the clock jumps by far more than it usually does."""
    steps = np.diff(t)
    return (
        np.flatnonzero(steps > max(_LEAST_GAP, 5 * np.median(steps)))
        if len(steps)
        else t[:0].astype(int)
    )


def _told(times: Numbers) -> str:
    more = f" and {len(times) - _MOST_TOLD} more" * (len(times) > _MOST_TOLD)
    return f"at {', '.join(f'{time:.2f}' for time in times[:_MOST_TOLD])} s{more}"


def mend_clock(log: Measured) -> None:
    from scipy.ndimage import median_filter

    t = log.channels["t"]
    keep = np.isfinite(t)
    keep[keep] = abs(t[keep] - median_filter(t[keep], 5, mode="nearest")) < 3600  # a stray stamp
    times = t[keep]
    if len(times) and (back := np.flatnonzero(np.diff(times) < -1.0)).size:
        raise InputError(
            f"{log.path}: its time goes back from {times[back[0]]:g} to {times[back[0] + 1]:g} s. "
            "Split the file there, or name another column with --column t=HEADING"
        )
    keep[keep] = np.diff(np.maximum.accumulate(times), prepend=-np.inf) > 0
    if keep.sum() < 2:
        raise InputError(f"{log.path}: has fewer than two rows with a rising time")
    if not keep.all():
        log.notes.append(f"rows without a later time are left out: {(~keep).sum():,}")
        log.channels = {name: values[keep] for name, values in log.channels.items()}
        log.others = [signal._replace(values=signal.values[keep]) for signal in log.others]
    t = log.channels["t"]
    if abs(t[0]) > _CLOCK_TIME:
        t[:] = (t - t[0]).round(6)
    if np.ptp(t) > _LONGEST or (log.is_unitless("t") and np.median(np.diff(t)) >= 5):
        raise InputError(
            f"{log.path}: its rows are {np.median(np.diff(t)):g} s apart, over {np.ptp(t):g} s. A "
            "log may last 24 hours. If its time is not in seconds, give --unit t=ms"
        )
    if len(gaps := gaps_in(t)):
        longest = np.diff(t)[gaps].max()
        log.doubts.append(f"it has gaps of up to {longest:.3g} s, {_told(t[gaps])}")


def _fill(log: Measured, name: str) -> None:
    """Join a slower channel's samples. Where it dropped out, it stays missing."""
    t, values = log.channels["t"], log.channels[name]
    if (known := np.isfinite(values)).all() or not known.any():
        return
    own = t[known]
    if name in _STEPPED:
        values[:] = values[known][np.maximum(own.searchsorted(t, "right") - 1, 0)]
        return
    values[:] = np.interp(t, own, values[known])
    ends = np.concatenate([t[:1], own, t[-1:]])
    gaps = gaps_in(ends)
    values[np.isin(ends.searchsorted(t, "right").clip(1, len(ends) - 1) - 1, gaps) & ~known] = (
        np.nan
    )
    if len(lost := [gap for gap in gaps if np.diff(t.searchsorted(ends[gap : gap + 2])) > 1]):
        log.doubts.append(f"{log.called(name)} drops out {_told(ends[lost])}")


def _remove_spikes(log: Measured, name: str) -> None:
    from scipy.ndimage import median_filter

    t, values = log.channels["t"], log.channels[name]
    known = np.flatnonzero(np.isfinite(values))
    if len(known) < 20 or np.median(np.diff(t[known])) > 0.11:  # so slow a channel may do anything
        return
    usual = median_filter(values[known], 5, mode="mirror")
    off = abs(values[known] - usual)
    least = max(_SMOOTH[name], 0.1 * np.ptp(usual), 6 * np.quantile(off, 0.9))
    if (spikes := known[off > least]).size:
        values[spikes] = np.nan
        log.doubts.append(f"{log.called(name)} has spikes, which are left out, {_told(t[spikes])}")


def _unwrap(log: Measured, name: str) -> None:
    """A logger that interpolates across the wrap leaves false values there."""
    from scipy.ndimage import median_filter

    values = log.channels[name]
    known = np.flatnonzero(np.isfinite(values))
    if log.is_unitless(name) and abs(np.diff(values[known])).max(initial=0) > 7:
        values *= math.pi / 180
        log.notes.append(f"{log.called(name)} has no unit, and is taken as deg")
    ways = np.exp(1j * values[known])
    usual = median_filter(ways.real, 5) + 1j * median_filter(ways.imag, 5)
    true = abs(np.angle(ways * usual.conj())) < 0.3
    values[known[~true]] = np.nan
    values[known[true]] = np.unwrap(values[known[true]])


def _place(log: Measured) -> None:
    """Keep only new fixes, and give places in metres east and north of the first."""
    given = log.channels
    if "gps_update" in given:
        for name in given.keys() & {"latitude", "longitude", "heading", "speed"}:
            given[name][given["gps_update"] == 0] = np.nan
    if "x" not in given and given.keys() >= {"latitude", "longitude"}:
        places = np.degrees([given["longitude"], given["latitude"], 0 * given["t"]]).T
        fixed = np.isfinite(places).all(axis=1) & places.any(axis=1)
        if fixed.sum() > 1:
            places[fixed], places[~fixed] = in_metres(log.path, places[fixed]), np.nan
            given["x"], given["y"] = places.T[:2].copy()
    if given.keys() >= {"x", "y"}:
        held = np.append(False, (np.diff(given["x"]) == 0) & (np.diff(given["y"]) == 0))
        fresh = given["t"][~held]
        lasting = np.diff(fresh, append=given["t"][-1])[np.cumsum(~held) - 1]
        held &= lasting < _SLOWEST_FIX  # or else it stands
        if held.mean() > 0.2:
            given["x"][held] = given["y"][held] = np.nan


def clean(log: Measured) -> None:
    _place(log)
    for name in [*log.channels]:
        if name in ("yaw", "heading"):
            _unwrap(log, name)
        elif name in _SMOOTH:
            _remove_spikes(log, name)
        if name in (*_FILLED, *_STEPPED):
            _fill(log, name)


def add_speed(log: Measured) -> None:
    from scipy.ndimage import gaussian_filter1d

    given = log.channels
    wheels = [given[name] for wheel in WHEELS if (name := f"wheel_speed_{wheel}") in given]
    if "speed" in given:
        return
    if "vx" in given:
        given["speed"] = np.hypot(given["vx"], np.nan_to_num(given.get("vy", 0.0)))
    elif wheels:
        given["speed"] = np.median(wheels, axis=0)
        log.notes.append("speed is the median of the wheels', so it is wrong where they slip")
    elif given.keys() >= {"x", "y"}:
        width = 0.3 / np.median(np.diff(given["t"]))
        rates = (np.gradient(given[axis], given["t"]) for axis in "xy")
        given["speed"] = np.hypot(*(gaussian_filter1d(v, min(width, 300)) for v in rates))
        log.notes.append("speed is worked out from the places")


def add_sideslip(log: Measured) -> None:
    given = log.channels
    if "sideslip" not in given and given.keys() >= {"vy", "speed"}:
        forward = np.sqrt(np.maximum(given["speed"] ** 2 - given["vy"] ** 2, 0))
        given["sideslip"] = np.where(forward > 1, np.arctan2(given["vy"], forward), np.nan)
