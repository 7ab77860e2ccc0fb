"""Checks the options of a search."""

import math
import re
from numbers import Integral, Real

from smallboard.errors import OptionError, quoted
from smallboard.machine import machine_memory, usable_cores

MOST_THREADS = 1024
LEAST_MEMORY = 1 << 10
MOST_NODES = 1 << 62  # a higher limit is no different

_AMOUNT = re.compile(r"([0-9]{1,15}(?:\.[0-9]{1,15})?) ?(?:([KMGT])(?:I?B)?|B)?", re.IGNORECASE)


def check_komi(komi: float) -> None:
    if not _is_number(komi) or not abs(komi) <= 1000 or komi * 2 % 1:
        raise OptionError(
            f"komi must be a whole or half number from -1000 to 1000, not {quoted(komi)}"
        )


def check_time_limit(seconds: float | None, name: str = "the time limit") -> None:
    if seconds is not None and not (_is_number(seconds) and 0 <= seconds <= math.inf):
        raise OptionError(f"{name} must be 0 seconds or more, not {quoted(seconds)}")


def check_node_limit(nodes: int | None) -> None:
    if nodes is not None and not (_is_whole(nodes) and nodes >= 0):
        raise OptionError(f"the node limit must be a whole number, 0 or more, not {quoted(nodes)}")


def check_limits(
    time_limit: float | None, node_limit: int | None, soft_time_limit: float | None = None
) -> None:
    check_time_limit(time_limit)
    check_node_limit(node_limit)
    check_time_limit(soft_time_limit, "the soft time limit")


def check_whole(name: str, value: object, least: int, most: int | None = None) -> None:
    if type(value) is not int or value < least or (most is not None and value > most):
        span = f"from {least}" if most is None else f"from {least} to {most}"
        raise OptionError(f"{name} must be a whole number {span}, not {quoted(value)}")


def check_top(top: int | None) -> None:
    if top is not None and not (_is_whole(top) and top >= 1):
        raise OptionError(f"top must be a whole number, 1 or more, not {quoted(top)}")


def thread_count(threads: int | None) -> int:
    """`threads`, checked; by default the cores that this process may use."""
    if threads is None:
        return usable_cores()
    check_whole("threads", threads, 1, MOST_THREADS)
    return threads


def memory_bytes(memory: int | str | None) -> int:
    """`memory` in bytes, checked; by default a quarter of `machine_memory`."""
    available = machine_memory()
    if memory is None:
        return available // 4
    amount = byte_count(memory, "memory")
    if amount > available:
        raise OptionError(
            f"memory {memory} is more than this machine's {memory_text(available)}, "
            "counting any limit on this process: ask for less"
        )
    return amount


def byte_count(size: int | str, name: str) -> int:
    """A size such as ``"512M"`` in bytes. An error calls it `name`."""
    match = _AMOUNT.fullmatch(str(size).strip())
    if match is None:
        raise OptionError(f"cannot read the {name} size {quoted(size)}: write it like 512M or 4G")
    amount = int(float(match[1]) * (1 << 10 * " KMGT".index((match[2] or " ").upper())))
    if amount < LEAST_MEMORY:
        raise OptionError(f"{name} {size} is under 1K: give it a unit, as in 512M")
    return amount


def memory_text(count: int) -> str:
    return f"{count / (1 << 30):.1f}G" if count >= 1 << 30 else f"{count / (1 << 20):.1f}M"


def _is_number(value: object) -> bool:
    return type(value) is float or (isinstance(value, Real) and not isinstance(value, bool))


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)
