"""The road from above. It needs no OpenGL."""
