"""Everything that a key, a button or an axis can be bound to, with what it starts on."""

from dataclasses import dataclass
from typing import NamedTuple

_SHIFTER_GEARS = 8


@dataclass(frozen=True)
class Inputs:
    """What one device asks for. Steering is -1 to 1, positive left; the rest are 0 to 1."""

    steer: float = 0.0
    throttle: float = 0.0
    brake: float = 0.0
    clutch: float = 0.0
    handbrake: float = 0.0


class Turn(NamedTuple):
    """Where a steering wheel is."""

    share: float  # of its travel from the centre, positive left
    rotation_deg: float  # from end to end


class Hands(NamedTuple):
    """What the devices ask for together."""

    inputs: Inputs = Inputs()  # its steering is a stick's
    wheel: Turn | None = None
    lever: int | None = None  # an H-shifter's gear, while that is what shifts


class Control(NamedTuple):
    meaning: str
    keys: tuple[str, ...] = ()  # by SDL's names
    gamepad: str = ""


PEDALS = ("throttle", "brake", "clutch", "handbrake")
HELD = {
    "throttle": Control("Throttle", ("Up", "W"), "Right trigger"),
    "brake": Control("Brake", ("Down", "S"), "Left trigger"),
    "left": Control("Steer left", ("Left", "A")),
    "right": Control("Steer right", ("Right", "D")),
    "handbrake": Control("Handbrake", ("Space",), "A"),
    "clutch": Control("Clutch", ("Left Shift",), "X"),
    "rewind": Control("Rewind, while held", ("Z",), "Right stick press"),
    "look_back": Control("Look behind, while held", ("L",), "Right stick y"),
}
PRESSED = {
    "shift_up": Control("Shift up", ("E",), "Right shoulder"),
    "shift_down": Control("Shift down", ("Q",), "Left shoulder"),
    "recover": Control("Recover to the track", ("R",), "Y"),
    "restart": Control("Restart", ("Backspace",), "Back"),
    "computer": Control("Computer driver on or off", ("C",), "B"),
    "method": Control("Next combined-slip method", ("M",), "D-pad up"),
    "model": Control("Next tire model", ("T",), "D-pad down"),
    "flip": Control("Flip between setups A and B", ("F",)),
    "shadow": Control("Shadow tire on or off", ("X",)),
    "twin": Control("Twin car on or off", ("Y",)),
    "rejoin": Control("Put the twin back beside you", ("U",)),
    "lessons": Control("Lessons", ("I",)),
    "ghost": Control("Ghost car on or off", ("G",)),
    "keep": Control("Keep this drive under a name", ("K",)),
    "abs": Control("ABS on or off", ("1",)),
    "traction_control": Control("Traction control on or off", ("2",)),
    "auto_shift": Control("Automatic shifting on or off", ("3",)),
    "auto_clutch": Control("Automatic clutch on or off", ("4",)),
    "steering_aid": Control("Steering aid on or off", ("5",)),
    "stability_control": Control("Stability control on or off", ("6",)),
    "line": Control("Racing line on or off", ("7",)),
    "torque_vectoring": Control("Torque vectoring on or off", ("8",)),
    "tune": Control("Tuning sliders on or off", ("Tab",), "Left stick press"),
    "slider_up": Control("Tuning: the slider above", ("PageUp",)),
    "slider_down": Control("Tuning: the slider below", ("PageDown",)),
    "slider_left": Control("Tuning: less", ("[",)),
    "slider_right": Control("Tuning: more", ("]",)),
    "slower": Control("Slow motion: slower, to 1/16", ("-",)),
    "faster": Control("Slow motion: faster", ("=",)),
    "step_10_ms": Control("Pause, and go on by 10 ms", (".",)),
    "step": Control("Pause, and go on by one step", (",",)),
    "pause": Control("Pause", ("P",)),
    "overlays": Control("Next overlay page", ("O",), "D-pad right"),
    "camera": Control("Next camera", ("B",), "D-pad left"),
    "arrows": Control("Force arrows on or off", ("N",)),
    "view": Control("3D or plan view", ("V",)),
    "fullscreen": Control("Fullscreen on or off", ("F11", "9")),
    "keys": Control("Show or hide the keys", ("H",)),
}
MENU_KEY = "Escape"  # the one key that cannot be moved, since it leads to all the rest
SHIFTER = {f"gear_{n}": n for n in range(1, _SHIFTER_GEARS + 1)} | {"reverse": -1}
KEYED = HELD | PRESSED
CONTROLS = {
    "steer": Control("Steering", gamepad="Left stick x"),
    **KEYED,
    "menu": Control("Menu", (MENU_KEY,), "Start"),
    **{name: Control(name.capitalize().replace("_", " ")) for name in SHIFTER},
}
