"""``smallboard solve``"""

from functools import partial
from typing import Any

import click

from smallboard import OptionError, Position
from smallboard.cli.options import (
    FileOfPositions,
    json_option,
    position_or_file_arguments,
    search_options,
)
from smallboard.cli.records import answer_json
from smallboard.cli.searching import Search
from smallboard.cli.text import answer_text


@click.command(short_help="Find the score, a best move and the line of best play.")
@position_or_file_arguments
@search_options
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="With --file: print a CSV row for each.")
def solve(subject: Position | FileOfPositions, as_json: bool, as_csv: bool, **options: Any) -> None:
    """Find who wins and by how much, a best move and the line of best play.

    GAME is wong or ganymede. POSITION is a size, for the empty board, or the rows from the top and
    the side to move. Ctrl-C prints the bounds proven so far.

    With --file, each position gets one line, in order, and --time applies to each. GAME may be
    left out if the file has a game column.

    \b
    Examples:
      smallboard solve wong 5x5
      smallboard solve wong "..../.x../..o./.... x" --komi 0.5 --outcome-only
      smallboard solve ganymede 4x4 --slide optional --moves "b2 d4" --json
      smallboard solve ganymede 6x6 --no-tables --memory 2G --checkpoint 6x6.checkpoint
      smallboard solve ganymede 7x5 --no-tables --cluster tcp://127.0.0.1:8786
      smallboard solve wong --file positions.txt --time 5 --csv > scores.csv
    """
    if as_json and as_csv:
        raise OptionError("--json and --csv contradict each other: leave one out")
    search = Search(**options)
    if isinstance(subject, FileOfPositions):
        from smallboard.cli.solve_file import solve_file  # here, as one position needs none of it

        solve_file(subject, search, as_json=as_json, as_csv=as_csv)
    elif as_csv:
        raise OptionError("--csv is for many positions: give them with --file")
    else:
        render = answer_json if as_json else partial(answer_text, komi=search.komi)
        search.run(subject, lambda solver: solver.solve, render)
