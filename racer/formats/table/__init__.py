"""The one way in for tables of numbers, as spreadsheets and loggers really save them.

Cells may be split by commas, semicolons, tabs or spaces. Title rows, blank rows and # comments
are passed over. Columns go by name, in any order and letter case, and may give a unit:
`alpha [deg]`, `alpha (deg)`, `alpha_deg`, or a row of units under the names.
"""

from racer.formats.table.columns import Column, Table, unit_scale
from racer.formats.table.named import columns_in, read_table
from racer.formats.table.numbered import read_numbered

__all__ = ["Column", "Table", "columns_in", "read_numbered", "read_table", "unit_scale"]
