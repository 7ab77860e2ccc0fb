"""Makes the engine's threads give way to the rest of the server, on Linux.

Only they may. A thread that often holds the GIL would keep it from the loop while it waited for a
core. On other systems a thread has no priority of its own.
"""

import os
import sys
import threading
from contextlib import suppress
from weakref import WeakSet

_lowered = WeakSet[threading.Thread]()


def lower_this_thread() -> None:
    if sys.platform == "linux":
        os.nice(5)
        _lowered.add(threading.current_thread())


def leave_searches_only_idle_time() -> None:
    """For the rest of those now running, as a process cannot undo it.

    grpcio wakes two threads in turn to take in each call. Even a lowered thread makes each wait out
    its time slice, which holds a server to some 200 calls a second. This is not the default, as
    any other busy program would then starve the searches.
    """
    if sys.platform == "linux":
        with suppress(KeyError):
            while thread := _lowered.pop():
                if thread.is_alive() and thread.native_id:
                    with suppress(OSError):  # it has just ended, or a sandbox has no such policy
                        os.sched_setscheduler(thread.native_id, os.SCHED_IDLE, os.sched_param(0))
