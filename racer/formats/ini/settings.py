"""Racer's racer.ini and debug.ini, as our settings."""

from racer.config.errors import quoted
from racer.config.settings import Settings
from racer.formats.conversion import Conversion
from racer.formats.ini.ignored import list_ignored
from racer.formats.ini.importer import Draft, Importer
from racer.formats.ini.syntax import Ini

BLOCKS = ("environment", "assist", "ini", "dev", "timing", "dbg_car", "car")  # any marks them
_UNCOMBINED = 2  # the method that leaves both pure forces as they are


def _put_method(importer: Importer, settings: Draft) -> None:
    for block in ("dbg_car", "car"):  # Racer 0.9's place, and 0.5's
        switch, key = f"{block}.apply_friction_circle", f"{block}.friction_circle_method"
        if importer.given(switch) == 0:
            importer.assume(f"{switch}=0 is method {_UNCOMBINED}, which combines nothing")
            settings.put("physics.friction_circle_method", _UNCOMBINED, switch)
            return
        if (method := importer.whole(key)) is not None:
            settings.put("physics.friction_circle_method", method, key)
            return
    importer.assume("there is no friction_circle_method, so ours stays. 0.5 has it in debug.ini")


def convert_settings(ini: Ini) -> Conversion:
    importer = Importer(ini)
    settings = Draft(importer)
    _put_method(importer, settings)
    for key in ("environment.gravity", "environment.air_density"):
        if (value := importer.given(key)) is not None:
            settings.put(key, value, key)
    if (clutch := importer.given("assist.auto_clutch")) is not None:
        settings.put("aids.auto_clutch", bool(clutch), "assist.auto_clutch")
    if importer.given("assist.auto_shift"):
        settings.put("aids.auto_shift", True, "assist.auto_shift")
    elif importer.has("assist.auto_shift"):
        importer.assume("aids.auto_shift stays as it is: Racer 0.5 does not act on auto_shift=0")

    not_ours = [
        f"{key}={quoted(name)}: Racer's names are not ours. Use {flag}"
        for key, flag in (("dev.car", "--car with its folder"), ("ini.track", "--track"))
        if (name := importer.word(key))
    ]
    return Conversion(
        "settings file",
        Settings,
        settings.document(),
        importer.inputs,
        [*not_ours, *list_ignored(importer)],
        importer.assumed,
        doubts=list(dict.fromkeys(importer.doubts)),
    )
