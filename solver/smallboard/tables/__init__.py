"""Tables of solved positions: build, store, look up, verify, export. See docs/formats/tables.md."""
