"""The `racer` command. Exit status: 0 done, 1 a check failed, 2 bad input."""

import argparse
import errno
import gc
import glob
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from racer.config.errors import InputError, InputNote, InputWarning, hint, quoted

# Only the module of the command that is asked for gets imported.
COMMANDS = {
    "drive": "Open the game (the default)",
    "lesson": "Take a one-minute lesson on what a tire does",
    "challenge": "Try for bronze, silver or gold",
    "records": "Show your best laps and scores",
    "run": "Run a maneuver, a controls CSV or a log, without a window",
    "aero": "Show a car's drag and downforce against speed",
    "compare": "Compare two setups, or a car with a log, or rank more",
    "fit": "Fit a car, its tires and its sensors to measured logs",
    "sweep": "Run a grid or a random sample of setups, into one table",
    "replay": "Watch a recording or a log",
    "verify": "Simulate recordings again, and compare",
    "export": "Write a recording's or a log's channels as CSV, Parquet or MDF 4",
    "tire": "Evaluate, plot or fit a tire",
    "model": "Run, check, view or rig a multibody model",
    "doctor": "Show what a bug report needs: versions, graphics, devices and folders",
    "list": "Show the cars, tracks, tires, models, methods and maneuvers",
    "check": "Validate any file that Racer reads",
    "import": "Turn Racer's files, a centre line or a cone list into our TOML",
    "init": "Copy the settings, a car, a tire or a track out to edit",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`")


def _overview() -> str:
    commands = "\n".join(f"  {name:11}{summary}" for name, summary in COMMANDS.items())
    return (
        "usage: racer [COMMAND] [OPTIONS]\n\nA driving game in which the tire is the subject.\n\n"
        f"commands:\n{commands}\n\n`racer COMMAND --help` shows a command's options."
    )


def _import_command(name: str) -> Any:
    with import_module("racer.common").gc_paused():
        return import_module(f"racer.cli.{name}")


def expanded(words: Sequence[str]) -> list[str]:
    """Expand ~ and wildcards, which Windows's shells leave to the program."""
    found = []
    for word in map(os.path.expanduser, words):
        pattern = glob.escape(word).replace("[*]", "*").replace("[?]", "?")
        matches = glob.glob(pattern) if {*"*?"} & {*word} else []  # noqa: PTH207
        found += sorted(matches) or [word]
    return found


def _dispatch(words: list[str]) -> int:
    if words[:1] in (["-h"], ["--help"]):
        print(_overview())
        return 0
    if words[:1] == ["--version"]:
        print("racer", import_module("importlib.metadata").version("racer-sandbox"))
        return 0
    name = words.pop(0) if words and not words[0].startswith("-") else "drive"
    if name not in COMMANDS:
        raise InputError(f"there is no command {quoted(name)}. {hint(name, COMMANDS)}")
    command = _import_command(name)
    parser = Parser(prog=f"racer {name}", description=COMMANDS[name], allow_abbrev=False)
    command.add_arguments(parser)
    arguments = parser.parse_args(words)
    with import_module("racer.cli.options").layout_of(arguments):
        return command.execute(arguments)


def _say(kind: str, message: object) -> None:
    # A file's text may hold escape codes, which the terminal must not obey.
    text = "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in str(message))
    print(f"racer: {kind}: {text}", file=sys.stderr)


class _Outliving(io.RawIOBase):
    """Output that goes nowhere once its reader has left, so that the work and its status stand."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        try:
            return os.write(self._descriptor, data)
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is Windows's
                raise
            return len(data)


def _outlive_a_closed_pipe() -> None:
    """As in `racer verify *.racer | head`."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream and not stream.isatty():
            raw = io.BufferedWriter(_Outliving(stream.fileno()))
            # Windows would use a code page that lacks most letters.
            encoding = stream.encoding if "PYTHONIOENCODING" in os.environ else "utf-8"
            piped = io.TextIOWrapper(raw, encoding, stream.errors, line_buffering=True)
            setattr(sys, name, piped)


def main(arguments: Sequence[str] | None = None) -> int:
    # Before numpy loads. Our matrices are so small that more threads double the time of a fit.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    said: set[str] = set()

    def show_once(message: Warning | str, *where: Any, **more: Any) -> None:
        if str(message) not in said:
            said.add(str(message))
            _say("note" if isinstance(message, InputNote) else "warning", message)

    words = list(sys.argv[1:] if arguments is None else arguments)
    if arguments is None:
        _outlive_a_closed_pipe()
        words = expanded(words) if sys.platform == "win32" else words
    if isinstance(sys.stdout, io.TextIOWrapper):  # ψ must not stop an ASCII terminal
        sys.stdout.reconfigure(errors="replace")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", InputWarning)
            warnings.simplefilter("always", InputNote)
            warnings.showwarning = show_once
            status = _dispatch(words)
        sys.stdout.flush()
        return status
    except InputError as error:
        _say("error", error)
        return 2
    except MemoryError:
        _say("error", "there is not enough memory. Shorten the run, or lower telemetry.rate")
        return 2
    except KeyboardInterrupt:
        print("racer: stopped", file=sys.stderr)
        return 130
    except OSError as error:  # such as a name that is too long to look for
        _say("error", f"{quoted(error.filename)}: {error.strerror}" if error.filename else error)
        return 2
    finally:
        if arguments is None:  # the process is ending, which frees all without sifting it
            gc.freeze()
