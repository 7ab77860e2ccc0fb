"""The default threads and memory keep within the limits set on the process."""

import json
import os
import resource
import subprocess
import sys

import proclimits
import pytest

from smallboard import OptionError, options

GIB = 1 << 30


@pytest.fixture
def limit(monkeypatch):
    """Sets limits on a machine of 64 cores and 256 GiB that has none."""

    def set_limits(cores=None, memory=None, rlimits=()):
        budget = memory and proclimits.MemoryBudget(limit=memory, used=0, available=memory)
        monkeypatch.setattr(proclimits, "get_cpu_limit", lambda: cores)
        monkeypatch.setattr(proclimits, "get_memory_budget", lambda: budget)
        soft = dict(rlimits).get
        monkeypatch.setattr(resource, "getrlimit", lambda k: (soft(k, resource.RLIM_INFINITY), -1))

    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(os, "sysconf", {"SC_PAGE_SIZE": GIB, "SC_PHYS_PAGES": 256}.get)
    monkeypatch.setattr(options, "_cgroup_limits", options._cgroup_limits.__wrapped__)
    monkeypatch.setattr(options, "_may_have_cgroup_limits", lambda: True)
    return set_limits


@pytest.mark.parametrize(
    ("limits", "threads", "memory"),
    [
        ({}, 64, 64 * GIB),
        ({"cores": 2.5, "memory": 8 * GIB}, 3, 2 * GIB),
        ({"cores": 0.1}, 1, 64 * GIB),
        ({"cores": 100}, 64, 64 * GIB),
        ({"memory": 8 * GIB, "rlimits": {resource.RLIMIT_AS: 4 * GIB}}, 28, GIB),
        ({"rlimits": {resource.RLIMIT_AS: 4 * GIB, resource.RLIMIT_STACK: GIB}}, 1, GIB),
        ({"rlimits": {resource.RLIMIT_DATA: GIB // 8}}, 1, GIB // 32),
    ],
)
def test_the_defaults(limits, threads, memory, limit):
    limit(**limits)
    assert (options.thread_count(None), options.memory_bytes(None)) == (threads, memory)


@pytest.mark.parametrize(
    ("own", "name", "content", "expected"),
    [
        ("0::/job/step", "job/step/memory.max", "max", False),
        ("0::/job/step", "job/cpu.max", "max 100000", False),
        ("0::/job/step", "other/memory.max", "1000000", False),
        ("0::/job/step", "job/memory.max", "1000000", True),
        ("0::/", "cpu.max", "50000 100000", True),
        ("4:memory:/job", "memory/job/memory.limit_in_bytes", "9223372036854771712", False),
        ("4:memory:/docker/abc", "memory/memory.limit_in_bytes", "1000000", True),
        ("2:cpu,cpuacct:/job", "cpu,cpuacct/job/cpu.cfs_quota_us", "-1", False),
        ("2:cpu,cpuacct:/job", "cpu,cpuacct/job/cpu.cfs_quota_us", "50000", True),
        ("4:memory:/job", "mounted/elsewhere", "", True),
    ],
)
def test_the_library_is_skipped_only_without_a_limit(
    own, name, content, expected, tmp_path, monkeypatch
):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text(f"{content}\n")
    (tmp_path / "own").write_text(f"9:name=systemd:/\n{own}\n")
    monkeypatch.setattr(options, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(options, "_CGROUP_MOUNT", tmp_path)
    assert options._may_have_cgroup_limits() == expected


def test_more_memory_than_the_limit_is_refused(limit):
    limit(memory=2 * GIB)
    with pytest.raises(OptionError, match=r"2\.0G"):
        options.memory_bytes("3G")


@pytest.mark.parametrize("flag", ["-v", "-d"])
def test_a_search_runs_under_ulimit(flag):
    script = f'ulimit {flag} 400000 && "$0" -m smallboard solve wong 5x4 --no-tables --json'
    answer = json.loads(subprocess.check_output(["sh", "-c", script, sys.executable]))
    assert answer["score"] == 0
