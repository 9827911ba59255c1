"""The normal law of a contact, after Hunt and Crossley: for the car's hull and for model files."""

from typing import Any

from racer.physics.jit.kernels import leaf


@leaf
def contact_push(squeeze: Any, stiffness: Any, damping: Any, closing_speed: Any) -> Any:
    """Return δ^e (k + d δ̇), given δ^e. Where that is negative, the surfaces are parting freely."""
    return squeeze * (stiffness + damping * closing_speed)
