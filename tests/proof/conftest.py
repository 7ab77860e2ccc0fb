import threading

import pytest

from smallboard.proof.coordinator import Coordinator


@pytest.fixture
def stop_after(monkeypatch):
    """Gives an event that is set once so many more jobs have started."""
    start, stop, left = Coordinator._start, threading.Event(), [0]

    def counting(*arguments):
        start(*arguments)
        left[0] -= 1
        if left[0] == 0:
            stop.set()

    def after(jobs):
        left[0] = jobs
        stop.clear()
        return stop

    monkeypatch.setattr(Coordinator, "_start", counting)
    return after
