"""What one press of a key or a button does, by the names in input/controls.py."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from racer.config.settings import AUTO, find_method
from racer.config.setup import Setup
from racer.game.app.drive_screen import DriveScreen
from racer.game.core.stepper import control_interval
from racer.game.core.titles import titles_of
from racer.physics.registry import METHODS, MODELS

Item = TypeVar("Item")
SLOWEST = 1 / 16
_WALKING = 1.0  # m/s
_METHODS = sorted(METHODS, key=lambda method: {8: -2, 3: -1}.get(method.number, method.number))


class Aid(NamedTuple):
    key: str  # in the settings' [aids]
    name: str
    badge: str


CAR_AIDS = (
    Aid("abs", "ABS", "ABS"),
    Aid("traction_control", "Traction control", "TC"),
    Aid("stability_control", "Stability control", "ESC"),
    Aid("torque_vectoring", "Torque vectoring", "TV"),
    Aid("auto_shift", "Automatic shifting", "Shift"),
    Aid("auto_clutch", "Automatic clutch", "Clutch"),
)
STEERING_AID = Aid("steering_aid", "Steering aid", "Steer")  # the player's own, in [controls]
AIDS = (*CAR_AIDS, STEERING_AID)


def badges(setup: Setup) -> dict[str, bool]:
    """Return whether each aid that the car has is on, by its short name."""
    lacking = "auto_clutch" if setup.car.has_wheel_motors else "torque_vectoring"
    return {a.badge: getattr(setup.settings.aids, a.key) for a in CAR_AIDS if a.key != lacking}


def aid_is_on(game: DriveScreen, aid: Aid) -> bool:
    table = game.settings.controls if aid is STEERING_AID else game.sim.setup.settings.aids
    return getattr(table, aid.key)


def setting_of(aid: Aid) -> str:
    return f"{'controls' if aid is STEERING_AID else 'aids'}.{aid.key}"


def set_aid(game: DriveScreen, aid: Aid, on: bool) -> bool:
    if aid is not STEERING_AID:
        if not game.apply(change := {setting_of(aid): on}):
            return False
        game.attempt(lambda: game.sides.share(change))
    game.choose(setting_of(aid), on)
    return True


def _after(current: Item, items: Sequence[Item]) -> list[Item]:
    """Return the other items, starting with the next one."""
    place = items.index(current)
    return [*items[place + 1 :], *items[:place]]


def _next_method(game: DriveScreen) -> None:
    def announce() -> None:
        game.notices.post(f"Method: {titles_of(game.sim.build)['method']}", "method")
        game.attempt(lambda: game.sides.keep_apart(current.choice))

    # From the one that was asked for: `native` may be running as 8.
    asked = game.sim.setup.settings.physics.friction_circle_method
    current = game.sim.build.method if asked == AUTO else find_method(asked)
    others = _after(current, game.changer.offered(_METHODS))
    game.changer.cycle("method", [method.choice for method in others], announce)


def _next_model(game: DriveScreen) -> None:
    def announce() -> None:
        game.notices.post(f"Tire model: {titles_of(game.sim.build)['tire_model']}", "model")

    others = _after(game.sim.setup.tire_model, game.changer.offered(MODELS))
    game.changer.cycle("tire_model", [model.key for model in others], announce)


def _toggle_aid(aid: Aid, game: DriveScreen) -> None:
    if set_aid(game, aid, on := not aid_is_on(game, aid)):
        game.notices.post(f"{aid.name} {'on' if on else 'off'}", aid.key)


def remind_of_automatic(game: DriveScreen) -> None:
    if game.sim.setup.settings.aids.auto_shift:
        key = game.player.keys.label("auto_shift")
        game.notices.post(f"The gearbox is automatic. Press {key} to shift by hand")


def _shift(gears: int, game: DriveScreen) -> None:
    game.player.devices.leave_lever()
    if game.sim["vx"] > _WALKING:
        remind_of_automatic(game)
    if not game.paused:
        game.assist.shift(gears)


def _flip(game: DriveScreen) -> None:
    game.changer.give_up()  # it was meant for the side that is leaving
    for topic in ("method", "model"):  # those were of that side too
        game.notices.withdraw(topic)
    game.attempt(game.sides.flip)


def _toggle_twin(game: DriveScreen) -> None:
    if game.attempt(game.sides.toggle_twin) and game.sides.twin:
        key = game.player.keys.label("rejoin")
        game.notices.post(f"The twin gets your inputs. {key} puts it back beside you", "twin")


def _toggle_ghost(game: DriveScreen) -> None:
    game.showing_ghost = not game.showing_ghost
    state = "on" if game.ghost else "on, once there is a valid lap" if game.showing_ghost else "off"
    game.notices.post(f"Ghost {state}", "ghost")


def keep(game: DriveScreen) -> None:
    def save(name: str) -> None:
        game.notices.post(f"Kept as {game.file.keep(name)}")

    if not game.file.recorder:
        game.notices.post("This drive is not being recorded")
    elif game.file.target:
        game.notices.post(f"This drive is being kept already, as {game.file.target}")
    else:
        game.ask_name("Keep this drive as", game.file.usual_name(), save)


def _change_pace(factor: float, game: DriveScreen) -> None:
    game.pace = min(max(factor * game.pace, SLOWEST), 1.0)


def _step(steps: int, game: DriveScreen) -> None:
    game.paused = True
    if not game.rewind.under_way:
        game.stepper.advance(steps * game.sim.setup.settings.physics.step)
        game.notices.post(f"{game.sim['t']:.4f} s, step {game.sim.steps}", "step")


# What would change a lesson's setup, and so make its words untrue.
NOT_IN_LESSONS = {"computer", "method", "model", "flip", "shadow", "twin", "rejoin", "tune"}
NOT_IN_LESSONS |= {aid.key for aid in CAR_AIDS}
NOT_IN_CHALLENGES = NOT_IN_LESSONS | {"slower", "faster", "step", "step_10_ms"}
ACTIONS: dict[str, Callable[[DriveScreen], object]] = {
    "shift_up": partial(_shift, 1),
    "shift_down": partial(_shift, -1),
    "recover": lambda game: game.recover(),
    "restart": lambda game: game.restart(),
    "computer": lambda game: game.hand_over(),
    "method": _next_method,
    "model": _next_model,
    "flip": _flip,
    "shadow": lambda game: game.attempt(game.sides.toggle_shadow),
    "twin": _toggle_twin,
    "rejoin": lambda game: game.rejoin(),
    "lessons": lambda game: game.open_lessons(),
    "ghost": _toggle_ghost,
    "keep": keep,
    **{aid.key: partial(_toggle_aid, aid) for aid in AIDS},
    "tune": lambda game: game.toggle_sliders(),
    "slower": partial(_change_pace, 0.5),
    "faster": partial(_change_pace, 2.0),
    "step_10_ms": lambda game: _step(control_interval(game.sim), game),
    "step": partial(_step, 1),
}
