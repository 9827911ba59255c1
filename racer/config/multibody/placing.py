"""Named points and frames, which may build on each other and on bodies, in any order."""

import graphlib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from racer.common import Numbers
from racer.config.document import Document, Key
from racer.config.errors import hint, quoted
from racer.config.multibody.fields import GLOBAL, GROUND, ORIGIN, UNTURNED, Quaternion, Triple
from racer.config.schema import Section, describe

Item = tuple[str, str]  # a section and a name


def _schema(name: str, fields: Mapping[str, tuple[Any, Any]]) -> Any:
    """`in` and `from` cannot be written as fields of a class."""
    listed = [(key, *field) for key, field in fields.items()]
    return msgspec.defstruct(name, listed, bases=(Section,), kw_only=True, frozen=True)


_NEEDED = msgspec.NODEFAULT
_POINT_FORMS = {
    "mirror": _schema("Mirror", {"mirror": (str, _NEEDED)}),
    "from": _schema("From", {"from": (str, _NEEDED), "offset": (Triple, _NEEDED)}),
    "in": _schema("Local", {"in": (str, _NEEDED), "local": (Triple, _NEEDED)}),
}
_PLAIN_POINT = _schema("Plain", {"value": (Triple, _NEEDED)})
_FRAME = _schema(
    "Frame",
    {
        "in": (str, GLOBAL),
        "origin": (Triple | str, ORIGIN),
        "orientation": (Quaternion | None, None),
        "z": (tuple[object, ...] | None, None),
        "x": (tuple[object, ...] | None, None),
    },
)
_POSE = _schema(
    "Pose", {"position": (Triple | str, ORIGIN), "orientation": (Quaternion | str, UNTURNED)}
)


class Place(NamedTuple):
    origin: Numbers
    axes: Numbers  # one in each column


_WORLD = Place(np.zeros(3), np.eye(3))


def unit(vector: ArrayLike) -> Numbers:
    scaled = np.divide(vector, np.abs(vector).max())  # so that no square overflows or vanishes
    return scaled / np.linalg.norm(scaled)


def axes_of(quaternion: ArrayLike) -> Numbers:
    """Return the rotation matrix of a quaternion of any length."""
    w, x, y, z = unit(quaternion)
    skew = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * (w * skew + skew @ skew)


def quaternion_of(axes: Numbers) -> Numbers:
    """Each row of this table is the quaternion times one of its parts; take the longest."""
    trace, skew = np.trace(axes), (axes - axes.T)[[2, 0, 1], [1, 2, 0]]
    table = np.block([[1 + trace, skew], [skew[:, None], axes + axes.T + (1 - trace) * np.eye(3)]])
    return unit(table[table.diagonal().argmax()])


class Places:
    def __init__(self, file: Document) -> None:
        self._file = file
        self._found: dict[Item, Place] = {}
        self.used: set[str] = set()
        self._definitions = dict(self._read())
        needs = {item: list(self._needs(item)) for item in self._definitions}
        try:
            for item in graphlib.TopologicalSorter(needs).static_order():
                self._found[item] = self._work_out(item)
        except graphlib.CycleError as error:
            loop = error.args[1]
            names = " -> ".join(name for _, name in loop[:10])
            raise file.error(loop[0], f"is placed by itself: {names}") from None

    def point(self, name: str, key: Key) -> Numbers:
        return self._found[self._find(name, key, "points", "frames")].origin

    def origin_of(self, point: str) -> Numbers:
        """Return where a point is, without counting that as a use."""
        return self._found["points", point].origin

    def orientation(self, name: str, key: Key) -> Numbers:
        return quaternion_of(self._found[self._find(name, key, "frames")].axes)

    def _read(self) -> Iterator[tuple[Item, Any]]:
        for section in ("points", "frames", "bodies"):
            for name, value in (self._file.get(section) or {}).items():
                key, schema = (section, name), _FRAME
                if section == "bodies":
                    schema, value = (
                        _POSE,
                        {k: value[k] for k in _POSE.__struct_fields__ if k in value},
                    )
                elif section == "points":
                    if name in (self._file.get("frames") or ()):
                        raise self._file.error(key, "a frame has this name too")
                    schema, value = self._point_form(key, value)
                yield key, describe(self._file.part(key, value), schema)

    def _point_form(self, key: Key, value: Any) -> tuple[Any, Any]:
        if isinstance(value, list):
            return _PLAIN_POINT, {"value": value}
        for word, schema in _POINT_FORMS.items():
            if isinstance(value, Mapping) and word in value:
                return schema, value
        forms = "[x, y, z], {mirror: p}, {from: p, offset: [...]} or {in: f, local: [...]}"
        raise self._file.error(key, f"a point is {forms}")

    def _find(self, name: str, key: Key, *sections: str) -> Item:
        found = [(section, name) for section in sections if (section, name) in self._definitions]
        if len(found) > 1:
            raise self._file.error(key, f"{quoted(name)} is both a frame and a body. Rename one")
        if not found:
            advice = hint(
                name, [known for section, known in self._definitions if section in sections]
            )
            problem = f"{quoted(name)} is not among the {' or '.join(sections)}. {advice}"
            raise self._file.error(key, problem)
        if found[0][0] != "bodies":
            self.used.add(name)
        return found[0]

    def _parent(self, item: Item) -> Item | None:
        name = getattr(self._definitions[item], "in", GLOBAL)
        if name in (GLOBAL, GROUND) and ("frames", name) not in self._definitions:
            return None
        return self._find(name, (*item, "in"), "frames", "bodies")

    def _needs(self, item: Item) -> Iterator[Item]:
        if parent := self._parent(item):
            yield parent
        for key, value in msgspec.structs.asdict(self._definitions[item]).items():
            sections = ("frames",) if key == "orientation" else ("points", "frames")
            for name in value if isinstance(value, tuple) else [value]:
                if isinstance(name, str) and key != "in":
                    yield self._find(name, (*item, key), *sections)

    def _work_out(self, item: Item) -> Place:
        given = msgspec.structs.asdict(self._definitions[item])
        parent = self._found[inside] if (inside := self._parent(item)) else _WORLD
        key, at = next((k, v) for k, v in given.items() if k != "in")
        if isinstance(at, str):
            origin = self.point(at, (*item, key)) + given.get("offset", 0)
            origin = origin * (1, -1, 1) + 0.0 if key == "mirror" else origin
        else:
            origin = parent.origin + parent.axes @ at
        return Place(origin, self._axes(item, given, parent.axes))

    def _axes(self, item: Item, given: dict[str, Any], parent: Numbers) -> Numbers:
        turn, key = given.get("orientation"), (*item, "orientation")
        if turn and (given.get("z") or given.get("x")):
            raise self._file.error(key, "give `orientation`, or else `z` and `x`")
        if isinstance(turn, str):
            return self._found["frames", turn].axes
        if turn and not any(turn):
            raise self._file.error(key, "a quaternion cannot be zero")
        if given.get("z") is None:
            return parent @ axes_of(turn or UNTURNED)
        z = self._direction(given["z"], (*item, "z"), parent)
        x = parent[:, int(abs(parent[:, 0] @ z) >= 0.9)]
        if given["x"] is not None:
            x = self._direction(given["x"], (*item, "x"), parent)
        if np.linalg.norm(y := np.cross(z, x)) < 1e-9:
            raise self._file.error((*item, "x"), "is parallel to z")
        return np.column_stack([np.cross(unit(y), z), unit(y), z])

    def _direction(self, given: tuple[Any, ...], key: Key, parent: Numbers) -> Numbers:
        if len(given) == 2 and all(isinstance(name, str) for name in given):
            vector = self.point(given[1], key) - self.point(given[0], key)
        else:
            vector = parent @ describe(self._file.part(key, {"value": given}), _PLAIN_POINT).value
        if not vector.any():
            raise self._file.error(key, "a direction cannot be zero")
        return unit(vector)
