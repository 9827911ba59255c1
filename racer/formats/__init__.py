"""Files to and from descriptions."""
