import pygame
import pytest

from racer.render.cameras import ChaseCamera
from racer.render.gl.canvas import GlCanvas
from racer.render.plan.view import PlanView
from racer.render.scene import NO_EFFECTS
from tests.render.seeing import SIZE, seen_from
from tests.support import lacking


@pytest.fixture(scope="module")
def canvas():
    try:
        canvas = GlCanvas.off_screen(SIZE)
    except Exception as error:
        if "GLSL" in str(error):
            raise
        lacking(f"there is no OpenGL driver: {error}")
    yield canvas
    canvas.release()


@pytest.fixture(params=["3d", "plan"])
def picture(request):
    """Return a function from a scene to its pixels, by x and y."""
    canvas = request.getfixturevalue("canvas") if request.param == "3d" else None

    def draw(scene, effects=NO_EFFECTS):
        if not canvas:
            return pygame.surfarray.array3d(PlanView().draw(scene, SIZE, effects)).astype(int)
        return seen_from(canvas, scene, ChaseCamera().follow(scene), effects)

    return draw
