"""The code that proto/generate writes from solver.proto."""
