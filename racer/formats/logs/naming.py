"""From a logger's headings and units to our channels, in SI."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from racer.common import Numbers
from racer.config.errors import InputError, hint, quoted
from racer.formats.logs.channel_map import Mapped
from racer.formats.logs.signals import Signal, Signals
from racer.formats.table import QUANTITIES, Column, column
from racer.formats.table.header import matches
from racer.formats.table.layout import given_layout
from racer.formats.units import factor
from racer.physics.channels import CHANNELS, WHEELS, Channel

_MORE = (
    Channel("steering_wheel_angle", "rad", "Positive to the left"),
    Channel("steering", "rad", "Of the steering wheel or of the road wheels"),
    Channel("heading", "rad", "Of the motion, clockwise from north"),
    Channel("latitude", "rad", "Positive north"),
    Channel("longitude", "rad", "Positive east"),
    Channel("brake_pressure", "Pa", "In the brake line"),
    Channel("gps_update", "1", "1 where the fix is new"),
    Channel("beacon", "1", "Rises at the start line"),
    *(Channel(f"wheel_speed_{wheel}", "m/s", "Of the tread") for wheel in WHEELS),
)
KNOWN = {channel.name: channel for channel in (*CHANNELS, *_MORE)}
STEERING = "steer_angle", "steering_wheel_angle", "steering", "steer"  # the first counts
# Loggers give these names to either angle, so the data must tell.
_EITHER = Column("steering", "rad", False, ("steering_angle", "steered_angle", "steer_angle"))
_COLUMNS = [*(column(name) for name in KNOWN if name in QUANTITIES), _EITHER]


@dataclass
class Measured:
    """A log on its way in."""

    path: Path
    channels: dict[str, Numbers] = field(default_factory=dict)  # ours, in SI
    sources: dict[str, Signal] = field(default_factory=dict)  # of each; its unit may be ""
    others: list[Signal] = field(default_factory=list)
    signed: set[str] = field(default_factory=set)  # whose signs the user gave
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def called(self, name: str) -> str:
        heading = self.sources[name].heading if name in self.sources else name
        return name if heading == name else f"{name} ({quoted(heading)})"

    def is_unitless(self, name: str) -> bool:
        return name in self.sources and not self.sources[name].unit

    def set_aside(self, name: str, why: str) -> None:
        """Keep a channel under its own heading, where nothing will take it for the quantity."""
        self.doubts.append(f"{self.called(name)} {why}, so it is not used")
        unit = KNOWN[name].unit * (not self.is_unitless(name))
        self.others.append(Signal(self.sources.pop(name).heading, unit, self.channels.pop(name)))


def places_of(wanted: Column, headings: Sequence[str], units: Sequence[str]) -> dict[int, str]:
    """Return the places that may hold a quantity, the best first, each with its unit or ""."""
    layout = given_layout()
    if given := layout.columns.get(wanted.name):
        found = [*matches(wanted, headings).items()]
    else:
        taken = {n for name in layout.columns for n in matches(Column(name), headings)}
        fits = ((n, wanted.match(text)) for n, text in enumerate(headings) if n not in taken)
        found = sorted(((n, match) for n, match in fits if match), key=lambda pair: pair[1].rank)
    places = {}
    for n, match in found:
        unit = layout.units.get(wanted.name) or match.unit or units[n].strip("- ")
        unit = unit or wanted.usual_units.get(match.spelling, "")
        is_either = wanted.name == "steer_angle" and not given and match.spelling == wanted.name
        if is_either and not headings[n].startswith("steer_angle"):
            continue
        if wanted is _EITHER and not unit and match.spelling == "steering":  # a share, as `steer`
            continue
        if given or wanted.name in layout.units or factor(unit or wanted.unit, wanted.unit):
            places[n] = unit
    return places


def quantities_in(headings: Sequence[str]) -> set[str]:
    return {known.name for known in _COLUMNS if places_of(known, headings, [""] * len(headings))}


def _varies(values: Numbers) -> bool:
    return bool(np.fmin.reduce(values, initial=np.inf) < np.fmax.reduce(values, initial=-np.inf))


def named(found: Signals, mapped: Mapping[str, Mapped]) -> Measured:
    log = Measured(found.path, doubts=found.doubts)
    signals, used = found.signals, set[int]()
    headings, units = [s.heading for s in signals], [s.unit for s in signals]
    for signal in signals:
        signal.values[~(abs(signal.values) < 1e100)] = np.nan
    given_layout().asked.update(known.name for known in _COLUMNS)
    for wanted in _COLUMNS:
        places = places_of(wanted, headings, units)
        if not places and (given := given_layout().columns.get(wanted.name)):
            advice = hint(given, headings)
            raise InputError(f"{log.path}: there is no column {quoted(given)}. {advice}".rstrip())
        free = [n for n in places if n not in used and np.isfinite(signals[n].values).any()]
        if not free:
            continue
        used.add(n := next((n for n in free if _varies(signals[n].values)), free[0]))
        if rivals := [other + 1 for other in free if other != n and headings[other] == headings[n]]:
            name = wanted.name
            log.notes.append(
                f"{name} is column {n + 1}. For another, give --column {name}={rivals[0]}"
            )
        values, own = signals[n].values, mapped.get(wanted.name, Mapped())
        values -= own.offset or 0.0
        values *= wanted.scale(str(log.path), places[n]) * (own.sign or 1)
        log.channels[wanted.name], log.sources[wanted.name] = (
            values,
            signals[n]._replace(unit=places[n]),
        )
        log.signed |= {wanted.name} if own.sign else set()
    for n, signal in enumerate(signals):
        if n in used or not np.isfinite(signal.values).any():
            continue
        ours = KNOWN.get(signal.heading)
        scale = ours and factor(signal.unit or ours.unit, ours.unit)
        if scale and signal.heading not in log.channels and signal.heading not in QUANTITIES:
            log.channels[signal.heading] = np.multiply(signal.values, scale, out=signal.values)
        else:
            log.others.append(signal)
    if "t" not in log.channels:
        raise InputError(f"{log.path}: has no column of time. Name it with --column t=HEADING")
    return log
