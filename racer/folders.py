"""Where the bundled files and the user's own files live."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parent
# A wheel carries cars/, tracks/ and assets/ inside the package; a checkout has them beside it.
BUNDLED = PACKAGE / "_data" if (PACKAGE / "_data").is_dir() else PACKAGE.parent
ASSETS = BUNDLED / "assets"


def config_folder() -> Path:
    """Return the folder of the user's racer.toml."""
    home = os.environ.get("RACER_HOME")
    return Path(home, "config") if home else platformdirs.user_config_path("racer", False)


def cache_folder() -> Path:
    """Return the folder for what can be made again: compiled code, sampled tracks, fits."""
    home = os.environ.get("RACER_HOME")
    return Path(home, "cache") if home else platformdirs.user_cache_path("racer", False)


def data_folder() -> Path:
    """Return the folder of the user's recordings and best laps."""
    home = os.environ.get("RACER_HOME")
    return Path(home, "data") if home else platformdirs.user_data_path("racer", False)


def is_writable(folder: Path) -> bool:
    """Say whether files can be made in a folder, which may itself have yet to be made."""
    return os.access(next(each for each in (folder, *folder.parents) if each.exists()), os.W_OK)
