"""Simulation: kernel tables from a setup, a settled start, stepping and the journal."""
