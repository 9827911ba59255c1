"""Racer describes four corners, in any order. We describe two axles, alike on both sides."""

from dataclasses import dataclass

from racer.formats.ini.importer import LARGEST, Importer


@dataclass(frozen=True)
class Axle:
    """Its keys hold `{}` in place of the wheel's number, as in `susp{}.k`."""

    importer: Importer
    name: str  # front or rear
    wheels: tuple[int, int]  # Racer's numbers: left, right
    forward: float  # m ahead of the model's origin
    track: float  # m

    def key(self, key: str) -> str:
        return key.format(self.wheels[0])

    def sides(self, key: str, least: float = -LARGEST, most: float = LARGEST) -> list[float | None]:
        return [self.importer.given(key.format(wheel), least, most) for wheel in self.wheels]

    def given(self, key: str, least: float = -LARGEST, most: float = LARGEST) -> float | None:
        """Return the mean of the two sides, or None if neither has the key."""
        left, right = sides = self.sides(key, least, most)
        found = [value for value in sides if value is not None]
        mean = sum(found) / len(found) if found else None
        if left != right:
            self.importer.assume(f"{self._both(key)} differ: took {mean:.5g} for both")
        return mean

    def needed(self, key: str, least: float = -LARGEST, most: float = LARGEST) -> float:
        if (value := self.given(key, least, most)) is None:
            raise self.importer.missing(self.key(key))
        return value

    def number(
        self, key: str, default: float, least: float = -LARGEST, most: float = LARGEST
    ) -> float:
        if (value := self.given(key, least, most)) is None:
            self.importer.assume(f"{self._both(key)} are missing: took {default:.6g}")
        return default if value is None else value

    def _both(self, key: str) -> str:
        return " and ".join(key.format(wheel) for wheel in self.wheels)


def find_axles(importer: Importer) -> tuple[Axle, Axle]:
    """Pair the wheels by where they are. Racer's x is to the left, and its z forward."""
    if (count := importer.whole("car.wheels")) not in (None, 4):
        raise importer.error("car.wheels", f"only a car with 4 wheels can be driven, not {count}")
    x, z = (
        [
            importer.needed(f"susp{n}.{axis}", -20, 20)
            + (importer.given(f"wheel{n}.{axis}", -20, 20) or 0)
            for n in range(4)
        ]
        for axis in "xz"
    )
    from_front = sorted(range(4), key=lambda n: -z[n])
    axles = []
    for name, pair in (("front", from_front[:2]), ("rear", from_front[2:])):
        left, right = sorted(pair, key=lambda n: -x[n])
        track = x[left] - x[right]
        if track < 0.3:
            problem = f"the {name} wheels must be at least 0.3 m apart, not {track:.3g}"
            raise importer.error(f"susp{right}.x", problem)
        if abs(x[left] + x[right]) > 1e-3 or abs(z[left] - z[right]) > 1e-3:
            importer.assume(f"the {name} wheels are moved to mirror each other, at the same track")
        axles.append(Axle(importer, name, (left, right), (z[left] + z[right]) / 2, track))
    front, rear = axles
    if (wheelbase := front.forward - rear.forward) < 0.5:
        problem = f"the axles must be at least 0.5 m apart, not {wheelbase:.3g}"
        raise importer.error(rear.key("susp{}.z"), problem)
    return front, rear
