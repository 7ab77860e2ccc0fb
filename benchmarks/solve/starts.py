"""Times whole `smallboard solve` processes, without tables. Run it with nothing else running.

\b
python benchmarks/solve/starts.py wong:6x6 ganymede:6x6 --threads 1 --threads 2
python benchmarks/solve/starts.py wong:6x6:--drops=4 --beside ../other/.venv/bin/python
"""

import sys

import click
from common import solve, solve_beside


@click.command(help=__doc__)
@click.argument("boards", nargs=-1, required=True)
@click.option("--threads", "counts", default=[1], multiple=True, help="May be repeated.")
@click.option("--memory", help="As for solve.")
@click.option("--beside", metavar="PYTHON", help="Also time this installation, on the first count.")
def main(
    boards: tuple[str, ...], counts: tuple[int, ...], memory: str | None, beside: str | None
) -> None:
    for board in boards:
        question = [*board.split(":"), *(["--memory", memory] if memory else [])]
        first, *others = ([*question, "--threads", str(count)] for count in counts)
        if beside:
            seconds, other_seconds = solve_beside(beside, first)
            click.echo(f"{board}: {seconds / other_seconds:.2f} of the other's time")
        else:
            _, seconds = solve(sys.executable, [*first, "--no-tables"])
        for count, arguments in zip(counts[1:], others, strict=True):
            speed = seconds / solve(sys.executable, [*arguments, "--no-tables"])[1]
            click.echo(f"{board}: {count} threads are {speed:.2f} times as fast")


if __name__ == "__main__":
    main()
