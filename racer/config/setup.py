"""Everything that a drive depends on, checked and immutable."""

from dataclasses import dataclass

from racer.config.car import Car
from racer.config.settings import AUTO, Settings, find_model
from racer.config.tire import TireDescription
from racer.config.track import Track
from racer.physics.tire.parts import TireModel


@dataclass(frozen=True)
class Setup:
    settings: Settings
    car: Car
    front_tire: TireDescription
    rear_tire: TireDescription
    track: Track
    own_radii: tuple[float, float]  # m, of the car's own tires, which its gears and body suit

    @property
    def tire_model(self) -> TireModel:
        """Return the model that all four wheels run."""
        choice = self.settings.physics.tire_model
        return self.front_tire.own_model if choice == AUTO else find_model(choice)
