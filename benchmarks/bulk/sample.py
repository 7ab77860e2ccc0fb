"""Samples a million positions of Wong 6x6. Run it with nothing else running."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

COUNT = 1_000_000
LEAST_PLIES, MOST_PLIES = 16, 24
TABLE_MIB = 32  # so that both runs fill it, and it adds nothing to the growth
MOST_SECONDS = 180
MOST_BYTES_A_POSITION = 250


def sample(count, path):
    """The seconds, and the peak of memory in MiB."""
    flags = f"--count {count} --plies {LEAST_PLIES}-{MOST_PLIES} --threads 2 --memory {TABLE_MIB}M"
    command = [sys.executable, "-m", "smallboard", "sample", "wong", "6x6", *flags.split()]
    began = time.perf_counter()
    with subprocess.Popen([*command, "--output", path], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("the sample failed")
    return time.perf_counter() - began, usage.ru_maxrss >> 10


@click.command(help=__doc__)
def main():
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "sample.npz"))
        _, smaller_peak = sample(COUNT // 4, path)
        seconds, peak = sample(COUNT, path)
    growth = (peak - smaller_peak << 20) / (COUNT - COUNT // 4)
    print(
        f"{COUNT:,} positions in {seconds:.1f} s (target: {MOST_SECONDS}), "
        f"{COUNT / seconds:,.0f} a second\n"
        f"peak memory {peak} MiB, and {smaller_peak} MiB for a quarter as many, with a table of "
        f"{TABLE_MIB} MiB: {growth:.0f} bytes a position (target: {MOST_BYTES_A_POSITION})"
    )
    sys.exit(seconds > MOST_SECONDS or growth > MOST_BYTES_A_POSITION)


if __name__ == "__main__":
    main()
