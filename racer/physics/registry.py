"""Every tire model and combined-slip method. Flags, keys and tests all start from here."""

from racer.physics.methods import gafvert, genta, similarity, slip_vector, uncombined, vector
from racer.physics.models import mf52, pacejka89
from racer.physics.tire.parts import SlipMethod, ask_pure

NATIVE = SlipMethod(101, "native", "The model's own combined slip, or else 8", ask_pure, None)
DEFAULT_METHOD = gafvert.METHOD

MODELS = (pacejka89.MODEL, mf52.MODEL)
METHODS = (
    genta.METHOD,
    vector.METHOD,
    uncombined.METHOD,
    slip_vector.METHOD,
    gafvert.METHOD,
    similarity.METHOD,
    NATIVE,
)

MODELS_BY_NAME = {model.name: model for model in MODELS}
