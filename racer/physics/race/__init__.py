"""Cars that share a circuit: their step, slipstreams, standings and racecraft."""
