"""Setting up a race."""

from typing import Any

from msgspec.structs import replace

from racer.config.settings import Opponent
from racer.driver.race import USUAL_OPPONENTS
from racer.formats.library import CAR
from racer.game.app.drive_screen import DriveScreen
from racer.game.menus.settings import setting
from racer.physics.race.tables import MOST_CARS
from racer.physics.registry import METHODS, MODELS
from racer.render.menus.rows import Button, Choice, Page, Row, Slider, Text

_LONGEST = 30  # laps on the slider
_FIELDS = {
    "your car": (),
    "every tire model": tuple(Opponent(tire_model=model.key) for model in MODELS),
    "every method": tuple(Opponent(method=m.number) for m in METHODS if m.name != "none"),
    "every car": tuple(Opponent(car=name) for name in CAR.bundled()),
}
_FROM_SETTINGS = "as in racer.toml"


def race_page(game: DriveScreen) -> Page:
    def count() -> int:
        return game.settings.race.opponents or USUAL_OPPONENTS

    def start() -> None:
        race = game.settings.race
        game.close_menu()
        game.paused = False
        game.enter_race(replace(race, opponents=count(), grid=min(race.grid, count() + 1)))

    def leave() -> None:
        game.close_menu()
        game.leave_race()

    def whole(change: Any, key: str) -> Any:
        return lambda value: change(f"race.{key}", round(value))

    own = game.settings.race.rivals
    fields = _FIELDS | ({} if own in _FIELDS.values() else {_FROM_SETTINGS: own})

    def rows() -> list[Row]:
        race, cars = game.settings.race, count() + 1
        field = next(name for name, rivals in fields.items() if rivals == race.rivals)
        place = min(race.grid or cars, cars)
        return [
            Text(f"{game.sim.setup.track.name}, in your car as it is now."),
            Button(
                "Start the race",
                start,
                help="The first time, the opponents practise for some seconds.",
            ),
            Slider("Opponents", count(), 1, MOST_CARS - 1, 1, whole(game.player.set, "opponents")),
            Slider("Laps", race.laps, 1, max(_LONGEST, race.laps), 1, whole(game.choose, "laps")),
            Slider(
                "Your place", place, 1, cars, 1, lambda n: game.choose("race.grid", round(n) % cars)
            ),
            setting(game, "race.skill", "Their skill", 0.01),
            Choice(
                "They drive",
                field,
                [*fields],
                lambda name: game.player.set("race.rivals", fields[name]),
                help="They take the list in turn, and are otherwise as you are.",
            ),
            *[Button("Leave the race", leave)] * bool(game.entry.race or game.sim.grid),
        ]

    return Page("Race", rows)
