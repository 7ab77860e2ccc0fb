"""The fitted networks that judge positions, and the choice of CPU path for the kernels."""

import json
import os
from functools import cache
from importlib.resources import files

from smallboard.errors import OptionError, quoted


cdef extern from *:
    """
    #define KERNEL_SOURCE "network.h"
    #include "each_target.h"
    static const Evaluate evaluate_kernels[] = EACH_TARGET(evaluate);
    """
    const Evaluate evaluate_kernels[]
    int best_target()

# In the order of the TARGET constants.
TARGETS = ("wide", "portable", "avx2", "avx512")
UNITS_PER_POINT = POINT


def cpu_path():
    """The best kernels that this CPU runs, unless SMALLBOARD_CPU names lesser ones."""
    usable = TARGETS[1 : best_target() + 1]
    chosen = os.environ.get("SMALLBOARD_CPU") or usable[len(usable) - 1]
    if chosen not in usable:
        raise OptionError(
            f"SMALLBOARD_CPU is {quoted(chosen)}: this CPU runs {' or '.join(usable)}"
        )
    return chosen


@cache
def network_named(name):
    return Network(json.loads((files("smallboard.engine") / f"weights/{name}.json").read_text()))


cdef class Network:
    def __init__(self, layers):
        self.weights.input = layers["input"]
        self.weights.bias = layers["bias"]
        self.weights.output = layers["output"]
        self.weights.offset = layers["offset"]

    cdef void evaluate(self, Batch* batch, int target) noexcept nogil:
        evaluate_kernels[target](&self.weights, batch)
