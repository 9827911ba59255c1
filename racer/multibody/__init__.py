"""The solver for model files, and the suspension rig.

Elements write their equations once, in Python, on symbols. That leaves a tape of operations, with
exact derivatives, which one compiled kernel plays. So a new model needs no new compilation.
"""
