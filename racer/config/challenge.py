"""A challenge: a car, a place and a goal, with medals that are set from a reference result."""

from collections.abc import Iterator
from typing import Annotated, Literal

from racer.config.schema import Section, about, rises

MEDALS = ("bronze", "silver", "gold")
Factor = Annotated[float, about("", 0.01, 100)]
Length = Annotated[float, about("", 1, 5000)]


class Challenge(Section, frozen=True):
    name: Annotated[str, about("Its title")]
    description: Annotated[str, about("What the driver is to do")]
    car: Annotated[str, about("The car: a bundled name, or a path relative to this file")] = (
        "roadster"
    )
    track: Annotated[str, about("The track: a bundled name, or a path relative to this file")] = (
        "club"
    )
    settings: Annotated[
        tuple[str, ...], about("Overrides of the setup, each as KEY=VALUE of --set")
    ] = ()
    goal: Annotated[
        Literal["laps", "stop", "drift"],
        about("What is scored: the time for laps or a stop, or the metres drifted"),
    ] = "laps"
    laps: Annotated[int, about("Number of consecutive laps; a stage is one", 1, 200)] = 1
    box: Annotated[
        tuple[Length, Length, Length],
        about("Stopping box: its two ends along x, and its width [m]"),
    ] = (200, 207, 4)
    duration: Annotated[float, about("Time allowed for a drift [s]", 5, 120)] = 30
    cone_penalty: Annotated[float, about("Time penalty for each cone hit [s]", 0, 100)] = 0
    reference: Annotated[
        Literal["optimal", "computer"],
        about("Basis of the medals: the optimal lap, or the computer driver's result"),
    ] = "optimal"
    medals: Annotated[
        tuple[Factor, Factor, Factor],
        about("Bronze, silver and gold, as multiples of the reference"),
    ] = (1.25, 1.12, 1.05)

    def faults(self) -> Iterator[tuple[str, str]]:
        if not rises(self.medals[:: 1 if self.goal == "drift" else -1]):
            yield "medals", f"must {'rise' if self.goal == 'drift' else 'fall'} from bronze to gold"
        if self.goal != "laps" and self.reference == "optimal":
            yield "reference", f'a {self.goal} has no optimal lap, so it must be "computer"'
        if self.box[0] >= self.box[1]:
            yield "box", "must be [near end, far end, width]"
