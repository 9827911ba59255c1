"""Watching stored drives: one clock, which can be paused, slowed and dragged."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import pygame

from racer.config.errors import InputError
from racer.game.actions import badges
from racer.game.app.player import Player
from racer.game.app.screen import Screen
from racer.game.app.window import Window
from racer.game.core.stepper import LONGEST_CATCH_UP
from racer.game.core.titles import titles_of
from racer.game.input.controls import CONTROLS
from racer.game.input.device import Signal
from racer.game.replay.race import RaceReels
from racer.game.replay.timeline import Reel
from racer.recording.reader import Recording
from racer.render.overlays import style
from racer.render.overlays.hud import scale_for
from racer.render.overlays.panel import Readout, Timeline
from racer.render.overlays.strips import time_bar_track
from racer.render.scene import CarLook, Scene, ShownCar
from racer.sim.build import Build
from racer.sim.simulation import Simulation
from racer.telemetry.log import Log

if TYPE_CHECKING:
    from racer.render.menus.rows import Page

PACES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1.0, 2.0, 4.0)
SCRUB_PACE = 5.0  # times the pace, while an arrow is held
_SCRUB_KEYS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1}
_PAD_KEYS = {
    "left": pygame.K_LEFT, "right": pygame.K_RIGHT, "up": pygame.K_UP, "down": pygame.K_DOWN,
    "accept": pygame.K_SPACE,
}  # fmt: skip
_PAD_CONTROLS = {"page up": "camera", "page down": "overlays"}
_SHARED = ("pause", "overlays", "camera", "arrows", "view", "fullscreen", "keys", "menu")
_MOST_MARKS = 100


class Action(NamedTuple):
    key: int
    label: str  # of the key
    meaning: str
    perform: Callable[["Viewer"], None]


class ShownDrive(NamedTuple):
    label: str
    log: Log
    build: Build


class Viewer(Screen):
    """Follows one drive, and shows the others as ghosts. A lone `recording` can be taken over.

    A `waiting` game is one that opened this from its menu, and can be gone back to.
    """

    def __init__(
        self,
        drives: Sequence[ShownDrive],
        window: Window,
        player: Player,
        new_game: Callable[[Simulation, Window, Player], Screen],
        recording: Recording | None = None,
        waiting: Screen | None = None,
    ) -> None:
        super().__init__(window, player)
        self.waiting, self._going_back = waiting, False
        self._drives, self._recording, self._new_game = drives, recording, new_game
        self._reels = [Reel(drive.log) for drive in drives]
        self.start = min(float(reel.times[0]) for reel in self._reels)
        self.end = max(float(reel.times[-1]) for reel in self._reels)
        self.time, self.pace, self.followed = self.start, 1.0, 0
        self._scrubbing: set[int] = set()
        self._dragging, self._is_heard = False, True
        self._frames_to_take_over = 0
        self._taken: Simulation | None = None
        self._marks: tuple[float, ...] = ()
        if recording:
            times = (change.step / recording.step_rate for change in recording.changes[1:])
            self._marks = tuple(t - self.start for t in times if self.start <= t <= self.end)
            if recording.damage:
                self.notices.post(f"This recording {recording.damage}. It plays up to there")
        self._race = RaceReels(recording) if recording and recording.car_count > 1 else None
        absent = {"take_over": not recording, "follow": len(drives) < 2 and not self._race}
        self._actions = {name: a for name, a in VIEWER_ACTIONS.items() if not absent.get(name)}

    def seek(self, time: float) -> None:
        self.time = min(max(time, self.start), self.end)

    def toggle_pause(self) -> None:
        if self.paused and self.time >= self.end:
            self.seek(self.start)
        super().toggle_pause()

    def step(self, rows: int) -> None:
        """Pause on the next stored row, or on the one before."""
        reel, _ = self._followed()
        row = reel.row_at(self.time)
        between = rows < 0 and self.time > reel.times[row] + 1e-9
        self.paused = True
        self.seek(float(reel.times[min(max(row + rows + between, 0), len(reel.times) - 1)]))

    def change_pace(self, notches: int) -> None:
        self.pace = PACES[min(max(PACES.index(self.pace) + notches, 0), len(PACES) - 1)]

    def follow_next(self) -> None:
        if self._race:
            self._race.follow_next(self.time)
        self.followed = (self.followed + 1) % len(self._drives)

    def take_over(self) -> None:
        self.notices.post("Simulating the drive up to here", "take over")
        self._frames_to_take_over = 2  # so that the notice is on screen during the wait

    def go_back(self) -> None:
        self._going_back, self.running = True, False

    def close(self) -> None:
        if self.waiting:
            self.waiting.close()

    def successor(self) -> Screen | None:
        if self.waiting and self._going_back:
            self.waiting.running = True
            return self.waiting
        if not self._taken:
            return None
        self.close()
        game = self._new_game(self._taken, self.window, self.player)
        game.paused = self.paused
        pause = self.player.keys.label("pause")
        game.notices.post("You have the car" + f". {pause} drives on" * self.paused)
        return game

    def _main_page(self) -> "Page":
        from racer.game.menus.main import viewer_page

        return viewer_page(
            self,
            self.take_over if self._recording else None,
            self.go_back if self.waiting else None,
        )

    def _let_go(self) -> None:
        self._scrubbing, self._dragging = set(), False

    def _handle(self, event: pygame.Event) -> bool:
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            self._take_key(event.key, event.type == pygame.KEYDOWN)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._dragging = False
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._drag(event.pos, pressed=True)
        elif event.type == pygame.MOUSEMOTION:
            self._drag(event.pos, pressed=False)
        return self._dragging

    def _take_key(self, key: int, down: bool) -> None:
        own = [action for action in self._actions.values() if action.key == key]
        if key in _SCRUB_KEYS:
            (self._scrubbing.add if down else self._scrubbing.discard)(key)
        elif down and own:
            own[0].perform(self)
        elif down:
            self.perform(self.player.keys.control_of(key) or "")

    def _take_signal(self, signal: Signal) -> None:
        if not signal.device.connected:
            self._let_go()
        elif "menu" in signal.pressed:
            self.perform("menu")
        elif signal.command in _PAD_KEYS:
            self._take_key(_PAD_KEYS[signal.command], signal.down)
        elif signal.down:
            self.perform(_PAD_CONTROLS.get(signal.command, ""))

    def _drag(self, pixel: tuple[int, int], pressed: bool) -> None:
        size = self.window.canvas.size
        scale = scale_for(size)
        track, x, y = time_bar_track(size[0] / scale), pixel[0] / scale, pixel[1] / scale
        if pressed:
            self._dragging = pygame.FRect(track).inflate(28, 0).collidepoint(x, y)
        if self._dragging:
            self.seek(self.start + (x - track.x) / track.width * (self.end - self.start))

    def _advance(self, seconds: float) -> None:
        self.player.force.rest(seconds)
        seconds, before = self.pace * min(seconds, LONGEST_CATCH_UP), self.time
        if self._frames_to_take_over:
            self._frames_to_take_over -= 1
            if not self._frames_to_take_over:
                self._simulate_to_here()
        elif self._scrubbing:
            direction = sum(_SCRUB_KEYS[key] for key in self._scrubbing)
            self.seek(self.time + SCRUB_PACE * direction * seconds)
        elif not (self.halted or self._dragging):
            self.seek(self.time + seconds)
            self.paused = self.time >= self.end
        playing = self._is_heard and self.time > before and not self._scrubbing
        reel, build = self._followed()
        others = self._race.heard(self.time, self._reels[0]) if self._race and playing else ()
        self.player.hear(reel.at(self.time) if playing else None, build.setup.car, others)

    def _followed(self) -> tuple[Reel, Build]:
        opponent = self._race and self._race.followed(self.time)
        return opponent or (self._reels[self.followed], self._builds()[self.followed])

    def _builds(self) -> list[Build]:
        if self._recording:
            return [self._recording.build_at(self.time)]
        return [drive.build for drive in self._drives]

    def _simulate_to_here(self) -> None:
        assert self._recording
        try:
            self._taken, self.running = self._recording.take_over(self.time), False
        except InputError as error:
            why = str(error).removeprefix(f"{self._recording.path}: ")
            self.notices.post(f"The car cannot be taken over: {why}", "take over")

    def _picture(self) -> tuple[Scene, Readout]:
        builds, bound = self._builds(), self.player.keys
        others = [
            ShownCar(CarLook.of(build.setup), reel.at(self.time))
            for build, reel in zip(builds, self._reels, strict=True)
        ]
        (reel, build), cars = self._followed(), [others.pop(self.followed)]
        race = self._race.standings(self.time, cars[0].channels, builds[0]) if self._race else None
        cars = [each.car for each in race.cars] if race else cars
        car, road = cars[0], build.road
        legend = [
            (car.look.paint if number == self.followed else style.GHOST, drive.label)
            for number, drive in enumerate(self._drives)
        ]
        keys = [(action.label, action.meaning) for action in self._actions.values()]
        keys += [(bound.label(name), CONTROLS[name].meaning) for name in _SHARED]
        hints = [(a.label, _HINTS[name]) for name, a in self._actions.items() if name in _HINTS]
        hints += [(bound.label(name), name) for name in ("camera", "overlays", "menu")]
        hints += [(bound.label("keys"), "all keys")]
        cones = reel.cones(road, self.time)
        return Scene(road, cars, cones, others, past=reel.log.rows), Readout(
            car.channels,
            reel.history(self.time),
            build.setup.car,
            titles_of(build),
            aids=badges(build.setup),
            timed=road.length > 0,
            cones=len(road.cones),
            driver=race.cars[0].name if race else self._drives[self.followed].label,
            race=race,
            tires=build.tires if all(part.code for part in build.setup.users_parts) else (),
            method=build.method,
            paused=self.halted,
            pace=self.pace,
            notices=self.notices.shown,
            hints=[("Arrows", "scrub and speed"), *hints],
            key_list=[*HELD_VIEWER_KEYS, *keys] if self.listing_keys else (),
            timeline=Timeline(
                self.time - self.start, self.end - self.start, self._marks[:_MOST_MARKS]
            ),
            legend=legend if others else (),
        )


HELD_VIEWER_KEYS = (("Left, Right", "Scrub, while held"), ("Mouse", "Click or drag the time bar"))
VIEWER_ACTIONS = {
    "play": Action(pygame.K_SPACE, "Space", "Play or pause", Viewer.toggle_pause),
    "back": Action(pygame.K_COMMA, "Comma", "One row back", lambda v: v.step(-1)),
    "forward": Action(pygame.K_PERIOD, "Period", "One row forward", lambda v: v.step(1)),
    "slower": Action(pygame.K_DOWN, "Down", "Slower, to 1/16", lambda v: v.change_pace(-1)),
    "faster": Action(pygame.K_UP, "Up", "Faster, to 4 times", lambda v: v.change_pace(1)),
    "start": Action(pygame.K_HOME, "Home", "Go to the start", lambda v: v.seek(v.start)),
    "end": Action(pygame.K_END, "End", "Go to the end", lambda v: v.seek(v.end)),
    "follow": Action(pygame.K_TAB, "Tab", "Follow the next car", Viewer.follow_next),
    "take_over": Action(pygame.K_RETURN, "Enter", "Take over the car", Viewer.take_over),
}
_HINTS = {"play": "pause", "follow": "other car", "take_over": "take over"}
