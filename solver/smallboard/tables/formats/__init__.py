"""The files that hold tables, in every format that a release has written."""
