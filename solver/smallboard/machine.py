"""The cores and the memory that this process may use."""

import math
import os
import re
import resource
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePath

_PROCESS = Path("/proc/self")
_MOUNT = re.compile(r"^(?:\S+ ){3}(\S+) (\S+) .* - (cgroup2?) \S* (\S+)$", re.MULTILINE)
# The address space that a search takes beside its tables.
_PROGRAM_BYTES = 192 << 20  # Python, NumPy, the installed tables and the coordinator
_ARENA_BYTES = 64 << 20  # the C library reserves this for each thread that allocates
_CACHE_BYTES = 64 << 20  # the most that a thread's cache of regions can map
_USUAL_STACK_BYTES = 8 << 20


def machine_memory() -> int:
    """In bytes, within the limits of this process's cgroups, `ulimit -v` and `ulimit -d`."""
    physical = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return min(filter(None, (physical, _cgroup_memory_limit(), _address_space())))


def usable_cores() -> int:
    """Within the affinity mask, any CPU quota, and the threads that fit under `ulimit -v`."""
    has_mask = hasattr(os, "sched_getaffinity")
    cores = len(os.sched_getaffinity(0)) if has_mask else os.cpu_count() or 1
    if quota := _cgroup_core_limit():
        cores = min(cores, math.ceil(quota))
    if space := _address_space():
        stack = _soft_limit(resource.RLIMIT_STACK) or _USUAL_STACK_BYTES
        # The transposition table maps a quarter, and the gifts or the facts may take another.
        spare = space // 2 - _PROGRAM_BYTES
        cores = min(cores, max(spare // (stack + _ARENA_BYTES + _CACHE_BYTES), 1))
    return cores


def _address_space() -> int | None:
    limits = map(_soft_limit, (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return min(filter(None, limits), default=None)


def _soft_limit(kind: int) -> int | None:
    limit, _ = resource.getrlimit(kind)
    return None if limit == resource.RLIM_INFINITY else limit


@cache
def _cgroup_core_limit() -> float | None:
    """That of Linux's control groups, of either version."""
    quotas = []
    for folder in _folders("cpu"):
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            text = " ".join(_read(folder / name) for name in names)
            if match := re.fullmatch(r"([1-9][0-9]*)\s+([1-9][0-9]*)\s*", text):
                quotas.append(int(match[1]) / int(match[2]))
    return min(quotas, default=None)


@cache
def _cgroup_memory_limit() -> int | None:
    """That of the control groups, in bytes. Version 1 writes no limit as a huge one."""
    limits = []
    for folder in _folders("memory"):
        limits += [_read(folder / name).strip() for name in ("memory.max", "memory.limit_in_bytes")]
        # Only this shows a limit on a group above those that a container can see.
        limits += re.findall(r"hierarchical_memory_limit (\S+)", _read(folder / "memory.stat"))
    return min((int(limit) for limit in limits if limit.isdecimal()), default=None)


def _folders(controller: str) -> Iterator[Path]:
    """Those of this process's group and of each above it, as all their limits apply."""
    groups = {
        name: PurePath(group)
        for names, group in re.findall(r"(?m)^[0-9]+:([^:]*):(.*)", _read(_PROCESS / "cgroup"))
        for name in names.split(",")  # version 2 names none
    }
    for root, mount, kind, options in _MOUNT.findall(_read(_PROCESS / "mountinfo")):
        if kind == "cgroup" and controller not in options.split(","):
            continue
        group = groups.get(controller if kind == "cgroup" else "", PurePath())
        below = PurePath()
        with suppress(ValueError):  # a sandbox may mount our own group under another name
            below = group.relative_to(_unescaped(root))
        yield from (Path(_unescaped(mount), level) for level in (below, *below.parents))


def _unescaped(path: str) -> str:
    return re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), path)


def _read(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes())
    except OSError:
        return ""
