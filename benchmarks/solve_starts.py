"""Times whole `smallboard solve` processes, without tables. Run it with nothing else running.

\b
python benchmarks/solve_starts.py wong:6x6 ganymede:6x6 --threads 1 --threads 2
python benchmarks/solve_starts.py wong:7x5 --beside ../release/.venv/bin/python
"""

import json
import os
import subprocess
import sys
import time

import click


def solve(python: str, board: str, options: list[str]) -> float:
    command = [python, "-m", "smallboard", "solve", *board.split(":"), *options]
    began = time.perf_counter()
    with subprocess.Popen([*command, "--no-tables", "--json"], stdout=subprocess.PIPE) as process:
        assert process.stdout
        answer = json.load(process.stdout)
        _, _, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - began
    click.echo(
        f"{board} {' '.join(options)}{'' if python == sys.executable else ', the other'}: "
        f"score {answer['score']}, {answer['nodes']:,} nodes, {seconds:.2f} s, "
        f"{usage.ru_maxrss >> 10} MiB"
    )
    return seconds


@click.command(help=__doc__)
@click.argument("boards", nargs=-1, required=True)
@click.option("--threads", "counts", default=[1], multiple=True, help="May be repeated.")
@click.option("--memory", help="As for solve.")
@click.option("--beside", metavar="PYTHON", help="Also time this installation, on the first count.")
def main(
    boards: tuple[str, ...], counts: tuple[int, ...], memory: str | None, beside: str | None
) -> None:
    for board in boards:
        options = [["--threads", str(n), *(["--memory", memory] if memory else [])] for n in counts]
        first, *others = (solve(sys.executable, board, each) for each in options)
        for count, seconds in zip(counts[1:], others, strict=True):
            click.echo(f"{board}: {count} threads are {first / seconds:.2f} times as fast")
        if beside:
            click.echo(
                f"{board}: {first / solve(beside, board, options[0]):.2f} of the other's time"
            )


if __name__ == "__main__":
    main()
