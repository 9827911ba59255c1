"""The one way in for tables of numbers, as spreadsheets and loggers really save them.

A table is a sheet of a workbook, or text split by commas, semicolons, tabs or spaces. Title rows,
blank rows and # comments are passed over. Columns go by any name in the vocabulary, in any order,
and may give a unit: `alpha [deg]`, `alpha (deg)`, `alpha_deg`, or a row of units under the names.
"""

from racer.formats.table.columns import Column, Table
from racer.formats.table.header import Header, place_columns
from racer.formats.table.layout import table_layout
from racer.formats.table.named import columns_in, read_table
from racer.formats.table.numbered import read_numbered
from racer.formats.table.vocabulary import QUANTITIES, column

__all__ = [
    "QUANTITIES",
    "Column",
    "Header",
    "Table",
    "column",
    "columns_in",
    "place_columns",
    "read_numbered",
    "read_table",
    "table_layout",
]
