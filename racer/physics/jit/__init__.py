"""All that touches numba's insides: compiling, caching, lanes, records, calls by address."""
