"""Drawing with OpenGL 3.3. Only this package imports moderngl."""
