"""Counts how often the time left that a solve reports holds the time that it then takes.

python benchmarks/solve/progress.py wong:7x5 wong:8x5 ganymede:6x5
"""

import statistics

import click

from smallboard import Progress, Solver
from smallboard.games import game_named


@click.command(help=__doc__)
@click.argument("boards", nargs=-1, required=True)
def main(boards: tuple[str, ...]) -> None:
    for board in boards:
        game, size = board.split(":")
        reports: list[Progress] = []
        solver, start = Solver(threads=1, tables=[]), game_named(game).position(size)
        answer = solver.solve(start, line=False, on_progress=reports.append)
        ranges = [
            (*report.seconds_left, answer.seconds - report.answer.seconds)
            for report in reports
            if report.seconds_left
        ]
        right = sum(least <= left <= most for least, most, left in ranges)
        width = statistics.median(most / least for least, most, _ in ranges)
        halfway = reports[len(reports) // 2].answer
        click.echo(
            f"{board}: {right / len(ranges):.0%} of {len(ranges)} ranges hold the time left, and "
            f"span a factor of {width:.0f}; "
            f"halfway, the bounds are {halfway.lower} to {halfway.upper}"
        )


if __name__ == "__main__":
    main()
