"""Where the game keeps the user's drives, laps and cars, and what their files are called."""

import re
import unicodedata
from pathlib import Path

from racer.config.errors import InputError
from racer.folders import data_folder

LONGEST_NAME = 60  # characters, which at four bytes each still fit a file's name
_PUNCTUATION = " -_.,+=()"
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)", re.IGNORECASE)  # on Windows


def kept_folder() -> Path:
    return data_folder() / "drives"


def unkept_folder() -> Path:
    return data_folder() / "unkept"


def laps_folder() -> Path:
    return data_folder() / "laps"


def records_file() -> Path:
    return data_folder() / "records.toml"


def own_folder(noun: str) -> Path:
    """Return the folder of the user's own cars, tracks or tires, which the menus list."""
    return data_folder() / f"{noun}s"


def file_name(name: str, ending: str = ".racer") -> str:
    """Return what a person typed as the name of a plain, visible file."""
    safe = "".join(c if _is_plain(c) else "_" for c in unicodedata.normalize("NFC", name))
    if not (stem := safe.removesuffix(ending)[:LONGEST_NAME].strip(" .")):
        raise InputError("Give it a name")
    return "_" * bool(_DEVICE.match(stem)) + stem + ending


def _is_plain(character: str) -> bool:
    """Say whether it is a letter, an accent, a digit or harmless punctuation."""
    return unicodedata.category(character)[0] in "LMN" or character in _PUNCTUATION
