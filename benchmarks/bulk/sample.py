"""Samples a million positions of Wong 6x6, beside a loop that does so with release 0.1.0.

    python benchmarks/bulk/sample.py RELEASE/bin/python

The release also checks some of the sample's scores. Run it with nothing else running.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from smallboard import Solver, Wong
from smallboard.tables.batch import Batch, notation_of

COUNT = 1_000_000
LEAST_PLIES, MOST_PLIES = 16, 24
TABLE_MIB = 256
MOST_SECONDS = 180
MOST_BYTES_A_POSITION = 250
BY_THE_RELEASE = 1000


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


def own_loop(path):
    """Print the rate of the loop that a user of the release would write."""
    rng, solver, scores = random.Random(0), Solver(threads=2), {}
    began = time.perf_counter()
    while len(scores) < BY_THE_RELEASE:
        position = Wong().position("6x6")
        for _ in range(rng.randint(LEAST_PLIES, MOST_PLIES)):
            if moves := position.moves():
                position = position.play(rng.choice(moves))
        if not position.is_over:
            scores[position] = solver.solve(position, line=False).score
    print(len(scores) / (time.perf_counter() - began))

    with np.load(path) as file:
        names = ("boards", "sides", "scores", "scores", "passes")
        batch = Batch(*(file[name][:: COUNT // BY_THE_RELEASE] for name in names))
    for text, score in zip(notation_of(batch), batch.lower, strict=True):
        if solver.solve(Wong().position(text), line=False).score != score:
            sys.exit(f"the release disagrees on {text}")


def compare(release):
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "sample.npz"))
        _, smaller_peak = sample(COUNT // 4, path)
        seconds, peak = sample(COUNT, path)
        rate = float(subprocess.check_output([release, __file__, "--own-loop", path]))
    growth = (peak - smaller_peak << 20) / (COUNT - COUNT // 4)
    print(
        f"{COUNT:,} positions in {seconds:.1f} s (target: {MOST_SECONDS}), "
        f"{COUNT / seconds:,.0f} a second; the release's loop does {rate:,.0f}\n"
        f"peak memory {peak} MiB, and {smaller_peak} MiB for a quarter as many, with a table of "
        f"{TABLE_MIB} MiB: {growth:.0f} bytes a position (target: {MOST_BYTES_A_POSITION})"
    )
    return seconds <= MOST_SECONDS and growth <= MOST_BYTES_A_POSITION


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--own-loop", path]:
            own_loop(path)
        case [release]:
            sys.exit(not compare(release))
        case _:
            sys.exit(__doc__)
