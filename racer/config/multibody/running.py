"""The schemas of a model's solver and checks."""

from typing import Annotated, Literal

from msgspec import Meta

from racer.config.multibody.elements import Faults, Index
from racer.config.multibody.fields import NotNegative, Number, Positive
from racer.config.schema import Section, about

LONGEST_RUN = 24 * 3600  # s
MOST_STEPS = 10**9


class Solver(Section, kw_only=True, frozen=True):
    type: Annotated[
        Literal["HHT"], about("The integrator: HHT, which with `rho_inf` is generalised-α")
    ]
    end_time: Annotated[Positive, about("Duration [s], up to 24 hours")]
    step: Annotated[float, about("Time step [s]", 1e-9, 3600)]
    output_step: (
        Annotated[Positive, about("Interval between rows: whole steps; by default one [s]")] | None
    ) = None
    output_begin: Annotated[NotNegative, about("Rows before this time are left out [s]")] = 0
    statics: Annotated[bool, about("Start from equilibrium")] = False
    alpha: (
        Annotated[float, about("HHT's numerical damping; by default -0.1", -1 / 3 - 1e-7, 0)] | None
    ) = None
    rho_inf: (
        Annotated[float, about("Spectral radius of generalised-α, instead of `alpha`", 0, 1)] | None
    ) = None
    newton: Annotated[
        Literal["velocity", "fixed"], about("Iterate to a tolerance, or a set number of times")
    ] = "velocity"
    newton_tol: Annotated[
        Positive, about("Newton tolerance: last correction over 1 + max speed")
    ] = 1e-10
    max_newton: Annotated[int, about("Iteration limit when `newton` is velocity", 1, 1000)] = 25
    newton_iterations: Annotated[int, about("Iterations when `newton` is fixed", 1, 1000)] = 2
    event_tol: Annotated[Positive, about("How closely a touch or release is found [s]")] = 1e-7

    @property
    def steps(self) -> int:
        return max(1, round(self.end_time / self.step))

    @property
    def steps_a_row(self) -> int:
        return min(round((self.output_step or self.step) / self.step), MOST_STEPS)

    @property
    def weights(self) -> tuple[float, float]:
        """Return αm and αf."""
        if self.rho_inf is None:
            return 0.0, 0.1 if self.alpha is None else -self.alpha
        return (2 * self.rho_inf - 1) / (self.rho_inf + 1), self.rho_inf / (self.rho_inf + 1)

    def faults(self) -> Faults:
        if self.alpha is not None and self.rho_inf is not None:
            yield "rho_inf", "give `alpha` or `rho_inf`, not both"
        if self.end_time > LONGEST_RUN:
            yield "end_time", "a run may last at most 24 hours"
        if self.steps > MOST_STEPS:
            yield "step", f"a run may have at most {MOST_STEPS:,} steps"
        ratio = (self.output_step or self.step) / self.step
        if abs(ratio - round(ratio)) > 1e-9 * ratio:
            yield "output_step", f"must be a whole multiple of the step, {self.step:g}"
        if self.output_begin > self.end_time:
            yield "output_begin", "is after end_time"


# The format's other solver keys, each with the one value that means what this solver does.
UNSUPPORTED_SOLVER_KEYS: dict[str, object] = {
    "adaptive": False,
    "form": "arnold_bruls",
    "exact_output": True,
    **dict.fromkeys(("eps", "h_min", "controller", "error_norm", "vproj_tol")),
}


class MassCheck(Section, kw_only=True, frozen=True):
    """The sum over the bodies."""

    total: Number
    tolerance: NotNegative


class ValueCheck(Section, kw_only=True, frozen=True):
    """A channel at one time, interpolated between rows."""

    channel: str
    value: Number
    tolerance: NotNegative
    time: NotNegative = 0
    name: str = ""


class CurveCheck(Section, kw_only=True, frozen=True):
    """A channel against columns of a CSV, by number from 0 or by heading."""

    channel: str
    file: str
    tolerance: NotNegative
    x_channel: str = "t"
    x: Index | str = 0
    y: Index | str = 1
    name: str = ""


class Checks(Section, frozen=True):
    mass: MassCheck | None = None
    values: Annotated[tuple[ValueCheck, ...], Meta(max_length=10_000)] = ()
    curves: Annotated[tuple[CurveCheck, ...], Meta(max_length=1000)] = ()
