"""What all figures share: their look, and how they are saved."""

import contextlib
import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from racer.config.errors import as_unicode
from racer.formats.output import check_output, replacing

Where = str | os.PathLike[str] | None

# After Okabe and Ito: distinct to colour-blind readers.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_STYLE: Any = {
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "font.size": 9.5,
    "grid.color": "#e6e6e6",
    "axes.axisbelow": True,
    "legend.frameon": False,
    "lines.linewidth": 1.6,
    "text.parse_math": False,  # a tire's name may hold a $
}


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def check_figure_path(path: Path) -> None:
    check_output(path, endings=(".png", ".svg", ".pdf"))


@contextlib.contextmanager
def figure(path: Where, title: str, width: float, height: float) -> Iterator[Any]:
    """Yield a matplotlib Figure of this size in inches, and then save it, if given a path."""
    import matplotlib

    from racer.lab.plots.sheet import Sheet

    if path is not None:
        check_figure_path(Path(path))
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in another script
        sheet = Sheet((width, height), layout="constrained")
        sheet.suptitle(as_unicode(title), fontsize=13, fontweight="bold", x=0.01, ha="left")
        yield sheet
        if path is None:
            sheet.draw_without_rendering()  # so that its ticks are made in this style
            return
        with replacing(Path(path)) as draft:
            sheet.savefig(draft, dpi=110)
