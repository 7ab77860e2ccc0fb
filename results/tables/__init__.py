"""The published tables, which are installed with smallboard as the package smallboard_tables."""
