"""Checks the options of a search, and finds their defaults on this machine."""

import math
import os
import re
from numbers import Real
from pathlib import Path

from smallboard.errors import OptionError, quoted

MOST_THREADS = 1024
LEAST_MEMORY = 1 << 10

_AMOUNT = re.compile(r"([0-9]{1,15}(?:\.[0-9]{1,15})?) ?(?:([KMGT])(?:I?B)?|B)?", re.IGNORECASE)
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def check_komi(komi: float) -> None:
    if not _is_number(komi) or not abs(komi) <= 1000 or komi * 2 % 1:
        raise OptionError(
            f"komi must be a whole or half number from -1000 to 1000, not {quoted(komi)}"
        )


def check_time_limit(seconds: float | None) -> None:
    if seconds is not None and not (_is_number(seconds) and 0 <= seconds <= math.inf):
        raise OptionError(f"the time limit must be 0 seconds or more, not {quoted(seconds)}")


def thread_count(threads: int | None) -> int:
    """`threads`, checked; by default the cores that this process may use."""
    if threads is None:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    if type(threads) is not int or not 1 <= threads <= MOST_THREADS:
        raise OptionError(
            f"threads must be a whole number from 1 to {MOST_THREADS}, not {quoted(threads)}"
        )
    return threads


def memory_bytes(memory: int | str | None) -> int:
    """`memory` in bytes, checked; by default a quarter of the machine's."""
    available = machine_memory()
    if memory is None:
        return available // 4
    match = _AMOUNT.fullmatch(str(memory).strip())
    if match is None:
        raise OptionError(f"cannot read the memory size {quoted(memory)}: write it like 512M or 4G")
    amount = int(float(match[1]) * (1 << 10 * " KMGT".index((match[2] or " ").upper())))
    if amount < LEAST_MEMORY:
        raise OptionError(f"memory {memory} is under 1K: give it a unit, as in 512M")
    if amount > available:
        raise OptionError(
            f"memory {memory} is more than this machine's {available / (1 << 30):.1f}G: "
            "ask for less"
        )
    return amount


def machine_memory() -> int:
    """The machine's memory in bytes, or the limit of the container that this process is in."""
    amounts = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for path in map(Path, _CONTAINER_LIMITS):
        if os.access(path, os.R_OK) and (limit := path.read_text().strip()).isdigit():
            amounts.append(int(limit))
    return min(amounts)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)
