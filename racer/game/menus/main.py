"""The first page of the game's menu, and of the viewer's."""

from collections.abc import Callable

from racer.game.app.drive_screen import DriveScreen
from racer.game.app.screen import Screen
from racer.game.menus import parts, settings
from racer.game.menus.challenges import challenges_page, records_page
from racer.game.menus.condition import condition_page
from racer.game.menus.controls import controls_page
from racer.game.menus.lessons import lessons_page
from racer.game.menus.race import race_page
from racer.game.menus.recordings import recordings_page
from racer.game.menus.sides import setup_links, sides_page
from racer.render.menus.rows import Button, Heading, Link, Page, Row


def _closing(screen: Screen, then: Callable[[], object]) -> Callable[[], None]:
    def press() -> None:
        screen.close_menu()
        then()

    return press


def _settings(screen: Screen) -> list[Row]:
    return [
        Heading("Settings"),
        Link("Controls", controls_page(screen), help="Keys, mouse, pads, wheels and pedals."),
        Link("Graphics", settings.graphics_page(screen), help="Cameras, overlays and the window."),
        Link("Sound", settings.sound_page(screen), help="The volume of each sound."),
    ]


def game_page(game: DriveScreen) -> Page:
    def resume() -> None:
        game.paused = False

    def tune() -> None:
        game.sliders = None
        game.toggle_sliders()

    def rows() -> list[Row]:
        summary, setup = game.sim.build.summary, game.sim.setup
        car, *tires = setup_links(game)
        return [
            Button("Drive on", _closing(game, resume)),
            Button(
                "Restart",
                _closing(game, game.restart),
                help="Go to the start, and clear the times.",
            ),
            Link("Race", race_page(game), help="Against up to fifteen cars like yours, or unlike."),
            Link("Challenges", challenges_page(game), help="Bronze, silver and gold to be won."),
            Link("Records", records_page(game), help="Your best laps and scores, by setup."),
            Heading("This drive"),
            car,
            Link(
                "Track",
                parts.part_page(game, "track"),
                summary["track"],
                help=setup.track.description,
            ),
            *tires,
            Link("A against B", sides_page(game), help="A second setup, beside you or at a key."),
            Link(
                "Aids", parts.aids_page(game), help="ABS, traction control, shifting and steering."
            ),
            Link("Condition and weather", condition_page(game), help="Heat, wear and water."),
            Button("Tune the car", _closing(game, tune), help="Sliders that work while you drive."),
            Link("Recordings", recordings_page(game), help="Watch a drive, or race against it."),
            Link("Lessons", lessons_page(game), help="What a tire does, in a minute each."),
            *_settings(game),
            Button("Quit", game.quit),
        ]

    return Page("Racer", rows)


def viewer_page(
    viewer: Screen, take_over: Callable[[], None] | None, go_back: Callable[[], None] | None
) -> Page:
    rows: list[Row] = [Button("Watch on", viewer.close_menu)]
    if take_over:
        rows.append(Button("Take over the car", _closing(viewer, take_over)))
    if go_back:
        rows.append(Button("Back to your drive", go_back))
    return Page(
        "Replay", lambda: [*rows, *_settings(viewer), Heading(""), Button("Quit", viewer.quit)]
    )
