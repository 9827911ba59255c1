"""A sweep's table: a row for each run, with its values, its metrics and any error."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from racer.config.errors import InputError, as_unicode, hint, quoted
from racer.formats.output import check_output, replacing
from racer.lab.sweeps.design import Axis, Design, Span
from racer.lab.sweeps.outcomes import Outcomes

TABLE_SUFFIXES = (".csv", ".parquet")
_LIKE_A_FORMULA = r"^([=+\-@\t\r])"


@dataclass(frozen=True)
class Sweep:
    """`table` is a pyarrow Table, and `sweep[name]` one of its columns as a numpy array."""

    what: str
    table: Any
    keys: tuple[str, ...]  # those that vary
    is_grid: bool
    setup: dict[str, Any]  # that which the runs share
    resumed: int  # runs that an earlier, interrupted sweep had made

    @property
    def metrics(self) -> list[str]:
        return self.table.column_names[1 + len(self.keys) : -1]

    @property
    def failed(self) -> int:
        return len(self.table) - self.table["error"].null_count

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in (names := self.table.column_names):
            raise InputError(f"there is no column {quoted(name)}. {hint(str(name), names)}")
        return self.table[name].to_numpy()

    def check_metrics(self, names: Sequence[str]) -> None:
        for name in (name for name in names if name not in self.metrics):
            raise InputError(f"there is no metric {quoted(name)}. {hint(name, self.metrics)}")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .csv or a .parquet file."""
        from pyarrow import compute, csv, parquet

        check_output(target := Path(path), endings=TABLE_SUFFIXES)
        with replacing(target) as draft, draft.open("wb") as file:
            if target.suffix.lower() == ".parquet":
                about = {
                    "what": as_unicode(self.what),
                    "setup": json.dumps(self.setup, default=str),
                }
                parquet.write_table(self.table.replace_schema_metadata(about), file)
                return
            columns = [  # after an apostrophe, a spreadsheet takes the rest as text
                compute.replace_substring_regex(column, _LIKE_A_FORMULA, r"'\1")
                if column.type == pa.string()
                else column
                for column in self.table.columns
            ]
            csv.write_csv(pa.table(columns, self.table.column_names), file)

    def plot(self, path: str | os.PathLike[str], metrics: Sequence[str] = ()) -> None:
        """Draw these metrics, or the first few, into a .png, .svg or .pdf file."""
        from racer.lab.sweeps.plot import plot_sweep

        plot_sweep(self, Path(path), [metrics] if isinstance(metrics, str) else metrics)


def table_of(design: Design, outcomes: Outcomes) -> Any:
    """Return the rows of the runs that are done."""
    runs = np.flatnonzero(outcomes.done)
    columns = {"run": pa.array(runs)}
    for key, axis in design.axes.items():
        columns[key] = _values(axis, design.columns[key][runs])
    for name in outcomes.names:
        kinds, values = outcomes.kinds[name], outcomes.metrics[name][runs]
        kind = pa.bool_() if kinds == {bool} else pa.int64() if kinds == {int} else pa.float64()
        column = pa.array(np.nan_to_num(values), mask=np.isnan(values)).cast(kind)
        columns[f"measured_{name}" if name in columns else name] = column
    columns["error"] = pa.array(
        map(outcomes.errors.get, runs.tolist()), pa.string(), size=len(runs)
    )
    return pa.table(columns)


def _values(axis: Axis, column: NDArray[Any]) -> Any:
    if isinstance(axis, Span):
        return pa.array(column)
    kinds = {type(value) for value in axis}
    if kinds == {bool} or (kinds <= {int, float} and not any(abs(v) > 2**53 for v in axis)):
        return pa.array(axis).take(column)
    return pa.array([as_unicode(value) for value in axis]).take(column)
