"""Cheap positions, one or many, solved in compiled code with no proof graph above them."""
