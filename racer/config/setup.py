"""Everything that a drive depends on, checked and immutable."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from racer.config.car import Car
from racer.config.settings import AUTO, Settings, find_method, find_model
from racer.config.tire import TireDescription
from racer.config.track import Track, as_recorded
from racer.physics.tire.interface import Part, TireModel

if TYPE_CHECKING:
    from racer.config.multibody.corner import Corner


@dataclass(frozen=True)
class Setup:
    settings: Settings
    car: Car
    front_tire: TireDescription
    rear_tire: TireDescription
    track: Track
    own_radii: tuple[float, float]  # m, of the car's own tires, which its gears and body suit
    corners: "tuple[Corner | None, Corner | None]" = (None, None)  # front and rear

    def drives_like(self, other: "Setup") -> bool:
        """Say whether two setups differ only in names, files and what is shown."""
        return self._substance() == other._substance()

    def shares_a_world_with(self, other: "Setup") -> bool:
        """Say whether two cars could race: in one place and weather, with tires ageing alike."""

        def world(setup: Setup) -> tuple[object, ...]:
            rules = replace(setup.settings.physics, tire_model=AUTO, friction_circle_method=AUTO)
            return setup.track, setup.settings.environment, rules

        return world(self) == world(other)

    def _substance(self) -> tuple[object, ...]:
        def bare(part: Any, **more: Any) -> Any:
            return replace(part, name="", description="", parameters={}, **more)

        axles = {
            name: replace(getattr(self.car, name), tire="", corner=None)
            for name in ("front", "rear")
        }
        body = replace(self.car.body, mesh="")
        parts = (
            bare(self.car, sensors=None, body=body, **axles),
            bare(self.front_tire),
            bare(self.rear_tire),
        )
        road = self.track.road
        road = replace(road, crg=as_recorded(road.crg), crg_friction=as_recorded(road.crg_friction))
        return (
            *parts,
            *(corner and corner.fingerprint for corner in self.corners),
            bare(self.track, road=road),
            self.settings.physics,
            self.settings.environment,
            self.settings.aids,
        )

    @property
    def tire_model(self) -> TireModel:
        """Return the model that all four wheels run."""
        choice = self.settings.physics.tire_model
        return self.front_tire.own_model if choice == AUTO else find_model(choice)

    @property
    def users_parts(self) -> list[Part]:
        """Return the model and the method, of those that are a user's own."""
        method = self.settings.physics.friction_circle_method
        parts = self.tire_model, *([] if method == AUTO else [find_method(method)])
        return [part for part in parts if part.digest]
