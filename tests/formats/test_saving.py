"""Every kind of file reads the same, however an editor or a spreadsheet saved it."""

import re

import pytest

from racer.formats.controls import read_controls
from racer.formats.measurements import read_measurements
from racer.formats.sources import Sources
from tests.samples import SAMPLES, write_samples
from tests.support import ENCODINGS

pytestmark = pytest.mark.filterwarnings("ignore:.*(ignored or assumed|is made for|has a radius)")


def read(path):
    if path.name == "controls.csv":
        return {name: list(values) for name, values in read_controls(path).columns.items()}
    if path.name == "rig.csv":
        return {name: list(values) for name, values in read_measurements(path).items()}
    if path.stem == "racer":
        return Sources.read([path]).resolve()
    if path.stem in ("car", "torque"):
        return Sources.chosen(car=path if path.stem == "car" else path.parent).resolve()
    return Sources.chosen(**{"tire" if path.stem in ("tire", "my") else "track": path}).resolve()


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "Mes données (copie 2)").mkdir()
    write_samples(folder)
    return folder


@pytest.mark.parametrize("name", SAMPLES)
def test_every_encoding_and_line_end(folder, name):
    # Comments may hold letters that Latin-1 lacks.
    clean, text = read(folder / name), SAMPLES[name].encode("latin-1", "replace").decode("latin-1")
    for way, encode in ENCODINGS.items():
        (folder / name).write_bytes(encode(text))
        assert read(folder / name) == clean, way


def each_row(change):
    return lambda text: "".join(f"{change(row.split(','))}\n" for row in text.splitlines())


SPREADSHEETS = {
    "semicolons and decimal commas": each_row(lambda cells: ";".join(cells).replace(".", ",")),
    "tabs": each_row("\t".join),
    "aligned by spaces": each_row(lambda cells: "".join(f"{cell:>16}" for cell in cells)),
    "quoted": each_row(lambda cells: ",".join(f'"{cell}"' for cell in cells)),
    "columns reversed": each_row(lambda cells: ",".join(reversed(cells))),
    "an index and an empty column": each_row(lambda cells: ",".join(["", *cells, ""])),
    "blank rows": each_row(lambda cells: ",".join(cells) + "\n" + "," * len(cells) + "\n"),
    "a title": lambda text: f"Essai n° 7, 3 mai\n\n{text}",
    "capitals": lambda text: text.upper(),
    "a real minus": lambda text: re.sub(r"(?<!e)-", "−", text),
}


@pytest.mark.parametrize("name", [name for name in SAMPLES if name.endswith(".csv")])
def test_every_way_to_save_a_table(folder, name):
    clean = read(folder / name)
    for way, save in SPREADSHEETS.items():
        (folder / name).write_text(save(SAMPLES[name]), "utf-8")
        assert read(folder / name) == clean, way
