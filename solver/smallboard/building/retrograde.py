"""Builds a complete table by retrograde analysis, after finding the reachable positions."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from smallboard.building.replacing import checked_output
from smallboard.building.workspace import Arrays, folder_for, workspace_for
from smallboard.errors import OptionError
from smallboard.machine import machine_memory
from smallboard.options import memory_bytes, memory_text, thread_count
from smallboard.saving import OnProgress
from smallboard.tables.coverage import Coverage
from smallboard.tables.formats import archive, complete
from smallboard.tables.retrograde.layers import Layers
from smallboard.tables.retrograde.rules import rules_for
from smallboard.tables.retrograde.slots import Slots
from smallboard.tables.retrograde.sweeps import Sweeper, backward_steps, forward_steps

_ARRAYS = {"states": np.uint8, "margins": np.int8, "notes": np.int8}
_BYTES_PER_ROW = 12


def build_complete(
    coverage: Coverage,
    output: Path,
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    force: bool = False,
    on_progress: OnProgress = lambda *_: None,
) -> None:
    threads = thread_count(threads)
    file = checked_output(output, coverage, coverage.command(), force)
    slots = _slots_that_fit(coverage, output, memory)
    steps = forward_steps(coverage.size.area) + backward_steps(coverage.size.area)

    with workspace_for(file, coverage.command()) as workspace:
        work = workspace.load() or _blank_work(slots)
        states, margins, notes = (work[name] for name in _ARRAYS)
        layers = Layers(slots, states, margins, notes)
        with Sweeper(slots, threads) as sweeper:
            for step in steps[int(work["steps_done"]) :]:
                on_progress("layers", int(work["steps_done"]), len(steps))
                sweeper.take(step, layers)
                work["steps_done"][...] += 1
                workspace.save_if_due(lambda: work)
        layers.tidy()

        def blocks() -> Iterator[bytes]:
            for number, block in enumerate(complete.blocks_of(states, margins)):
                on_progress("blocks", number, -(-slots.total // complete.BLOCK_SLOTS))
                yield block

        positions = int(np.bitwise_count(states, out=notes.view(np.uint8)).sum())
        own_fields: dict[str, object] = {"firsts": []}
        archive.write(
            workspace.draft, coverage, coverage.command(), positions, blocks(), 1, own_fields
        )


def _blank_work(slots: Slots) -> Arrays:
    arrays: Arrays = {name: np.zeros(slots.total, kind) for name, kind in _ARRAYS.items()}
    return {**arrays, "steps_done": np.array(0)}


def _slots_that_fit(coverage: Coverage, output: Path, memory: int | str | None) -> Slots:
    def refusal(cause: str) -> OptionError:
        return OptionError(
            f"a complete table of {coverage.game.title} {coverage.size} {cause}: "
            "choose a smaller board, or add --plies N for a book"
        )

    allowed = machine_memory() if memory is None else memory_bytes(memory)
    try:
        slots = Slots(rules_for(coverage.game, coverage.size))
    except OverflowError:
        raise refusal("is too big for the table format's limit of 2^32 slots") from None
    work = len(_ARRAYS) * slots.total
    needed = work + _BYTES_PER_ROW * slots.rows
    if needed > allowed:
        raise refusal(f"needs {memory_text(needed)} of memory, and may use {memory_text(allowed)}")
    # Saved work is replaced by writing the new beside the old.
    own = sum(path.stat().st_size for path in folder_for(output).glob("*"))
    free = shutil.disk_usage(folder_for(output).parent).free + own
    if 2 * work > free:
        needs = f"needs {memory_text(2 * work)} of disk while it is built"
        raise refusal(f"{needs}, not {memory_text(free)}")
    return slots
