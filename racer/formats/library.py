"""Finding settings, cars, tires and tracks by name or path, and following `extends`."""

from dataclasses import dataclass
from pathlib import Path

from racer.config.document import Document
from racer.config.errors import DEEPEST_NESTING, InputError, hint, quoted
from racer.folders import BUNDLED
from racer.formats.tir import read_tir
from racer.formats.toml import read_toml


@dataclass(frozen=True)
class Kind:
    """A kind of file."""

    noun: str
    folder: Path  # of the bundled ones
    references: tuple[tuple[str, ...], ...] = ()  # keys that name another file

    def bundled(self) -> dict[str, Path]:
        return {path.stem: path for path in sorted(self.folder.glob("*.toml"))}


SETTINGS = Kind(
    "settings file", BUNDLED / "assets", (("race", "car"), ("race", "track"), ("race", "tire"))
)
CAR = Kind("car", BUNDLED / "cars", (("front", "tire"), ("rear", "tire")))
TIRE = Kind("tire", BUNDLED / "cars" / "tires")
TRACK = Kind("track", BUNDLED / "tracks")


def _is_name(reference: str) -> bool:
    return not any(mark in reference for mark in "./\\")


def anchored(reference: str, folder: Path) -> str:
    """Return a reference that means the same from any working folder."""
    if _is_name(reference):
        return reference
    path = Path(reference)
    return str((path.expanduser() if reference.startswith("~/") else folder / path).absolute())


def find(kind: Kind, reference: str) -> Path:
    """Return the file that a bundled name or a path stands for."""
    bundled = kind.bundled()
    if reference in bundled:
        return bundled[reference]
    path = Path(reference)
    try:
        if path.exists():
            return path
        siblings = [p.name for p in path.parent.glob("*") if p.suffix.lower() in (".toml", ".tir")]
    except (OSError, ValueError):
        siblings = []
    if _is_name(reference):
        advice = hint(reference, [*bundled, *siblings])
        raise InputError(f"there is no {kind.noun} {quoted(reference)}. {advice}")
    raise InputError(f"{path}: there is no such file. {hint(path.name, siblings)}".rstrip())


def load(kind: Kind, reference: str, chain: tuple[Path, ...] = ()) -> Document:
    """Read a file, laid over the files that it extends. Its references become absolute."""
    path = find(kind, reference)
    if path.resolve() in chain:
        raise InputError(f"{path} extends itself")
    if len(chain) > DEEPEST_NESTING:
        raise InputError(f"a chain of `extends` may be at most {DEEPEST_NESTING} deep")
    if path.suffix.lower() == ".tir":
        if kind is not TIRE:
            raise InputError(f"{path}: is a tire file, not a {kind.noun}")
        return read_tir(path)
    values = dict(read_toml(path).values)
    base_keys = ("tir", "extends") if kind is TIRE else ("extends",)
    bases = {key: values.pop(key) for key in base_keys if key in values}
    named = values if kind is SETTINGS else {"name": path.stem} | values
    document = Document(named, str(path))
    for place in kind.references:
        if isinstance(target := document.get(*place), str):
            document = document.with_value(place, anchored(target, path.parent), str(path))
    for key, base in bases.items():
        if not isinstance(base, str):
            raise document.error((key,), f"expected a name or a path, not {quoted(base)}")
        try:
            parent = load(kind, anchored(base, path.parent), (*chain, path.resolve()))
        except InputError as error:
            raise (error if chain else document.error((key,), str(error))) from None
        document = document.over(parent)
    return document
