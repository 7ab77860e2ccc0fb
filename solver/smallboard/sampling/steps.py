"""Long work in steps of about a second, between which it is saved."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from smallboard.building.workspace import Arrays, Workspace

FIRST_STEP, LONGEST_STEP = 8, 8192
_SECONDS_PER_STEP = 1.0


class Stage:
    """One stage of a sample. What it saves goes beside what the `earlier` stage did."""

    def __init__(self, workspace: Workspace, earlier: Arrays | None = None) -> None:
        self.saved = workspace.load() or {}
        """By an earlier run."""
        self.rows = FIRST_STEP
        """How many the next step should take. No result may depend on it."""
        self._workspace, self._earlier = workspace, earlier or {}

    @contextmanager
    def step(self, arrays: Callable[[], Arrays]) -> Iterator[None]:
        began = monotonic()
        yield
        self._workspace.save_if_due(lambda: {**self.saved, **self._earlier, **arrays()})
        if monotonic() - began < _SECONDS_PER_STEP / 2:
            self.rows = min(2 * self.rows, LONGEST_STEP)
