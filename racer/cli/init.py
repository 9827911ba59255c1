"""racer init"""

import argparse
from pathlib import Path

from racer.cli.printing import plain
from racer.config.errors import InputError, hint, quoted
from racer.formats.library import CAR, SETTINGS, TIRE, TRACK
from racer.formats.text import replacing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", nargs="?", default="settings", help="a bundled car, tire or track, or `settings`"
    )
    parser.add_argument("--out", metavar="FILE", type=Path, help="NAME.toml unless given")


def execute(arguments: argparse.Namespace) -> int:
    originals = {"settings": (SETTINGS, SETTINGS.bundled()["racer"])} | {
        name: (kind, path) for kind in (CAR, TIRE, TRACK) for name, path in kind.bundled().items()
    }
    if arguments.name not in originals:
        advice = hint(arguments.name, originals)
        raise InputError(f"nothing bundled is called {quoted(arguments.name)}. {advice}")
    kind, original = originals[arguments.name]
    target = arguments.out or Path(original.name)
    if target.exists():
        raise InputError(f"{target}: is already there. Move it, or give another name with --out")
    with replacing(target) as draft:
        draft.write_bytes(original.read_bytes())
    flag = "--config" if kind is SETTINGS else f"--{kind.noun}"
    print(plain(f"Wrote {target}. Edit it, and drive it with: racer {flag} {target}"))
    return 0
