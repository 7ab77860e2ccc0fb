"""The trained networks that judge positions, and the choice of CPU path for the kernels."""

cimport cython

import mmap
import os
from functools import cache
from pathlib import Path

from smallboard.errors import OptionError, quoted
from smallboard.games.grid import cells


cdef extern from *:
    """
    #include "networks/layout.h"
    #define KERNEL_SOURCE "networks/network.h"
    #include "kernels/each_target.h"
    static const Run small_kernels[] = EACH_TARGET(run_small);
    static const Run large_kernels[] = EACH_TARGET(run_large);
    """
    enum:
        SMALL_UNITS, SMALL_HEAD, LARGE_UNITS, LARGE_HEAD, PLANE, BIASES, FILE_WEIGHTS
        HEAD_ONE, TARGET_UNIT, HEAD_SHIFT, OUTPUT_SHIFT
    const Run small_kernels[]
    const Run large_kernels[]
    int best_target()

# In the order of the TARGET constants.
TARGETS = ("wide", "portable", "avx2", "avx512")
WEIGHTS = Path(__file__).with_name("weights")
SIDE = 9

# For training.
SHAPES = ((SMALL_UNITS, SMALL_HEAD), (LARGE_UNITS, LARGE_HEAD))
CONSTANTS = {
    "features": FEATURES, "point": POINT, "risk_aversion": RISK_AVERSION, "biases": BIASES,
    "head_one": HEAD_ONE, "target_unit": TARGET_UNIT, "head_shift": HEAD_SHIFT,
    "output_shift": OUTPUT_SHIFT, "file_weights": FILE_WEIGHTS,
}


def cpu_path():
    """The best kernels that this CPU runs, unless SMALLBOARD_CPU names lesser ones."""
    usable = TARGETS[1 : best_target() + 1]
    chosen = os.environ.get("SMALLBOARD_CPU") or usable[len(usable) - 1]
    if chosen not in usable:
        raise OptionError(
            f"SMALLBOARD_CPU is {quoted(chosen)}: this CPU runs {' or '.join(usable)}"
        )
    return chosen


def places_of(size):
    """Where the networks see each cell, on a 9x9 board: as far from its nearer edges as it is."""

    def place(line, lines):
        if 2 * line + 1 == lines:
            return SIDE // 2
        return line if 2 * line < lines else SIDE - lines + line

    return [
        place(row, size.height) * SIDE + place(column, size.width) for column, row in cells(size)
    ]


@cache
def _read(path):
    """Mapped memory is aligned, as the kernels need."""
    data = path.read_bytes()
    if len(data) != FILE_WEIGHTS * sizeof(int16_t):
        raise ValueError(f"{path} does not hold weights for this engine")
    memory = mmap.mmap(-1, len(data))
    memory.write(data)
    return memory


@cython.final
cdef class Networks:
    """The small and the large network of one file, for a board of one size."""

    def __init__(self, path, size):
        self.memory = _read(path)
        cdef const uint8_t[::1] view = self.memory
        self.weights = <const int16_t*>&view[0]
        self.places = (places_of(size) + [PLANE - 1] * PLANE)[:PLANE]
        cdef int target = TARGETS.index(cpu_path())
        self.kernels[0], self.kernels[1] = small_kernels[target], large_kernels[target]

    cdef void run(self, bint is_large, Head head, int target, Batch* batch) noexcept nogil:
        self.kernels[is_large](self.weights, self.places, batch, head, target)
