"""The channels and the energy ledger."""
