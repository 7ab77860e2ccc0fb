"""``smallboard solve``"""

from functools import partial
from typing import Any

import click

from smallboard import Position
from smallboard.cli.options import json_option, position_arguments, search_options
from smallboard.cli.records import answer_json
from smallboard.cli.searching import Search
from smallboard.cli.text import answer_text


@click.command(short_help="Find the score, a best move and the line of best play.")
@position_arguments
@search_options
@json_option
def solve(position: Position, as_json: bool, **options: Any) -> None:
    """Find who wins and by how much, a best move and the line of best play.

    GAME is wong or ganymede. POSITION is a size, for the empty board, or the rows from the top and
    the side to move. Ctrl-C prints the bounds proven so far.

    \b
    Examples:
      smallboard solve wong 5x5
      smallboard solve wong "..../.x../..o./.... x" --komi 0.5 --outcome-only
      smallboard solve ganymede 4x4 --slide optional --moves "b2 d4" --json
      smallboard solve ganymede 6x6 --memory 2G --checkpoint 6x6.checkpoint
    """
    search = Search(**options)
    render = answer_json if as_json else partial(answer_text, komi=search.komi)
    search.run(position, lambda solver: solver.solve, render)
