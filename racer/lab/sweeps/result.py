"""A sweep's table: a row for each run, with its values, its metrics and any error."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from racer.config.errors import InputError, as_unicode, hint, quoted
from racer.display import Shown, Table
from racer.formats.output import check_output, replacing
from racer.lab.metrics import heading_of
from racer.lab.sweeps.design import Axis, Design, Span
from racer.lab.sweeps.outcomes import Outcomes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_ROWS, MOST_METRICS, _MOST_ERRORS = 40, 3, 5  # that are shown
TABLE_SUFFIXES = (".csv", ".parquet")
_LIKE_A_FORMULA = r"^([=+\-@\t\r])"


@dataclass(frozen=True, repr=False)
class Sweep(Shown):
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

    def plot(
        self, path: str | os.PathLike[str] | None = None, metrics: Sequence[str] = ()
    ) -> "Figure":
        """Return these metrics' figure, or the first few's, and save it if given a file."""
        from racer.lab.sweeps.plot import plot_sweep

        return plot_sweep(self, path, [metrics] if isinstance(metrics, str) else metrics)

    def to_pandas(self) -> Any:
        return self.table.to_pandas()

    def shown(self, metrics: Sequence[str] = ()) -> list[str | Table]:
        metrics = metrics or self.metrics[:MOST_METRICS]
        rows = self.table.slice(0, MOST_ROWS).select(["run", *self.keys, *metrics]).to_pylist()
        title = self.what + f", the first {MOST_ROWS} runs" * (len(self.table) > MOST_ROWS)
        headings = [name.replace(".", ".\n") for name in ("run", *self.keys)]
        headings += map(heading_of, metrics)
        failures = (
            self.table.select(["run", "error"]).drop_null().slice(0, _MOST_ERRORS).to_pylist()
        )
        failed = Table("failed", "Failed", ("run", "error"), [[*row.values()] for row in failures])
        return [
            Table("setup", "Setup", ("", ""), [*self.setup.items()]),
            Table("runs", title, headings, [[*row.values()] for row in rows]),
            *[failed] * bool(failures),
        ]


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
