"""Compiled kernels (numbers in, numbers out), the channel table and the model registry."""
