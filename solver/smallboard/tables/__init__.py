"""Tables of solved positions: their formats, look-up and export. See docs/reference/tables.md."""
