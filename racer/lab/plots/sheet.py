"""A figure that a notebook shows, without pyplot."""

import io

from matplotlib.figure import Figure


class Sheet(Figure):
    def _repr_png_(self) -> bytes:
        self.savefig(picture := io.BytesIO(), format="png", dpi=80)
        return picture.getvalue()
