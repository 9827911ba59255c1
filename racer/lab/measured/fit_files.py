"""A fit as an ordinary car file, with its two tires beside it."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from racer.config.car import Car
from racer.formats import library
from racer.formats.conversion import as_toml
from racer.formats.output import check_output, replacing
from racer.formats.overwriting import refuse_unless_signed, signed
from racer.formats.sources import Sources
from racer.formats.tire_files import tire_as_toml
from racer.lab.metrics import ERRORS
from racer.lab.runs import changed_values, listed

if TYPE_CHECKING:
    from racer.lab.measured.fit import Fit


def _paths(path: Path) -> list[Path]:
    return [path, *(path.with_name(f"{path.stem}_{axle}_tire.toml") for axle in library.AXLES)]


def check_fit_path(path: Path, sources: Sources, force: bool, *logs: Path) -> None:
    sources.resolve()
    inputs = [*logs, *(Path(reference) for _, reference in sources.files)]
    for own in _paths(path):
        check_output(own, *inputs, endings=[".toml"])
        if not force:
            refuse_unless_signed(own, "fit")


def _heading(fit: "Fit") -> list[str]:
    lines = [f"Fitted to {'; '.join(fit.logs)}. Units are SI unless a key names its own."]
    others = {
        k: v for k, v in changed_values(fit.sources).items() if not k.startswith(("car.", "tire."))
    }
    lines.append(
        f"It ran with method {fit.build.method_label}"
        + f", and {listed(others)}" * bool(others)
        + "."
    )
    if score := fit.held_out:
        errors = ", ".join(f"{name} {ERRORS[name].words(e.rms)}" for name, e in score.after.items())
        lines.append(
            f"RMS errors from {score.start:.6g} s, before the fit had seen that: {errors}."
        )
    lines += [
        "",
        "Fitted values, with their 95 % intervals. Change one alone, and the fit is lost:",
    ]
    return lines + [f"{v.key} = {v.value:.4g} ({v.interval}), {v.status}" for v in fit.values]


def save_fit(fit: "Fit", path: Path, force: bool) -> list[Path]:
    check_fit_path(path, fit.sources, force)
    car, texts = fit.sources.car_document(), {}
    for axle, own, tire in zip(library.AXLES, _paths(path)[1:], fit.build.tires, strict=True):
        car = car.with_value((axle, "tire"), own.name, str(path))
        remarks = {
            v.key.split(".")[-1]: v.status for v in fit.values if v.key.startswith(f"tire.{axle}.")
        }
        named = msgspec.structs.replace(
            tire.set.tire, name=f"{tire.name.partition(', fitted')[0]}, fitted at the {axle}"
        )
        texts[own] = tire_as_toml(named, tire.set.model, tire.coefficients, remarks)
    texts = {path: as_toml(car, Car, _heading(fit))} | texts
    with contextlib.ExitStack() as drafts:  # none takes its place until all are whole
        for own, text in texts.items():
            drafts.enter_context(replacing(own)).write_text(signed(text, "fit"), "utf-8", "replace")
    return [*texts]
