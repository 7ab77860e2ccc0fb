"""The limits that Linux's control groups, of either version, set on this process."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePath

_PROCESS = Path("/proc/self")
_MOUNT = re.compile(r"^(?:\S+ ){3}(\S+) (\S+) .* - (cgroup2?) \S* (\S+)$", re.MULTILINE)


@cache
def core_limit() -> float | None:
    quotas = []
    for folder in _folders("cpu"):
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            text = " ".join(_read(folder / name) for name in names)
            if match := re.fullmatch(r"([1-9][0-9]*)\s+([1-9][0-9]*)\s*", text):
                quotas.append(int(match[1]) / int(match[2]))
    return min(quotas, default=None)


@cache
def memory_limit() -> int | None:
    """In bytes. Version 1 writes no limit as a huge one."""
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
