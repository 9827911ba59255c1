"""Choosing setups A and B, and how the idle one is shown."""

from racer.game.actions import ACTIONS
from racer.game.app.drive_screen import DriveScreen
from racer.game.core.titles import titles_of
from racer.game.menus import parts
from racer.render.menus.rows import Button, Heading, Link, Page, Row, Toggle


def setup_links(game: DriveScreen, idle: bool = False) -> list[Row]:
    """Return the rows that choose what one side drives on."""
    summary = game.sides.idle_summary if idle else titles_of(game.sim.build)
    return [
        Link(
            "Car",
            parts.part_page(game, "car", idle),
            summary["car"],
            help=game.sides.setup_of(idle).car.description,
        ),
        Link(
            "Tire",
            parts.part_page(game, "tire", idle),
            summary["tire"],
            help="For all four wheels.",
        ),
        Link(
            "Tire model",
            parts.model_page(game, idle),
            summary["tire_model"],
            help="The law that gives a tire's force from its slip.",
        ),
        Link(
            "Method",
            parts.method_page(game, idle),
            summary["method"],
            help="How braking or driving shares the grip with cornering.",
        ),
    ]


def sides_page(game: DriveScreen) -> Page:
    def rows() -> list[Row]:
        sides = game.sides
        listed: list[Row] = [
            Toggle(
                "Twin",
                bool(sides.twin),
                lambda _: ACTIONS["twin"](game),
                help=f"{sides.idle} as a second car, on your inputs.",
            ),
            Toggle(
                "Shadow tire",
                sides.shadowing,
                lambda _: ACTIONS["shadow"](game),
                help=f"The force that {sides.idle}'s tires would give at your slips.",
            ),
            Button(f"Drive {sides.idle}", lambda: ACTIONS["flip"](game), help="At any speed."),
        ]
        for name in "AB":
            idle = name == sides.idle
            listed += [Heading(name + ", which drives" * (not idle)), *setup_links(game, idle)]
        return listed

    return Page("A against B", rows)
