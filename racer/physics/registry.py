"""Every tire model and combined-slip method. Flags, keys and tests all start from here."""

from racer.physics.methods import gafvert, genta, similarity, slip_vector, uncombined, vector
from racer.physics.models import brush, mf52, mf61, pacejka89, pacejka94, spring3d
from racer.physics.tire.parts import SlipMethod, ask_pure

NATIVE = SlipMethod(101, "native", "The model's own combined slip, or else 8", ask_pure, None)
DEFAULT_METHOD = gafvert.METHOD

MODELS = (pacejka89.MODEL, pacejka94.MODEL, mf52.MODEL, mf61.MODEL, spring3d.MODEL, brush.MODEL)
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
