"""The controls of each step: from a table, or from the computer driver."""
