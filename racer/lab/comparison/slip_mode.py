"""The `slip` mode: B's tires run on A's slips, loads and cambers, and push nothing."""

from typing import Any

import numpy as np

from racer.common import Numbers
from racer.lab.comparison.subjects import Answer, Changes, Drive
from racer.lab.maneuvers.parts import Metrics
from racer.lab.validity import Judgement
from racer.physics.channels import WHEELS
from racer.recording.replay import Playback, Rebuilder
from racer.sim.shadow import with_shadow_tires
from racer.telemetry.log import Log


def same_slips(drive: Drive, b: Changes) -> Answer:
    playback, steps = Playback(drive.entries, drive.changes, Rebuilder(b)), drive.row_steps
    playback.play(int(steps[-1]), steps)
    a, log = drive.log, Log(with_shadow_tires(drive.log.rows, playback.shadow_rows))
    note = (
        "B's tires push nothing, so B moves exactly as A does and has only the tires' metrics. "
        "A change to anything but the tires, their model or the method has next to no effect."
    )
    told = drive.judgement.notes + ((drive.judgement.invalid,) if drive.judgement.invalid else ())
    own = a, Judgement(_tire_metrics(a), notes=told)
    return Answer(log, Judgement(_tire_metrics(log)), [note], own, _disagreement(a, log))


def _wheels(log: Log, name: str) -> Numbers:
    return np.array([log[f"{name}_{wheel}"] for wheel in WHEELS])


def _rms(values: Numbers) -> float | None:
    return float(np.sqrt(np.mean(values**2))) if values.size else None


def _tire_metrics(log: Log) -> Metrics:
    return {
        **{f"rms_{name}": _rms(_wheels(log, name)) for name in ("fx", "fy", "mz")},
        "max_force": float(np.hypot(_wheels(log, "fx"), _wheels(log, "fy")).max()),
        "max_psi": float(_wheels(log, "psi").max()),
        "slip_energy": float(np.trapezoid(_wheels(log, "power_loss").sum(axis=0), log["t"])),
    }


def _disagreement(a: Log, b: Log) -> dict[str, Any]:
    """Say how far apart the forces are over all wheels and rows, and where they are furthest."""
    gaps = {name: _wheels(b, name) - _wheels(a, name) for name in ("fx", "fy", "mz")}
    force, sliding = np.hypot(gaps["fx"], gaps["fy"]), _wheels(a, "psi") >= 1
    wheel, row = np.unravel_index(force.argmax(), force.shape)
    place = {
        "t": float(a["t"][row]),
        "wheel": WHEELS[wheel],
        **{n: float(_wheels(a, n)[wheel, row]) for n in ("kappa", "alpha", "fz", "psi")},
    }
    return {
        **{f"rms_{name}_gap": _rms(gap) for name, gap in gaps.items()},
        "rms_force_gap_gripping": _rms(force[~sliding]),
        "rms_force_gap_sliding": _rms(force[sliding]),
        "max_force_gap": float(force.max()),
        **{f"max_gap_{name}": value if force.any() else None for name, value in place.items()},
    }
