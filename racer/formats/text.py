"""The one way in for text files."""

import io
import re
import zipfile
from pathlib import Path
from typing import Any, TextIO

import charset_normalizer

from racer.config.errors import InputError, reason

LARGEST_TEXT = 64 * 2**20  # bytes
ZIP_MARK = b"PK\x03\x04"
# Possessive, or a long run of digits with a letter after it would take its length squared.
DECIMAL = re.compile(r"[-+]?(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
# The first encoding that fits the whole file. Judged as prose, tables of numbers look like noise.
_DECODING: dict[str, Any] = {
    "cp_isolation": ["utf_8", "utf_16", "cp1252", "latin_1"],
    "steps": 1,
    "chunk_size": 1,
    "threshold": 100,
    "preemptive_behaviour": False,
}


def read_bytes(path: Path, noun: str = "a text file") -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_TEXT + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read: {reason(error)}") from None
    if len(data) > LARGEST_TEXT:
        raise InputError(f"{path}: {noun} may be at most {LARGEST_TEXT // 2**20} MB")
    return data


def read_text(path: Path) -> str:
    """Return a file's text, with plain newlines, from UTF-8, UTF-16 or Latin-1."""
    return as_text(path, read_bytes(path))


def as_text(path: Path, data: bytes) -> str:
    text = str(charset_normalizer.from_bytes(data, **_DECODING).best())
    if "\0" in text:
        raise InputError(f"{path}: is not text that we can read. Save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def open_text(path: Path) -> TextIO:
    """Open a file that may be too large to hold, in the encoding of its beginning."""
    with path.open("rb") as file:
        found = charset_normalizer.from_bytes(file.read(2**16), **_DECODING).best()
    return path.open(encoding=found.encoding if found else "latin-1", errors="replace")


def opened_zip(path: Path, data: bytes) -> zipfile.ZipFile:
    """Return an archive that is within the limit of a text file when unpacked."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(f"{path}: is a damaged zip archive: {reason(error)}") from None
    if sum(member.file_size for member in archive.infolist()) > LARGEST_TEXT:
        raise InputError(f"{path}: may unpack to at most {LARGEST_TEXT // 2**20} MB")
    return archive
