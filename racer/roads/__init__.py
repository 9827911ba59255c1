"""Circuits and analytic roads, sampled once for both the kernel and the picture."""
