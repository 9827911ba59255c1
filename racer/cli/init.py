"""racer init"""

import argparse
from pathlib import Path
from typing import Any

import tomlkit

from racer.cli.options import add_force_option
from racer.cli.printing import as_typed
from racer.config.errors import InputError, hint, quoted
from racer.display import plain
from racer.formats.library import CAR, CAR_PARTS, HARDPOINTS, SETTINGS, TIRE, TRACK
from racer.formats.output import replacing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", nargs="?", default="settings", help="a bundled car, tire or track, or `settings`"
    )
    parser.add_argument("--out", metavar="FILE", type=Path, help="by default NAME.toml")
    add_force_option(parser)


def _with_corners(target: Path, text: str) -> dict[Path, str]:
    """Return the texts of a car and of the corners' files that it names, to go beside it."""
    car: Any = tomlkit.parse(text)
    copies = {}
    if base := car.get("extends"):  # which has the rest of its values, so it is copied too
        copy = target.with_name(f"{target.stem}_base{CAR.suffix}")
        copies = _with_corners(copy, CAR.bundled()[base].read_text("utf-8"))
        car["extends"] = copy.name
    for (axle, *_, key), kind in CAR_PARTS.items():
        if kind is not TIRE and (name := car.get(axle, {}).get("corner", {}).get(key)):
            part = axle if kind is HARDPOINTS else "corner"
            copy = target.with_name(f"{target.stem}_{part}{kind.suffix}")
            copies[copy] = kind.bundled()[name].read_text("utf-8")
            car[axle]["corner"][key] = copy.name
    return {target: tomlkit.dumps(car), **copies}


def execute(arguments: argparse.Namespace) -> int:
    originals = {"settings": (SETTINGS, SETTINGS.bundled()["racer"])} | {
        name: (kind, path) for kind in (CAR, TIRE, TRACK) for name, path in kind.bundled().items()
    }
    if arguments.name not in originals:
        advice = hint(arguments.name, originals)
        raise InputError(f"nothing bundled is called {quoted(arguments.name)}. {advice}")
    kind, original = originals[arguments.name]
    target = arguments.out or Path(original.name)
    texts = {target: original.read_text("utf-8")}
    if kind is CAR:
        texts = _with_corners(target, texts[target])
    for path in texts:
        if path.exists() and not arguments.force:
            raise InputError(f"{path}: is already there. Give --out another name, or add --force")
    for path, text in texts.items():
        with replacing(path) as draft:
            draft.write_text(text, "utf-8", newline="")
    flag = "--config" if kind is SETTINGS else f"--{kind.noun}"
    written, them = ", ".join(map(str, texts)), "them" if len(texts) > 1 else "it"
    print(plain(f"Wrote {written}. Edit {them}, and drive with: racer {flag} {as_typed(target)}"))
    return 0
