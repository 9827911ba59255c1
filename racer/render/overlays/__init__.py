"""The instruments that are drawn over either view."""
