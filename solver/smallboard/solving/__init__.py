"""From a request to its answer. Begin with `core.py`."""
