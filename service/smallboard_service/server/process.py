"""Sets up a process whose one job is to serve, for the gRPC server and the web server alike."""

import asyncio
import ctypes
import gc
import logging
import platform
import signal
import sys

from smallboard.proof.executors.threads import SearchThreads
from smallboard_service.server import priority

log = logging.getLogger("smallboard_service")

_M_MMAP_THRESHOLD = -3  # of malloc.h


def prepare_to_serve() -> asyncio.Queue[signal.Signals]:
    """Call once the server is built. The queue that is returned gets each signal to stop."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    # A line for every call, so leave out what it does not show.
    logging._srcfile = None
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    # The loop gives up the GIL at every read and write, and would wait 5 ms to have it back.
    sys.setswitchinterval(0.0002)
    SearchThreads.on_start = priority.lower_this_thread
    # Or each full collection would pause every call while it walks the modules.
    gc.freeze()
    if platform.libc_ver()[0] == "glibc":
        # Left alone, the threshold rises, and each thread's heap keeps the caches of past searches.
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 256 * 1024)

    signals: asyncio.Queue[signal.Signals] = asyncio.Queue()

    def receive(number: signal.Signals) -> None:
        log.info(f"stopping on {number.name}")
        signals.put_nowait(number)

    numbers = [signal.SIGTERM, signal.SIGINT]
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as it is under nohup
        numbers.append(signal.SIGHUP)
    for number in numbers:
        asyncio.get_running_loop().add_signal_handler(number, receive, number)
    return signals
