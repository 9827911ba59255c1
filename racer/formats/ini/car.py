"""A Racer car.ini, as one of our cars with its two tires."""

from racer.config.car import Car
from racer.formats.conversion import Conversion
from racer.formats.ini import chassis
from racer.formats.ini.axles import find_axles
from racer.formats.ini.curve import find_beside
from racer.formats.ini.driveline import put_brakes, put_driveline
from racer.formats.ini.engine import put_engine
from racer.formats.ini.ignored import list_ignored
from racer.formats.ini.importer import Draft, Importer
from racer.formats.ini.stance import find_stance
from racer.formats.ini.syntax import Ini, read_ini
from racer.formats.ini.tires import convert_tire

BLOCKS = ("body", "engine", "gearbox", "susp0", "wheel0", "car.name", "car.wheels")  # any marks it


def _with_default_car(ini: Ini) -> Importer:
    """In Racer's own folder of cars, the one called `default` fills in for all the others."""
    default = find_beside(ini.path.resolve().parent.parent, "default/car.ini")
    if default is None or default.samefile(ini.path):
        return Importer(ini)
    importer = Importer(ini, read_ini(default))
    importer.assume("keys that the file lacks come from ../default/car.ini, as in Racer")
    return importer


def convert_car(ini: Ini) -> Conversion:
    importer = _with_default_car(ini)
    car = Draft(importer)
    name = importer.word("car.name") or ini.path.resolve().parent.name
    car.put("name", name)
    if about := ", ".join(filter(None, map(importer.text, ("car.year", "car.credits")))):
        car.put("description", about)

    axles = find_axles(importer)
    stance = find_stance(importer, *axles)
    chassis.put_body(importer, car, stance)
    bars = chassis.anti_roll_bars(importer, stance)
    for corner in stance.corners:
        axle = corner.axle.name
        car.put(f"{axle}.tire", f"{ini.path.absolute()}#{axle}")
        chassis.put_suspension(importer, car, corner, bars[axle])
    chassis.put_steering(importer, car, stance)
    put_engine(importer, car)
    put_driveline(importer, car, axles)
    put_brakes(importer, car, axles)
    chassis.put_aero(importer, car, stance)
    tires = {corner.axle.name: convert_tire(importer, corner, name) for corner in stance.corners}
    importer.assume("the tires are mirrored on the right, so that their offsets cancel")
    importer.assume("tire damping, stop stiffness, caster trail, launch and the aids are our own")
    return Conversion(
        "car",
        Car,
        car.document(),
        importer.inputs,
        list_ignored(importer),
        assumed=list(dict.fromkeys(importer.assumed)),
        doubts=list(dict.fromkeys(importer.doubts)),
        warnings=importer.warnings,
        tires=tires,
    )
