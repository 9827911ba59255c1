"""Recordings: the journal, its stored schema, writing, reading and replay."""
