"""The tuning sliders: the car file's parameters, its main setup values, and its tires."""

import functools
from collections.abc import Iterator
from functools import partial
from typing import Any

import msgspec

from racer.config.motors import Motors
from racer.formats.library import AXLES
from racer.game.app.drive_screen import DriveScreen
from racer.game.setup.files import car_file
from racer.render.menus.menu import Menu
from racer.render.menus.rows import Button, Heading, Page, Row, Slider, round_step
from racer.tires.tire import Tire

_LESS_GRIP = "Stiffer gives this end less grip in a bend"


def tuning_menu(game: DriveScreen) -> Menu:
    up, down, less, more = (
        game.player.keys.label(f"slider_{way}") for way in ("up", "down", "left", "right")
    )
    footer = f"{up} and {down} move · {less} and {more} change · 0 resets"
    return Menu(Page("Tuning", lambda: list(_Sliders(game).rows())), footer)


def _at(part: Any, key: str) -> Any:
    def inner(holder: Any, name: str) -> Any:
        return holder[name] if isinstance(holder, dict) else getattr(holder, name)

    return functools.reduce(inner, key.split("."), part)


def _scaled(curve: Any, factor: float) -> Any:
    """Return a rate, or points of a curve, with so many times the force."""
    if isinstance(curve, float):
        return round(factor * curve, 3)
    return [[x, round(factor * y, 3)] for x, y in curve]


def _largest(curve: Any) -> float:
    return curve if isinstance(curve, float) else max(y for _, y in curve)


class _Sliders:
    def __init__(self, game: DriveScreen) -> None:
        self._game, self._tuning = game, game.tuning
        self._car, self._usual = game.sim.setup.car, game.tuning.usual
        self._file = car_file(game.sim.sources)

    def rows(self) -> Iterator[Row]:
        game, car, number = self._game, self._usual, self._number
        ask = partial(game.ask_name, "Save this car as", f"{car.name} tuned", self._tuning.save)
        yield Button("Save as a new car", ask, help="A copy of the car's file, with these values.")
        yield Button("Reset all", self._tuning.reset, help="Go back to the file's values.")
        if car.parameters:
            yield Heading("Parameters")
        for name in car.parameters:
            yield number(f"parameters.{name}", name, "", "The file's formulas that use it follow")
        yield Heading("Body")
        yield number("body.mass", "Mass", "kg", "Of the whole car")
        yield number("body.front_share", "Weight in front", "%", "More understeers", (0.3, 0.7))
        yield number("body.cg_height", "Centre of mass", "m", "Higher moves more load in a bend")
        for axle in ("front", "rear"):
            yield from self._axle(axle)
        for place, tire in enumerate(self._tuning.usual_tires):
            yield from self._tire(place, tire)
        yield Heading("Brakes and steering")
        yield number("brakes.torque", "Brake torque", "N m", "Of all four, at full pedal")
        yield number(
            "brakes.front_share", "Brake balance", "%", "To the front. Too little spins", (0.4, 0.9)
        )
        yield number("steering.lock_deg", "Lock", "°", "Of the road wheels", (10, 50))
        yield number("steering.ratio", "Steering ratio", "", "Lower is quicker, on a wheel")
        yield from self._drive()
        yield Heading("Air")
        if car.aero.map.adds or not car.aero.map.rows:  # or else the map replaces these
            yield number("aero.cd", "Drag coefficient", "", "Of the body")
            for place, wing in enumerate(car.aero.wings):
                yield self._wing(place, wing.position[0])
        if car.aero.map.rows:
            yield number("body.ride_height", "Ride height", "m", "Of the floor, for the aero map")

    def _axle(self, axle: str) -> Iterator[Row]:
        usual, number = getattr(self._usual, axle), self._number
        yield Heading(axle)
        yield number(f"{axle}.spring", "Spring", "N/m", _LESS_GRIP)
        stiffest = max(2 * usual.anti_roll_bar, usual.spring)
        yield number(f"{axle}.anti_roll_bar", "Anti-roll bar", "N/m", _LESS_GRIP, (0, stiffest))
        if usual.heave_spring:
            yield number(f"{axle}.heave_spring", "Heave spring", "N/m", "It does nothing in roll")
        yield from self._curve(f"{axle}.bump_damping", "Bump damping", "As the wheel rises")
        yield from self._curve(f"{axle}.rebound_damping", "Rebound damping", "As the wheel falls")
        yield number(f"{axle}.camber_deg", "Camber", "°", "Negative leans the tops in", (-6, 2))
        yield number(f"{axle}.toe_deg", "Toe-in", "°", "At the rear, it steadies the car", (-1, 1))

    def _tire(self, axle: int, usual: Tire) -> Iterator[Row]:
        now, model = self._game.sim.build.tires[axle], usual.set.model
        yield Heading(f"{AXLES[axle]} tires, as {model.name}")

        def share(
            label: str, about: str, key: str, base: float, value: float, change: Any
        ) -> Slider:
            value, back = (
                round(self._tuning.waiting.get(key, value) / base, 3),
                partial(change, base),
            )
            about = f"{about}, as a share of the file's."
            scaled = lambda factor: change(factor * base)  # noqa: E731
            return Slider(label, value, 0.4, 1.6, 0.02, scaled, "%", 1.0, help=about, clear=back)

        for name, label in model.sliders.items():
            if base := usual.coefficients[name]:
                key = f"tire.{AXLES[axle]}.{model.table}.{name}"
                change = partial(self._tuning.set_coefficient, axle, name)
                yield share(
                    label, f"The coefficient {name}", key, base, now.coefficients[name], change
                )
        key = f"tire.{AXLES[axle]}.vertical_stiffness"
        base, rate = (tire.description.vertical_stiffness for tire in (usual, now))
        yield share(
            "Vertical stiffness",
            "The tire's own spring",
            key,
            base,
            rate,
            partial(self._tuning.set, key),
        )

    def _drive(self) -> Iterator[Row]:
        box, number = self._usual.transmission, self._number
        yield Heading("Drive")
        if self._usual.motors:
            yield from self._motors(self._usual.motors)
            yield from self._differentials()
            return
        if self._usual.motor:
            yield number("motor.torque", "Motor torque", "N m", "Up to its power")
            yield number("motor.power", "Motor power", "W", "The most that it gives")
        else:
            yield from self._curve("engine.torque", "Engine torque", "At all revs")
        yield number("transmission.final_drive", "Final drive", "", "Higher is shorter")
        for place in range(len(box.gears)):
            yield self._gear(place)
        yield from self._differentials()

    def _motors(self, motors: Motors) -> Iterator[Row]:
        number = self._number
        for place in ("car", *AXLES):
            if getattr(motors, place):
                key, name = f"motors.{place}", "Motor" if place == "car" else place.title()
                yield from self._curve(f"{key}.torque", f"{name} torque", "Up to its power")
                yield number(f"{key}.ratio", f"{name} ratio", "", "Higher is shorter")
                yield number(f"{key}.regen", f"{name} regen", "%", "Of its torque", (0, 1))
        if self._usual.has_wheel_motors:
            yield number("motors.vectoring_gain", "Vectoring", "", "More turns in harder", (0, 30))
        if self._usual.battery:
            yield number("battery.power", "Power limit", "W", "The most that the battery gives")

    def _differentials(self) -> Iterator[Row]:
        box, motors, number = self._usual.transmission, self._usual.motors, self._number
        axles = [axle for axle in AXLES if box.drive in ("all", axle)]
        if motors and not motors.car:
            axles = [a for a in AXLES if (motor := getattr(motors, a)) and not motor.per_wheel]
        elif box.drive == "all":
            yield number("transmission.front_share", "Drive to the front", "%", "", (0.05, 0.95))
        for axle in axles:
            key = f"{axle}.differential"
            if (kind := _at(self._usual, key).type) in ("clutch_pack", "viscous"):
                yield Heading(f"{axle} differential")
            if kind == "clutch_pack":
                most = max(4 * _at(self._usual, key).preload, 100)
                yield number(f"{key}.preload", "Preload", "N m", "Locking with no drive", (0, most))
                yield number(f"{key}.power_ramp", "Power lock", "%", "On the throttle", (0, 1))
                yield number(f"{key}.coast_ramp", "Coast lock", "%", "Off the throttle", (0, 1))
            elif kind == "viscous":
                yield number(f"{key}.viscosity", "Viscosity", "", "More locks it more")

    def _now(self, key: str) -> Any:
        return self._tuning.waiting.get(key, _at(self._car, key))

    def _common(self, key: str, about: str) -> dict[str, Any]:
        written = self._file.get(*key.split("."))
        formula = f" The file has {written}, which moving this replaces." * isinstance(written, str)
        return {
            "help": f"{about}.{formula}".lstrip(". "),
            "clear": partial(self._tuning.reset, key),
        }

    def _number(
        self, key: str, label: str, unit: str, about: str, span: tuple[float, float] | None = None
    ) -> Slider:
        usual, now, change = _at(self._usual, key), self._now(key), partial(self._tuning.set, key)
        if span is None:
            return Slider.around(label, usual, now, change, unit=unit, **self._common(key, about))
        least, most = min(span[0], usual, now), max(span[1], usual, now)
        step = round_step(most - least)
        return Slider(
            label, now, least, most, step, change, unit, usual, **self._common(key, about)
        )

    def _curve(self, key: str, label: str, about: str) -> Iterator[Slider]:
        """Yield one slider that scales a whole curve, unless that is all zero."""
        usual = _at(self._usual, key)

        def change(factor: float) -> None:
            self._tuning.set(key, _scaled(usual, factor))

        if _largest(usual):
            now = round(_largest(self._now(key)) / _largest(usual), 3)
            common = self._common(key, f"{about}, as a share of the file's")
            yield Slider(label, now, 0.25, 2.5, 0.05, change, "%", 1.0, **common)

    def _gear(self, place: int) -> Slider:
        key = "transmission.gears"
        gears = list(self._now(key))

        def change(ratio: float) -> None:
            self._tuning.set(key, [*gears[:place], ratio, *gears[place + 1 :]])

        usual = self._usual.transmission.gears[place]
        common = self._common(key, "Each ratio must be smaller than the one before")
        common["clear"] = partial(change, usual)
        return Slider.around(f"Gear {place + 1}", usual, gears[place], change, **common)

    def _wing(self, place: int, forward: float) -> Slider:
        key = "aero.wings"
        wings = list(msgspec.to_builtins(self._now(key)))

        def change(lift: float) -> None:
            self._tuning.set(
                key, [*wings[:place], wings[place] | {"cl": lift}, *wings[place + 1 :]]
            )

        usual = self._usual.aero.wings[place].cl
        common = self._common(key, "Its lift coefficient: more presses this end down")
        common["clear"] = partial(change, usual)
        label = f"Wing {place + 1}, {'front' if forward > 0 else 'rear'}"
        return Slider.around(label, usual, wings[place]["cl"], change, **common)
