"""One drive, with no window: the car, who has it, changes of setup, rewinding and recording."""

import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from racer.config.challenge import Challenge
from racer.config.errors import InputError, InputWarning
from racer.config.lesson import Lesson
from racer.config.settings import Race, Telemetry
from racer.formats.challenges import setup_of
from racer.formats.lessons import changes_of, setups_of
from racer.formats.sources import Sources
from racer.game.core.autopilot import Autopilot
from racer.game.core.challenge import Contest
from racer.game.core.lesson import LessonAttempt, Outcome
from racer.game.core.race import RaceEntry
from racer.game.core.rewind import Rewind
from racer.game.core.script import Script
from racer.game.core.stepper import LONGEST_CATCH_UP, Stepper
from racer.game.input.controls import Hands, Inputs
from racer.game.input.steering_assist import SteeringAssist
from racer.game.replay.ghost import Ghost
from racer.game.setup.ab_setups import AbSetups, Pair
from racer.game.setup.background_build import SetupChange
from racer.game.setup.changes import SetupChanger
from racer.game.setup.tuning import Tuning
from racer.game.storage.best_laps import BestLaps
from racer.game.storage.choices import Choices
from racer.game.storage.drives import DriveFile
from racer.game.storage.records import Records
from racer.lab.challenges.scoring import check_place
from racer.render.scene import Channels
from racer.sim.controls import Controls, Plan
from racer.sim.field import Grid
from racer.sim.simulation import Simulation
from racer.telemetry.stream import Stream


class Session:
    """It records from the start, into `record` if given. A `ghost` stands in for the best lap.

    A `script` has the car at the start, and takes the computer driver's place.
    """

    def __init__(
        self,
        sim: Simulation,
        telemetry: Telemetry,
        choices: Choices,
        pair: Pair | None = None,
        ghost: Ghost | None = None,
        record: Path | None = None,
        script: Script | None = None,
    ) -> None:
        self.sim, self.choices, self.notices = sim, choices, choices.notices
        self.sides, self.rewind = AbSetups(sim, pair), Rewind()
        self.assist, self.autopilot, self.script = SteeringAssist(), Autopilot(sim), script
        self.stepper = Stepper(
            sim, self._drive, self._recover_from_blow_up, self._remember, self._lead_twin
        )
        self.changer, self.entry = SetupChanger(self), RaceEntry(sim)
        self.tuning = Tuning(self, self.changer)
        self.pace = 1.0  # simulated seconds in a real one
        self.laps, self.given_ghost, self.showing_ghost = BestLaps(self.notices.post), ghost, True
        self._stream = Stream(telemetry)
        self.file = DriveFile(sim, record, telemetry.unkept_megabytes, self.notices.post)
        self._was_still = False
        self.lesson: LessonAttempt | None = None
        self.lesson_outcome: Outcome | None = None  # once the try is over
        self.contest: Contest | None = None
        self.records = Records(self.notices.post)
        self._own_drive: tuple[Sources, AbSetups] | None = None  # to go back to, from either

    @property
    def ghost(self) -> Ghost | None:
        own = None if self.sim.grid else self.laps.ghost
        return (self.given_ghost or own) if self.showing_ghost else None

    @property
    def person_drives(self) -> bool:
        if self.lesson:
            return not self.lesson.watching
        return bool(self.contest) or not (
            self.autopilot.plan or (self.script and self.script.driving)
        )

    @property
    def is_set_piece(self) -> bool:
        """Say whether a lesson or a challenge is on, which keeps its own setup."""
        return bool(self.lesson or self.contest)

    @property
    def is_over(self) -> bool:
        """Say whether a try at either has ended."""
        return bool(self.lesson_outcome or (self.contest and self.contest.verdict))

    def close(self) -> None:
        self.file.close()
        self._stream.close()

    def pass_time(self, seconds: float, halted: bool = False, rewinding: bool = False) -> None:
        """Drive on, or go back, for some real time. Changes of setup go on even when halted."""
        self.tuning.advance(seconds)
        self.changer.advance(seconds)
        try:
            self.autopilot.advance()
        except InputError as error:
            self.notices.post(str(error), "driver")
        self._follow_entry()
        if rewinding and not self.is_set_piece:
            self.rewind.go_back(min(seconds, LONGEST_CATCH_UP), self.sim)
            if self.rewind.under_way:
                self.stepper.history.forget_after(self.rewind.moment.channels["t"])
        elif self.rewind.under_way:
            self.attempt(self._finish_rewind)
        still = halted or self.rewind.under_way or self.is_over
        if not still:
            self.stepper.advance(self.pace * seconds)
            self._end_lesson_in_time()
            if self.is_over:
                self.try_changed()
        elif not self._was_still:
            self.file.flush()
        self._was_still = still
        self.file.check()
        self.laps.follow(self.sim.build)
        self._stream.send(self.stepper.now, self.sim.setup.car.limit_rpm)

    def apply(self, changes: Mapping[str, Any]) -> bool:
        return self.attempt(lambda: self.sim.apply(changes))

    def attempt(self, change: Callable[[], None]) -> bool:
        """Change the setup and say whether that worked. Complaints become notices."""
        with warnings.catch_warnings(record=True) as complaints:
            warnings.simplefilter("always", InputWarning)
            try:
                change()
            except InputError as error:
                self.notices.post(str(error), "setup")
                return False
        for complaint in complaints:
            self.notices.post(str(complaint.message))
        self.stepper.jump()
        return True

    def refresh_menus(self) -> None:
        """Called after the setup has changed by itself."""

    def hand_over(self) -> None:
        """Give the car to the computer, or take it back."""
        if not self.person_drives:
            self.assist = SteeringAssist()
        try:
            if self.script and self.script.driving:
                self.script.driving = False
            elif self.script:
                self.script.engage()
            elif self.autopilot.wanted:
                self.autopilot.wanted = False
            else:
                self.autopilot.engage()
        except InputError as error:
            self.notices.post(str(error), "driver")

    def start_drive(self, sources: Sources) -> None:
        """Go to the start on another car or track. On an InputError the drive goes on."""
        road, computer_drove = self.sim.road, self.autopilot.wanted
        with self.file.between_drives():
            self.sim.apply(sources)
            self._begin(None)
        self.given_ghost = self.given_ghost if self.sim.road is road else None
        self.autopilot = Autopilot(self.sim)
        if computer_drove:
            self.hand_over()

    def enter_race(self, race: Race) -> None:
        """Line up as soon as the opponents are ready."""
        try:
            self.entry.enter(race)
        except InputError as error:
            self.notices.post(str(error), "race")

    def start_race(self, grid: Grid | None) -> None:
        if grid:
            self.notices.withdraw("race")
            with self.file.between_drives():
                self._begin(grid)
            self.refresh_menus()

    def leave_race(self) -> None:
        self.entry.withdraw()
        self.notices.withdraw("race")
        if self.sim.grid:
            with self.file.between_drives():
                self._begin(None)

    def begin_lesson(self, lesson: Lesson, watching: bool) -> None:
        """Start it as soon as its setups are ready."""

        def begin(a: Sources) -> None:
            self.sides = AbSetups(self.sim, Pair(a, {}, changes_of(lesson.b)) if lesson.b else None)
            if lesson.twin:
                self.sides.toggle_twin()
            self.lesson = LessonAttempt(lesson, watching, self.sim.setup.car.top_gear)

        self._begin_set_piece(setups_of(lesson)[0], begin)

    def begin_challenge(self, challenge: Challenge, own: Mapping[str, Any]) -> None:
        """Likewise. `own` has the model and the method; the aids are yours, unless it sets them."""

        def begin(_: Sources) -> None:
            self.sides = AbSetups(self.sim, None)
            check_place(challenge, self.sim.build)
            self.contest = Contest(challenge, self.sim, self.records)

        aids = (self._own_drive[0].resolve() if self._own_drive else self.sim.setup).settings.aids
        chosen = {f"aids.{key}": getattr(aids, key) for key in aids.__struct_fields__}
        self._begin_set_piece(setup_of(challenge, chosen | dict(own)), begin)

    def _begin_set_piece(self, sources: Sources, prepare: Callable[[Sources], None]) -> None:
        sources = sources.changed({"physics.step": self.sim.setup.settings.physics.step})

        def begin() -> None:
            self._own_drive, self.autopilot.wanted = own, False
            self.lesson = self.lesson_outcome = self.contest = None
            self.entry.withdraw()
            self.sim.set_shadow(None)
            prepare(sources)
            self.restart()

        own = self._own_drive or (self.sim.sources, self.sides)
        self.changer.give_up()
        self.changer.swap(
            SetupChange(lambda _: sources, lambda: self.attempt(begin), restarts=True)
        )

    def leave_set_piece(self) -> None:
        if not self._own_drive:
            return
        sources, sides = self._own_drive
        self.lesson = self.lesson_outcome = self.contest = None

        def leave() -> None:
            self._own_drive = None
            self.sides, self.pace = sides, 1.0
            self.restart()
            self.attempt(lambda: sides.share({}))

        self.changer.give_up()
        self.changer.swap(SetupChange(lambda _: sources, leave, restarts=True))

    def try_changed(self) -> None:
        """Called as a try begins or ends."""

    def rejoin(self) -> None:
        if self.sides.twin:
            self.sides.twin.put_back()

    def recover(self) -> None:
        if self.is_set_piece:
            self.restart()
            return
        self.sim.recover()
        self._start_afresh()

    def restart(self) -> None:
        self._begin(None if self.is_set_piece else self.sim.grid)

    def _follow_entry(self) -> None:
        try:
            self.start_race(None if self.rewind.under_way else self.entry.advance())
        except InputError as error:
            self.notices.post(str(error), "race")
        if self.entry.planning:
            self.notices.post(self.entry.status, "race")

    def _begin(self, grid: Grid | None) -> None:
        if grid:
            self.sim.line_up(grid)
        else:
            self.sim.reset(self.lesson.lesson.speed if self.lesson else 0.0)
        self.stepper.history.clear()
        self.rewind.forget()
        self._start_afresh()
        if self.lesson:
            self.lesson_outcome, self.pace = None, self.lesson.lesson.pace
        if self.contest:
            self.contest.again()
            self.pace = 1.0
        if self.is_set_piece:
            self.try_changed()

    def _read_keys(self) -> Inputs:
        return Inputs()

    def _persons_controls(self, keys: Inputs) -> Controls:
        return self.assist.controls(self.sim, keys, Hands(), True)

    def _drive(self, sim: Simulation) -> Controls | Plan:
        keys = self._read_keys()  # always, or a tap would be kept until the car is handed back
        if self.lesson:
            return self.lesson.controls(sim["t"], self._persons_controls(keys))
        if self.contest:
            return self._persons_controls(keys)
        if self.script and self.script.driving:
            try:
                return self.script.controls(sim)
            except InputError as error:
                self.notices.complain(str(error))
        return self.autopilot.plan or self._persons_controls(keys)

    def _finish_rewind(self) -> None:
        self.assist = self.rewind.finish(self.sim)
        self.rejoin()

    def _lead_twin(self, controls: Controls | Plan, steps: int) -> None:
        if self.sides.twin:
            self.sides.twin.follow(controls, steps)

    def _end_lesson_in_time(self) -> None:
        if self.lesson and self.sim["t"] >= self.lesson.duration:
            self.lesson_outcome = self.lesson.outcome()

    def _remember(self, channels: Channels) -> None:
        self.rewind.remember(self.sim, channels, self.assist)
        if not self.sim.grid:  # a lap in a tow is no record of the setup
            self.laps.add(channels, self.sim.build, self.person_drives)
        if self.contest:
            self.contest.add(channels)
        twin = self.sides.twin
        if shadow := self.sim.shadow_channels():
            self.sides.watch(channels, shadow)
        if self.lesson:
            self.lesson.add(channels, shadow, twin.channels() if twin else None)
        elif twin and twin.has_strayed(channels):
            twin.put_back()
            self.notices.post("The twin had strayed, and is back beside you", "twin")

    def _start_afresh(self) -> None:
        self.assist = SteeringAssist()
        self.rejoin()
        self.stepper.release_controls()
        self.stepper.jump()

    def _recover_from_blow_up(self) -> None:
        self.recover()
        self.notices.post("The physics stopped being finite, so the car was recovered")
