"""A workbook's sheets as text, so that they are read as any other table is."""

import csv
import datetime
import functools
import io
import re
import warnings
from pathlib import Path
from typing import Any

from racer.config.errors import InputError, reason
from racer.formats.text import ZIP_MARK, as_text, opened_zip, read_bytes

MOST_CELLS = 5_000_000  # with the empty ones before a row's last


def sheets_of(path: Path) -> dict[str, str]:
    """Return by name the text of each sheet. A text file is one, with no name."""
    data = read_bytes(path)
    return _workbook(path, data) if data.startswith(ZIP_MARK) else {"": as_text(path, data)}


@functools.lru_cache(maxsize=1)  # it is read once to tell its kind, and again for its rows
def _workbook(path: Path, data: bytes) -> dict[str, str]:
    import openpyxl

    opened_zip(path, data)
    texts, count = {}, 0
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and charts
            for sheet in openpyxl.load_workbook(io.BytesIO(data), True, data_only=True).worksheets:
                sheet.reset_dimensions()  # which writers often get wrong
                writer = csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n")
                for row in sheet.iter_rows():
                    if (count := count + len(row) + 1) > MOST_CELLS:
                        raise InputError(f"{path}: may have at most {MOST_CELLS:,} cells")
                    writer.writerow(map(_as_typed, row))
                texts[sheet.title] = text.getvalue()
    except InputError:
        raise
    except Exception as error:  # openpyxl raises many kinds on a damaged file
        raise InputError(f"{path}: cannot be read as a workbook: {reason(error)}") from None
    return texts


def _as_typed(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime.timedelta):
        value = value.total_seconds()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else " ".join(str(value).split())
    if re.search(r'(?<!["\\])%', cell.number_format):
        return f"{100 * value:.15e}%"
    return re.sub(r"(\.\d{3})$", r"\g<1>0", repr(value))  # three decimals could be thousands
