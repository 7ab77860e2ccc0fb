"""The top of a proof: a graph of its costly positions, whose leaves are jobs for the engine."""
