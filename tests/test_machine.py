"""The default threads and memory keep within the limits set on the process."""

import json
import os
import resource
import subprocess
import sys

import pytest

from smallboard import OptionError, machine, options

GIB = 1 << 30


@pytest.fixture
def limit(monkeypatch):
    """Sets limits on a machine of 64 cores and 256 GiB that has none."""

    def set_limits(cores=None, memory=None, rlimits=()):
        monkeypatch.setattr(machine, "_cgroup_core_limit", lambda: cores)
        monkeypatch.setattr(machine, "_cgroup_memory_limit", lambda: memory)
        soft = dict(rlimits).get
        monkeypatch.setattr(resource, "getrlimit", lambda k: (soft(k, resource.RLIM_INFINITY), -1))

    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(os, "sysconf", {"SC_PAGE_SIZE": GIB, "SC_PHYS_PAGES": 256}.get)
    return set_limits


@pytest.mark.parametrize(
    ("limits", "threads", "memory"),
    [
        ({}, 64, 64 * GIB),
        ({"cores": 2.5, "memory": 8 * GIB}, 3, 2 * GIB),
        ({"cores": 0.1}, 1, 64 * GIB),
        ({"cores": 100}, 64, 64 * GIB),
        ({"memory": 8 * GIB, "rlimits": {resource.RLIMIT_AS: 4 * GIB}}, 13, GIB),
        ({"rlimits": {resource.RLIMIT_AS: 4 * GIB, resource.RLIMIT_STACK: GIB}}, 1, GIB),
        ({"rlimits": {resource.RLIMIT_DATA: GIB // 8}}, 1, GIB // 32),
    ],
)
def test_the_defaults(limits, threads, memory, limit):
    limit(**limits)
    assert (options.thread_count(None), options.memory_bytes(None)) == (threads, memory)


VERSION_2 = "/ MOUNT rw,relatime shared:4 - cgroup2 cgroup2 rw,nsdelegate"
MEMORY = "/ MOUNT rw - cgroup cgroup rw,memory"
CPU = "/ MOUNT rw - cgroup cgroup rw,cpu,cpuacct"
LIMIT, QUOTA, PERIOD = "memory.limit_in_bytes", "cpu.cfs_quota_us", "cpu.cfs_period_us"
# The mount, this process's group, the files there, and the limits on cores and memory.
# No file gives the usage, as under gVisor.
CGROUPS = {
    "no limit": (VERSION_2, "0::/a", {"a/memory.max": "max", "a/cpu.max": "max 100"}, None, None),
    "its own": (VERSION_2, "0::/a", {"a/memory.max": 512, "a/cpu.max": "250 100"}, 2.5, 512),
    "a container's": (VERSION_2, "0::/", {"memory.max": 512, "cpu.max": "50 100"}, 0.5, 512),
    "a parent's": (VERSION_2, "0::/a/b", {"a/b/memory.max": 9, "a/memory.max": 5}, None, 5),
    "a neighbour's": (VERSION_2, "0::/a", {"b/memory.max": 512}, None, None),
    "a colon in a name": (VERSION_2, "0::/a:b", {"a:b/memory.max": 512}, None, 512),
    "unreadable": (VERSION_2, "0::/a", {"a/memory.max": "?", "a/cpu.max": "5 0"}, None, None),
    "version 1": (MEMORY, "4:memory:/a", {f"a/{LIMIT}": 512, LIMIT: 2**63 - 4096}, None, 512),
    "no such folder": (MEMORY, "4:memory:/sandbox", {LIMIT: 512}, None, 512),
    "no such group": (MEMORY, "", {LIMIT: 512}, None, 512),
    "a subtree": (f"/docker{MEMORY[1:]}", "4:memory:/docker/a", {f"a/{LIMIT}": 512}, None, 512),
    "another name": (f"/docker{MEMORY[1:]}", "4:memory:/", {LIMIT: 512}, None, 512),
    "out of sight": (
        MEMORY,
        "4:memory:/",
        {"memory.stat": "cache 1\nhierarchical_memory_limit 512"},
        None,
        512,
    ),
    "a quota": (CPU, "2:cpu,cpuacct:/a", {f"a/{QUOTA}": 150, f"a/{PERIOD}": 100}, 1.5, None),
    "no quota": (CPU, "2:cpu,cpuacct:/a", {f"a/{QUOTA}": -1, f"a/{PERIOD}": 100}, None, None),
}


def cgroup_limits():
    return machine._cgroup_core_limit.__wrapped__(), machine._cgroup_memory_limit.__wrapped__()


@pytest.mark.parametrize("case", CGROUPS)
def test_the_limits_of_cgroups(case, tmp_path, monkeypatch):
    mount, group, files, *limits = CGROUPS[case]
    for name, content in files.items():
        path = tmp_path / "any where" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{content}\n")
    mount = mount.replace("MOUNT", rf"{tmp_path}/any\040where")
    (tmp_path / "mountinfo").write_text(f"2 1 8:1 / / rw - ext4 /dev/a rw\n3 2 0:9 {mount}\n")
    (tmp_path / "cgroup").write_text(f"9:name=systemd:/b\n{group}\n")
    monkeypatch.setattr(machine, "_PROCESS", tmp_path)
    assert cgroup_limits() == tuple(limits)


def test_a_system_without_cgroups_has_no_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "_PROCESS", tmp_path / "missing")
    assert cgroup_limits() == (None, None)


def test_more_memory_than_the_limit_is_refused(limit):
    limit(memory=2 * GIB)
    with pytest.raises(OptionError, match=r"2\.0G"):
        options.memory_bytes("3G")


@pytest.mark.parametrize("flag", ["-v", "-d"])
def test_a_search_runs_under_ulimit(flag):
    script = f'ulimit {flag} 400000 && "$0" -m smallboard solve wong 5x4 --no-tables --json'
    answer = json.loads(subprocess.check_output(["sh", "-c", script, sys.executable]))
    assert answer["score"] == 0


def on_64_cores(kibibytes, *arguments):
    program = (
        "import os, sys; from smallboard.cli import main; "
        "os.sched_getaffinity = lambda _: range(64); sys.exit(main(sys.argv[1:]))"
    )
    limited = ["sh", "-c", f'ulimit -v {kibibytes} && exec "$@"', "sh"]
    command = [*limited, sys.executable, "-c", program, *arguments, "--no-tables", "--json"]
    return subprocess.check_output(command, text=True)


@pytest.mark.parametrize("kibibytes", [700_000, 2_000_000])
def test_the_default_threads_fit_under_ulimit(kibibytes):
    answer = json.loads(on_64_cores(kibibytes, "solve", "wong", "6x5"))
    assert answer["score"] == 0


def test_a_file_of_many_sizes_fits_under_ulimit(tmp_path):
    sizes = [f"{width}x{height}" for width in range(2, 6) for height in range(2, 5)]
    (tmp_path / "sizes.txt").write_text("\n".join(sizes))
    lines = on_64_cores(700_000, "solve", "wong", "--file", tmp_path / "sizes.txt").splitlines()
    assert [type(json.loads(line)["score"]) for line in lines] == [int] * len(sizes)
