"""``smallboard analyze``"""

from functools import partial
from typing import Any

import click

from smallboard import Position
from smallboard.cli.analysis_text import analysis_text
from smallboard.cli.options import json_option, position_arguments, search_options
from smallboard.cli.records import answer_json
from smallboard.cli.searching import Search


@click.command(short_help="Score every legal move.")
@position_arguments
@search_options
@click.option("--all", "every_move", is_flag=True, help="List every move, however many.")
@json_option
def analyze(position: Position, every_move: bool, as_json: bool, **options: Any) -> None:
    """Score every legal move, on the board and in a list, best first.

    GAME is wong or ganymede. POSITION is a size, for the empty board, or the rows from the top and
    the side to move. Ctrl-C prints the bounds proven so far.

    A cell shows the score after the best move that places there; >= or <= if only the winner is
    proven, and an estimate, marked ~, if not even that.

    \b
    Examples:
      smallboard analyze wong 4x4
      smallboard analyze ganymede 4x4 --moves "b2 d4" --all
      smallboard analyze wong 6x6 --moves "c3 d4" --time 10 --json
    """
    search = Search(**options)
    as_text = partial(analysis_text, komi=search.komi, every_move=every_move)
    search.run(position, lambda solver: solver.analyze, answer_json if as_json else as_text)
