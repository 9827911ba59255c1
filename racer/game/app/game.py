"""One drive in one window: each frame takes the input, steps the car and draws."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from racer.config.challenge import Challenge
from racer.config.lesson import Lesson
from racer.game import actions
from racer.game.app.drive_screen import DriveScreen
from racer.game.app.hints import HINTED, IN_CHALLENGES, IN_LESSONS, Hints
from racer.game.app.player import Player
from racer.game.app.screen import Screen
from racer.game.app.window import Window
from racer.game.core.guide import Guide
from racer.game.core.race import moved_on
from racer.game.core.script import Script
from racer.game.core.session import Session
from racer.game.core.standings import opponents_heard, standings
from racer.game.core.titles import titles_of
from racer.game.core.twin import apart
from racer.game.input.controls import Inputs
from racer.game.input.device import Signal
from racer.game.input.router import InputRouter
from racer.game.replay.ghost import Ghost
from racer.game.setup.ab_setups import Pair
from racer.game.storage.records import score_text
from racer.recording.reader import Recording
from racer.render.overlays import style
from racer.render.overlays.panel import Readout, Standings
from racer.render.scene import CarLook, Channels, Scene, ShownCar
from racer.sim.controls import Controls
from racer.sim.simulation import Simulation

if TYPE_CHECKING:
    from racer.render.menus.menu import Menu
    from racer.render.menus.rows import Page

_TWIN_PAINT = "#" + bytes(style.SHADOW).hex()


class Game(DriveScreen):
    def __init__(
        self,
        sim: Simulation,
        window: Window,
        player: Player,
        pair: Pair | None = None,
        ghost: Ghost | None = None,
        record: Path | None = None,
        script: Script | None = None,
    ) -> None:
        Screen.__init__(self, window, player)
        self.router = InputRouter(self)
        telemetry = player.settings.telemetry
        Session.__init__(self, sim, telemetry, player.choices, pair, ghost, record, script)
        self.guide = Guide(lambda words: self.notices.post(words, "guide"))
        self._next: Screen | None = None
        self._own_page, self._shown_page = "", ""
        self.hints, self._opponents = Hints(player.choices), list[Channels]()

    def welcome(self) -> None:
        if self.choices.is_first_start():
            key = self.player.keys.label("lessons")
            self.notices.post(
                f"New here? Just drive. Press Esc for races and challenges, or {key} for lessons",
                "welcome",
            )

    def open_lessons(self, lesson: Lesson | None = None) -> None:
        from racer.game.menus.lessons import lesson_page, lessons_page

        self.sliders = None
        self.notices.withdraw("welcome")
        self.open_menu(lesson_page(self, lesson) if lesson else lessons_page(self))

    def open_challenges(self, challenge: Challenge | None = None) -> None:
        from racer.game.menus.challenges import challenge_page, challenges_page

        self.sliders = None
        self.notices.withdraw("welcome")
        self.open_menu(challenge_page(self, challenge) if challenge else challenges_page(self))

    def try_changed(self) -> None:
        self.paused = False
        self.notices.withdraw("task")
        if self.contest and self.is_over:
            self.open_challenges(self.contest.challenge)
        elif self.contest:
            self.notices.post(self.contest.challenge.description, "task")
        if not self.lesson:
            return
        lesson = self.lesson.lesson
        if self.lesson_outcome:
            self.open_lessons(lesson)
            return
        self._own_page, self.page = self._own_page or self.page, lesson.overlays
        if not self.lesson.watching:
            self.notices.post(lesson.task, "task")

    def leave_set_piece(self) -> None:
        super().leave_set_piece()
        self.notices.withdraw("task")
        self.page, self._own_page = self._own_page or self.page, ""

    def close_menu(self) -> None:
        super().close_menu()
        if self.is_over and not self.changer.busy:
            self.notices.post(f"{self.player.keys.label('restart')} tries again", "task")

    def watch(self, label: str, recording: Recording) -> None:
        from racer.game.replay.viewer import ShownDrive, Viewer

        drive = ShownDrive(label, recording.log, recording.build_at(0))
        self._next = Viewer([drive], self.window, self.player, Game, recording, self)
        self.running = False

    def successor(self) -> Screen | None:
        following, self._next = self._next, None
        return following

    def toggle_sliders(self) -> None:
        from racer.game.menus.tuning import tuning_menu

        self.sliders = None if self.sliders else tuning_menu(self)

    def perform(self, control: str) -> None:
        self.hints.note_use(control)
        if control == "menu" and self.sliders and not self.listing_keys:
            self.sliders = None
        elif self.lesson and control in actions.NOT_IN_LESSONS:
            self.notices.post("A lesson keeps its own setup. The menu leads back to yours")
        elif self.contest and control in actions.NOT_IN_CHALLENGES:
            self.notices.post("Not in a challenge. The menu leads back to your own drive")
        elif action := actions.ACTIONS.get(control):
            action(self)
            self.refresh_menus()
        else:
            super().perform(control)

    def _advance(self, seconds: float) -> None:
        if self.sliders:
            self.sliders.advance(seconds)
        if self._shown_page != self.page == "versus" and not self.sides.shadowing:
            self.attempt(self.sides.toggle_shadow)
        self._shown_page = self.page
        holds = self.router.keyboard.holds
        self.painter.looking_back = holds("look_back")
        if holds("rewind"):
            self.hints.note_use("rewind")
        self.pass_time(seconds, self.halted, holds("rewind"))
        still = self.halted or self.rewind.under_way
        self.router.feel(seconds, driving=not still and self.focused and self.person_drives)
        heard = self.rewind.moment.channels if self.rewind.under_way else self.stepper.now
        self._opponents = [
            *(self.rewind.shown_opponents if self.rewind.under_way else self.sim.opponents)()
        ]
        others = opponents_heard(self.sim.grid, self._opponents)
        self.player.hear(None if self.halted else heard, self.sim.setup.car, others)
        self.hints.follow(seconds * (not still), self.page, self.stepper.now["speed"])

    def _picture(self) -> tuple[Scene, Readout]:
        sim, ghost, rewinding = self.sim, self.ghost, self.rewind.under_way
        channels = self.rewind.shown() if rewinding else self.stepper.shown()
        car, keys = ShownCar(CarLook.of(sim.setup), channels), self.player.keys
        ghosts, twin_apart = ghost.cars(channels) if ghost else [], None
        if (twin := self.sides.twin) and not rewinding:
            now = twin.channels()
            twin_apart = apart(self.stepper.now, now)
            # It is drawn as far between two steps as the car is.
            now |= {n: now[n] + channels[n] - self.stepper.now[n] for n in ("x", "y", "z", "yaw")}
            ghosts.append(
                ShownCar(replace(CarLook.of(twin.build.setup), ghost_paint=_TWIN_PAINT), now)
            )
        patches = self.rewind.moment.snapshot if rewinding else sim
        guided = self.settings.graphics.racing_line and not self.lesson
        line = self.guide.line(sim.build, channels) if guided else None
        outlined = guided or self.page == "chassis"
        race = self._standings(channels)
        cars = [each.car for each in race.cars] if race else [car]
        hinted = IN_LESSONS if self.lesson else IN_CHALLENGES if self.contest else HINTED
        return Scene(sim.road, cars, sim.cones, ghosts, line=line), Readout(
            channels,
            self.stepper.history,
            sim.setup.car,
            titles_of(sim.build),
            aids=actions.badges(self.sim.setup)
            | {actions.STEERING_AID.badge: self.settings.controls.steering_aid},
            timed=sim.road.length > 0,
            cones=len(sim.road.cones),
            driver="Rewinding" if rewinding else self._status(),
            tires=sim.build.tires,
            method=sim.build.method,
            contact_patch=patches.contact_patch,
            paused=self.halted,
            pace=self.pace,
            notices=self.notices.shown,
            hints=self.hints.shown(keys, hinted, self.halted),
            explains=self.halted or self.hints.explains,
            race=race,
            key_list=keys.listed if self.listing_keys else (),
            legend=self.sides.legend(),
            medals=self._medals(),
            shadow=None if rewinding else sim.shadow_channels(),
            rival=self.sides.rival(twin_apart),
            ghost=ghost.gap(channels) if ghost else None,
            optimum=self.guide.gap(sim.build, channels) if guided else None,
            envelope=self.guide.outline(sim.build, channels) if outlined else None,
            prompt=self.save_dialog.prompt if self.save_dialog else None,
        )

    def _standings(self, own: Channels) -> Standings | None:
        if not (self.sim.grid and self._opponents):
            return None
        late = 0.0 if self.rewind.under_way else own["t"] - self._opponents[0]["t"]
        cars = own, *(moved_on(each, late) for each in self._opponents)
        return standings(self.sim.grid, self.sim.build, cars)

    def _medals(self) -> list[tuple[str, str]]:
        if not (contest := self.contest):
            return []
        return [(name, score_text(contest.challenge.goal, s)) for name, s in contest.medals.items()]

    def _status(self) -> str:
        script = self.script
        who = f"{script.name} drives" if script and script.driving else self.autopilot.status
        if self.lesson:
            who = "Watching" if self.lesson.watching else "You drive"
        elif self.contest:
            who = self.contest.status(self.stepper.now)
        elif self.stepper.now["race_status"] or (
            self.sim.road.is_open and self.stepper.now["lap"] > 1
        ):
            who = f"Finished · {self.player.keys.label('restart')} restarts"
        return who if self.pace == 1 else f"{who} · slow motion 1/{1 / self.pace:.0f}"

    def _read_keys(self) -> Inputs:
        return self.router.keyboard.read()

    def _persons_controls(self, keys: Inputs) -> Controls:
        return self.router.controls(keys)

    def _main_page(self) -> "Page":
        from racer.game.menus.challenges import challenge_page
        from racer.game.menus.lessons import lesson_page
        from racer.game.menus.main import game_page

        if self.contest:
            return challenge_page(self, self.contest.challenge)
        return lesson_page(self, self.lesson.lesson) if self.lesson else game_page(self)

    def _shown_menu(self) -> "Menu | None":
        return self.menu or self.sliders

    def _follow_focus(self, focused: bool) -> None:
        super()._follow_focus(focused)
        if not focused:
            self.notices.post("The window lost the focus: the controls are released", "focus")

    def _let_go(self) -> None:
        self.router.let_go()

    def _handle(self, event: pygame.Event) -> bool:
        return self.router.handle(event)

    def _take_signal(self, signal: Signal) -> None:
        self.router.take_signal(signal)
