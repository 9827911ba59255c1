"""Which files a command may replace without --force: its own, and none of the user's inputs."""

import contextlib
import hashlib
from collections.abc import Sequence
from pathlib import Path

from racer.config.errors import InputError
from racer.formats.kinds import table_kind
from racer.formats.text import read_text

_HEADER_LENGTH = 2**20  # bytes


def _refusal(path: Path, why: str) -> InputError:
    return InputError(f"{path}: is already there, and {why}. Give another name, or add --force")


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def signed(text: str, command: str, comment: str = "#") -> str:
    """Return the text with a last line by which the command knows its own file, if unedited."""
    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
    return f"{text}{comment} Written by `racer {command}`, checksum {digest}\n"


def refuse_unless_signed(path: Path, command: str) -> None:
    if not _has_content(path):
        return
    text = ""
    with contextlib.suppress(InputError):
        text = read_text(path)
    body, newline, last = text.rstrip("\n").rpartition("\n")
    if text != signed(body + newline, command, last[:1]):
        edited = f"Written by `racer {command}`" in text
        raise _refusal(path, "has been edited" if edited else f"`racer {command}` did not write it")


def _headings(path: Path) -> list[str]:
    with path.open("rb") as file:
        return file.readline(_HEADER_LENGTH).decode(errors="replace").strip().split(",")


def refuse_other_table(path: Path, headings: Sequence[str]) -> None:
    """Refuse a CSV unless it has most of these headings, as from an earlier run of the same."""
    if _has_content(path):
        found = _headings(path)
        if found[0] != headings[0] or 2 * len({*found} & {*headings[1:]}) < len(found) - 1:
            raise _refusal(path, "holds another table")


def refuse_input_table(path: Path, own_heading: str | None = None) -> None:
    """Refuse a CSV that holds a track, hardpoints or rig data, unless it has `own_heading`."""
    if path.suffix.lower() != ".csv" or not _has_content(path) or own_heading in _headings(path):
        return
    try:
        kind = table_kind(path)
    except InputError:  # too large, or no table: then it is no input of ours
        return
    if kind not in ("controls", None):
        raise _refusal(path, f"holds {'a track' if kind == 'track' else kind}")
