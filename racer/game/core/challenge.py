"""Tries at a challenge in the game: the score so far, the medal, and the record."""

from functools import partial
from typing import NamedTuple

from racer.config.challenge import Challenge
from racer.config.errors import InputError
from racer.game.core.background import in_background
from racer.game.storage.records import Records, score_text
from racer.lab.challenges.references import medal_for, medal_scores
from racer.lab.challenges.scoring import Score, Scorer
from racer.render.scene import Channels
from racer.sim.simulation import Simulation


class Verdict(NamedTuple):
    score: float | None
    medal: str
    text: str


class Contest:
    """The medals are worked out beside the first try."""

    def __init__(self, challenge: Challenge, sim: Simulation, records: Records) -> None:
        self.challenge, self._sim, self._records, self._build = challenge, sim, records, sim.build
        self._medals = in_background(partial(medal_scores, challenge, sim.twin()))
        self.again()

    def again(self) -> None:
        self._scorer = Scorer(self.challenge, self._build)
        self.verdict: Verdict | None = None

    @property
    def medals(self) -> dict[str, float]:
        """Return what each asks for, as soon as that is known."""
        is_known = self._medals.done() and not self._medals.exception()
        return self._medals.result() if is_known else {}

    def status(self, now: Channels) -> str:
        so_far, challenge = self._scorer.so_far, self.challenge
        if challenge.goal == "drift":
            return f"{so_far:.0f} m sideways · {self._scorer.time_left(now):.0f} s left"
        if challenge.goal == "stop":
            way = sum(challenge.box[:2]) / 2 - now["x"]
            return f"{so_far:.1f} s · {abs(way):.0f} m {'to go' if way > -0.5 else 'too far'}"
        lap = min(max(round(now["lap"]), 1), challenge.laps)
        return f"Lap {lap} of {challenge.laps}" if challenge.laps > 1 else "You drive"

    def add(self, now: Channels) -> None:
        if self.verdict:
            return
        if self._sim.build is not self._build:  # as when one of its files is saved
            self.verdict = self._judged(Score(None, "It does not count, since the setup changed"))
        elif score := self._scorer.add(now):
            self.verdict = self._judged(score)

    def _judged(self, score: Score) -> Verdict:
        if score.value is None:
            return Verdict(None, "", f"{score.remark}.")
        value, challenge = round(score.value, 3), self.challenge
        try:
            medal = medal_for(challenge, value, self._medals.result())
            earned = f"{medal.capitalize()}!" if medal else "No medal yet."
        except InputError as error:
            medal, earned = "", f"{error}."
        is_record = self._records.note(challenge, self._build, value, medal)
        parts = score_text(challenge.goal, value), score.remark, "A new record" * is_record
        return Verdict(value, medal, " ".join([earned, *(f"{part}." for part in parts if part)]))
