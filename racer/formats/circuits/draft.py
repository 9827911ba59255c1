"""A track on its way from a file, with all that must be said of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from racer.common import Numbers
from racer.config.document import Document
from racer.config.errors import InputError
from racer.config.track import Track
from racer.formats.conversion import Conversion


@dataclass
class Draft:
    path: Path
    name: str = ""
    circuit: dict[str, Any] = field(default_factory=dict)  # its keys, but for the points
    ignored: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    settled_by: dict[str, str] = field(default_factory=dict)
    others_read: list[Path] = field(default_factory=list)

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.path}: {problem}")

    def assume(self, remark: str, unless: str = "") -> None:
        """`unless` has keys of the circuit: for a user who sets one, the remark does not hold."""
        self.assumed.append(remark)
        self.settled_by[remark] = unless

    def doubt(self, remark: str, unless: str = "") -> None:
        self.doubts.append(f"{self.path}: {remark}")
        self.settled_by[self.doubts[-1]] = unless

    def finished(
        self, points: Numbers | None, cones: Mapping[str, Numbers] | None = None
    ) -> Conversion:
        """Return the conversion. Map coordinates, far from zero, are moved to start there."""
        values: dict[str, Any] = {"name": self.name or self.path.stem}
        origin = np.zeros(2)
        if points is not None:
            origin = points[0, :2] * (abs(points[0, :2]).max() > 1e4)
            rows = (points - (*origin, 0, 0, 0)).round(3).tolist()
            values["circuit"] = self.circuit | {"points": rows}
        values |= {key: (at - origin).round(3).tolist() for key, at in (cones or {}).items()}
        document, inputs = Document(values, str(self.path)), [self.path, *self.others_read]
        remarks = self.ignored, self.assumed, self.doubts
        return Conversion("track", Track, document, inputs, *remarks, settled_by=self.settled_by)
