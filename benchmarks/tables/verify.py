"""Times `table verify --check` of a deep strategy on one core, and on several.

A search always has a checker beside it, so `--threads 1` would use a second core if it could. Each
run is therefore confined to its cores, with all its workers and checkers. That needs Linux.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time

import click

TARGET = 0.85  # of the speed-up that so many cores could give


def verify(table: str, cores: list[int]) -> tuple[float, float]:
    """The seconds on the clock, and those of all its processes."""
    with tempfile.TemporaryDirectory() as nothing_saved:
        command = [sys.executable, "-m", "smallboard", "table", "verify", table, "--check"]
        command += ["--threads", str(len(cores)), "--checkpoint", nothing_saved, "--json"]
        began, before = time.perf_counter(), cpu_seconds()
        output = subprocess.check_output(command, preexec_fn=lambda: os.sched_setaffinity(0, cores))
        seconds, cpu = time.perf_counter() - began, cpu_seconds() - before
    record = json.loads(output)
    if not record["certified"]:
        raise click.ClickException(f"{table} was not certified")
    click.echo(
        f"cores {len(cores)}: {seconds:.1f} s, {cpu:.1f} s of CPU, "
        f"{record['checked']['claims']:,} claims, runs of the checker {record['checker_runs']}"
    )
    return seconds, cpu


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("table", default="wong-7x6-black.npz")
@click.option("--cores", type=click.IntRange(2), default=2)
def main(table: str, cores: int) -> None:
    usable = sorted(os.sched_getaffinity(0))
    if len(usable) < cores:
        raise click.UsageError(f"this process may use only {len(usable)} of the {cores} cores")
    (alone, cpu_alone), (shared, cpu_shared) = (verify(table, usable[:n]) for n in (1, cores))
    click.echo(
        f"{alone / shared:.2f} times as fast, for {cpu_shared / cpu_alone:.2f} of the CPU time"
    )
    if alone / shared < TARGET * cores:
        raise click.ClickException(f"the target is {TARGET * cores:.2f} times as fast")


if __name__ == "__main__":
    main()
