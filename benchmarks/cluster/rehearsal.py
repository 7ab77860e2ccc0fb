"""Proves and certifies a winner on two local Dask workers, by the results page's recipe for 8x8.

python benchmarks/cluster/rehearsal.py [SIZE]

Each of the two commands is killed once, and run again to resume.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

from support.cluster import Cluster


def kill_and_resume(arguments: str, folder: str, seconds: float) -> dict:
    command = [sys.executable, "-m", "smallboard", *arguments.split(), "--json"]
    began = time.monotonic()
    try:
        subprocess.run(command, cwd=folder, timeout=seconds, check=True)
    except subprocess.TimeoutExpired:
        answer = json.loads(subprocess.check_output(command, cwd=folder))
        click.echo(f"{time.monotonic() - began:.0f} s: smallboard {arguments}")
        return answer
    raise click.ClickException("it ended before the kill: give a smaller --kill-after")


@click.command(help=__doc__)
@click.argument("size", default="6x6")
@click.option("--costliest", default=5000, show_default=True)
@click.option("--kill-after", "seconds", default=3.0, show_default=True, help="In seconds.")
def main(size: str, costliest: int, seconds: float) -> None:
    with Cluster(workers=2) as cluster, tempfile.TemporaryDirectory() as folder:
        strategy = f"ganymede {size} --plies 4 --costliest {costliest} --at-least 1"
        where = f"--cluster {cluster.address}"
        kill_and_resume(f"table build {strategy} {where} --output won.npz", folder, seconds)
        report = kill_and_resume(f"table verify won.npz --check {where}", folder, seconds)
    click.echo(json.dumps(report))
    sys.exit(not (report["certified"] and report["claim"]["lower"] >= 1))


if __name__ == "__main__":
    main()
