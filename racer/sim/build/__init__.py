"""From a setup to the tables that the kernel runs on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from racer.common import STANDARD_GRAVITY
from racer.config.car import Car
from racer.config.errors import warn
from racer.config.settings import AUTO, find_method
from racer.config.setup import Setup
from racer.physics import needs
from racer.physics.driver.path_following import DECISION_TIME
from racer.physics.jit.units import Compilable
from racer.physics.jit.workers import prepare
from racer.physics.layout import SPEC
from racer.physics.registry import usual_method
from racer.physics.tire.condition import condition_tires
from racer.physics.tire.dispatch import tire_units
from racer.physics.tire.interface import SlipMethod
from racer.roads.road import Road
from racer.sim.build.aero import build_aero
from racer.sim.build.chassis import SIDES, build_chassis, by_wheel, corner_masses
from racer.sim.build.powertrain import build_powertrain
from racer.sim.build.rubber import build_rubber, tires_vary
from racer.sim.build.stability import check_step
from racer.sim.pickling import Portable
from racer.tires.carcass import lay_cams
from racer.tires.compiling import plain_errors, rig_units
from racer.tires.tire import Tire, choose_method


@dataclass(frozen=True, eq=False)
class Build:
    """A setup, and all that is worked out from it at load time."""

    setup: Setup
    tires: tuple[Tire, Tire]  # front, rear
    method: SlipMethod  # the one that runs, after `auto` and any fallback
    spec: NDArray[np.void]  # one SPEC record
    road: Road

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"spec": Portable(self.spec)}

    def __repr__(self) -> str:
        return "{car} on {track}, {tire} as {tire_model}, method {method}".format(**self.summary)

    @property
    def method_label(self) -> str:
        """Name the method for a person, saying so if it stands in for the one asked for."""
        asked = self.setup.settings.physics.friction_circle_method
        fell_back = asked != AUTO and find_method(asked) is not self.method
        return self.method.label + " (no native)" * fell_back

    @property
    def summary(self) -> dict[str, str]:
        """Say which setup this is, for a report."""
        derivations = dict.fromkeys(str(tire.derivation) for tire in self.tires if tire.derivation)
        return {
            "car": self.setup.car.name,
            "track": self.setup.track.name,
            "tire": " / ".join(dict.fromkeys(tire.name for tire in self.tires)),
            "tire_model": self.tires[0].model,
            "method": self.method_label,
        } | ({"tire_set": " / ".join(derivations)} if derivations else {})


def units_for(setup: Setup) -> list[Compilable]:
    """Return what must be compiled for a setup to run."""
    track, model = setup.track, setup.tire_model
    shapes = bool(track.road.harmonics or track.road.patch or track.features)
    road = needs.road_units(bool(track.circuit or track.road.has_grid), track.road.has_grid, shapes)
    asked = setup.settings.physics.friction_circle_method
    method = usual_method(model) if asked == AUTO else find_method(asked)
    sources = [t.own_model for t in (setup.front_tire, setup.rear_tire) if not t.has_set(model)]
    on_rig = (
        rig_units(*sources, model) if sources or model.tables or method.needs_optimal_slips else []
    )
    ageing: list[Any] = [condition_tires] * tires_vary(setup)
    car = setup.car
    parts = needs.WITH_MOTORS * bool(car.motors) + needs.WITH_BUSHES * car.bends
    parts += needs.WITH_A_MAP * bool(car.aero.map.rows)
    return [*needs.EVERY_CAR, *parts, *ageing, *road, *tire_units(model, method), *on_rig]


def compile_for(setup: Setup) -> None:
    with plain_errors(*setup.users_parts):
        prepare(units_for(setup))


def build(setup: Setup, before: Build | None = None, compile_ahead: bool = True) -> Build:
    """Work out the tables, keeping the road of `before` if the track is the same."""
    settings, car = setup.settings, setup.car
    model = setup.tire_model.key
    if compile_ahead:
        compile_for(setup)
    tires = Tire(setup.front_tire, model), Tire(setup.rear_tire, model)
    method = choose_method(settings.physics.friction_circle_method, *(tire.set for tire in tires))

    table = np.zeros(1, SPEC)
    spec = table[0]
    spec["step"] = settings.physics.step
    spec["step_rate"] = round(1 / settings.physics.step, 6)
    for key in ("gravity", "grip", "air_density", "wind"):
        spec[key] = getattr(settings.environment, key)
    for key in settings.aids.__struct_fields__:
        spec[key] = getattr(settings.aids, key)
    spec["decision_steps"] = round(DECISION_TIME / settings.physics.step)
    loads = corner_masses(car) * STANDARD_GRAVITY
    for tire, wheels in zip(tires, (slice(0, 2), slice(2, 4)), strict=True):
        tire.set.mount(table["tire"], wheels, loads[wheels.start], method, raw=False)
        spec["tire"]["side"][wheels] = SIDES[wheels] * (
            -1 if tire.description.side == "right" else 1
        )
        if not (before and before.tires[wheels.start // 2].description == tire.description):
            _warn_of_misfit(tire, loads[wheels.start], setup.own_radii[wheels.start // 2], car)
    wheel_inertia = by_wheel(car.front.wheel_inertia, car.rear.wheel_inertia)
    spec["tire"]["spin_mass"] = wheel_inertia / spec["tire"]["radius"] ** 2
    build_aero(spec, car, build_chassis(spec, setup))
    build_powertrain(spec, car)
    lay_cams(spec["cams"], setup.front_tire, setup.rear_tire)
    build_rubber(spec, setup, tires)
    check_step(spec, car.name)

    road = before.road if before and before.setup.track == setup.track else Road(setup.track)
    return Build(setup, tires, method, table, road)


def _warn_of_misfit(tire: Tire, load: float, own_radius: float, car: Car) -> None:
    if not 0.3 * tire.nominal_load <= load <= 1.7 * tire.nominal_load:
        warn(
            f"{tire.name} is made for a load of {tire.nominal_load:.0f} N, but {car.name} puts "
            f"{load:.0f} N on it. Its curves may not hold there"
        )
    outer = load * (1 + 2 * car.body.cg_height / car.front.track)  # in a bend at 1 g
    if outer > (measured := tire.description.measured_load or outer):
        warn(
            f"{tire.name} was measured up to {measured:.0f} N (FZMAX), and {car.name} puts about "
            f"{outer:.0f} N on it in a bend. Its curves are extrapolated there"
        )
    change = tire.description.radius / own_radius - 1
    if abs(change) > 0.25:
        warn(
            f"{tire.name} has a radius of {tire.description.radius:.3f} m, {abs(change):.0%} "
            f"{'more' if change > 0 else 'less'} than {car.name} is built for"
        )
