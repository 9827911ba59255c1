"""The bundled corners' curves, which spare a new user the solver's compiling.

After changing a corner or the rig, write them again: python -m tests.multibody.measured
"""

import json

from racer.formats.library import CAR
from racer.formats.sources import Sources
from racer.sim.build.corners import MEASURED, measure


def fresh():
    setups = (Sources.chosen(car=name).resolve() for name in CAR.bundled())
    corners = (corner for setup in setups for corner in setup.corners if corner)
    return {
        corner.fingerprint: {name: values.tolist() for name, values in measure(corner).items()}
        for corner in corners
    }


if __name__ == "__main__":
    MEASURED.write_text(json.dumps(fresh()).replace('], "', '],\n"') + "\n", "utf-8")
