"""Sets up a process whose one job is to serve, for the gRPC server and the web server alike."""

import asyncio
import gc
import logging
import signal
import sys

log = logging.getLogger("smallboard_service")


def prepare_to_serve() -> asyncio.Queue[signal.Signals]:
    """Call once the server is built. The queue that is returned gets each signal to stop."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    # A line for every call, so leave out what it does not show.
    logging._srcfile = None
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    # The loop gives up the GIL at every read and write, and would wait 5 ms to have it back.
    sys.setswitchinterval(0.0002)
    # Or each full collection would pause every call while it walks the modules.
    gc.freeze()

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
