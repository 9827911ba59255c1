"""What a tire model and a combined-slip method must provide.

They meet only in the `patch` record. The method asks for two slips on each pure curve in
`patch.slip`, the model answers in `patch.value`, and the method mixes the six answers into
`patch.fx`, `patch.fy` and `patch.mz`. Every kernel here takes (tire, patch), and is compiled as
a unit. It finds its coefficients in `tire.set` or `tire.method_set`, and its `scratch` in `patch`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from racer.physics.jit.fields import Fields
from racer.physics.jit.kernels import Record, stage
from racer.physics.tire.fit_plan import FitStage, LoadSweep, Traits

CUSTOM = "custom"
Kernel = Callable[[Record, Record], None]
Coefficients = Mapping[str, float]

# Rows of patch.slip and patch.value: X(κ) is Fx, Y(t) is Fy and Z(t) is Mz, with t = tan α.
X1, X2, Y1, Y2, Z1, Z2 = range(6)


def main_coefficients(*names: str) -> dict[str, str]:
    labels = "Grip along", "Grip across", "Slip stiffness", "Cornering stiffness"
    return dict(zip(names, labels, strict=True))


@dataclass(frozen=True, eq=False)
class Part:
    """A model or a method. A user's own has `code`."""

    name: str
    summary: str
    _: KW_ONLY
    title: str = ""  # for the screen, where the name will not do
    defaults: Coefficients = field(default_factory=dict)  # of each coefficient that a file omits
    scratch: Fields = field(default_factory=list)  # its own fields of `patch`
    code: Any = None  # the function that a user's kernels were made of, where it is to hand
    digest: str = ""  # of that function

    def __reduce__(self) -> Any:
        """By name, since each process has one of each."""
        from racer.physics.registry import bundled_part

        return bundled_part, (type(self), self.key)

    @property
    def key(self) -> str:
        """Return what names it in settings and recordings."""
        return f"{self.name}@{self.digest}" if self.digest else self.name

    @property
    def table(self) -> str:
        """Return the name of its coefficients' table in a tire file."""
        return CUSTOM if self.digest else self.name


@dataclass(frozen=True, eq=False, kw_only=True)
class TireModel(Part):
    """A source of pure-slip curves."""

    required: tuple[str, ...]  # coefficients that may be neither missing nor zero
    prepare: Kernel  # load, camber and grip to peaks, stiffnesses and whatever `curves` needs
    curves: Kernel  # patch.slip to patch.value
    fit_plan: Callable[[Traits], Sequence[FitStage]]
    family: str = ""  # models of one family mean the same by the same names
    # Its set for another model's tire, given its nominal load [N]. Without this, one is fitted.
    closed_form: Callable[[LoadSweep, float], Coefficients] | None = None
    tables: Fields = field(default_factory=list)  # fields of `tire.set` that are no coefficients
    sliders: Mapping[str, str] = field(default_factory=dict)  # the main coefficients' labels
    divisors: tuple[str, ...] = ()  # coefficients that may be missing, but not zero
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    counts: tuple[str, ...] = ()  # coefficients that are whole numbers
    aliases: Mapping[str, str] = field(default_factory=dict)  # other names that files use
    ignored: tuple[str, ...] = ()  # names that real files have, but the model does not use
    combine: Kernel | None = None  # its own combined slip, after `ask_pure` and `curves`
    overturn: Kernel | None = None  # patch.fy to patch.mx
    # Its own transient law (tire, tread, rings, patch, h), which makes `native` its default.
    roll: Callable[..., None] | None = None
    bristles: Callable[[Coefficients], int] = lambda coefficients: 0  # of one wheel
    can_combine: Callable[[Coefficients], bool] = lambda coefficients: True
    # The load [N] past which the peak forces would fall, given the tire's nominal load.
    peak_load: Callable[[Coefficients, float], float] = lambda coefficients, nominal: float("inf")


@dataclass(frozen=True, eq=False, kw_only=True)
class SlipMethod(Part):
    """A way to combine longitudinal and lateral slip."""

    number: int
    ask: Kernel
    mix: Kernel | None  # None leaves it to the model's `combine`
    needs_optimal_slips: bool = False

    @property
    def choice(self) -> int | str:
        """Return what picks it in settings."""
        return self.key if self.digest else self.number

    @property
    def label(self) -> str:
        return self.name if self.digest else f"{self.number} {self.name}"


@stage
def ask_pure(tire: Record, patch: Record) -> None:
    """Ask for each curve at its own slip."""
    patch.slip[X1] = patch.slip[X2] = patch.kappa
    patch.slip[Y1] = patch.slip[Y2] = patch.tan_alpha
    patch.slip[Z1] = patch.slip[Z2] = patch.tan_alpha


def load_of_greatest_peak(*parabolas: tuple[float, float]) -> float:
    """Return the least load at which any peak force D = load (a + b load) stops growing."""
    return min((-a / (2 * b) for a, b in parabolas if a * b < 0), default=float("inf"))
