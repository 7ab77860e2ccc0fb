"""Many positions at once, as a stream or as arrays."""
