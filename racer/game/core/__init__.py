"""A drive's own parts, which need no window."""
