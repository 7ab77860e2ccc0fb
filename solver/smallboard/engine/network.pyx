"""The fitted networks that judge positions, and the choice of CPU path for the kernels."""

from libc.string cimport memcpy

import json
import os
from functools import cache
from pathlib import Path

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
UNITS_PER_POINT, FEATURE_COUNT, HIDDEN_UNITS = POINT, FEATURES, HIDDEN
WEIGHTS = Path(__file__).with_name("weights")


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
def packed_networks(name):
    cdef Networks networks = json.loads((WEIGHTS / f"{name}.json").read_text())
    return (<char*>&networks)[: sizeof(Networks)]


cdef void load_networks(Networks* networks, str name) except *:
    cdef bytes packed = packed_networks(name)
    memcpy(networks, <char*>packed, sizeof(Networks))


cdef void evaluate(const Weights* weights, Batch* batch, int target, int path) noexcept nogil:
    evaluate_kernels[path](weights, batch, target)
