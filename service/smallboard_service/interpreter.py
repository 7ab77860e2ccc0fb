"""Sets Python up for a process whose one job is to serve."""

import gc
import sys


def tune_for_serving() -> None:
    """Call once the server is built, and before its first call."""
    # The loop gives up the GIL at every read and write, and would wait 5 ms to have it back.
    sys.setswitchinterval(0.0002)
    # Or each full collection would pause every call while it walks the modules.
    gc.freeze()
