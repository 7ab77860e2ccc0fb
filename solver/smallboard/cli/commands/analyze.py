"""``smallboard analyze``"""

from functools import partial
from typing import Any

import click

from smallboard import Position
from smallboard.cli.options.output import Output, output_options
from smallboard.cli.options.position import FileOfPositions, position_or_file_arguments
from smallboard.cli.options.search import search_options
from smallboard.cli.searching import SearchOptions
from smallboard.cli.text.analysis import analysis_text
from smallboard.cli.text.records import answer_json


@click.command(short_help="Score every legal move.")
@position_or_file_arguments
@search_options
@click.option("--all", "every_move", is_flag=True, help="List every move, however many.")
@click.option("--lines", is_flag=True, help="Give each move its line: best play after it.")
@click.option(
    "--top",
    type=int,
    metavar="K",
    help="Score only the best K moves, and show the rest to be no better.",
)
@output_options(csv_row="move")
def analyze(
    subject: Position | FileOfPositions, every_move: bool, output: Output, **options: Any
) -> None:
    """Score every legal move, on the board and in a list, best first.

    GAME is wong or ganymede. POSITION is a size, for the empty board, or the rows from the top and
    the side to move. Ctrl-C prints the bounds proven so far.

    A cell shows the score after the best move that places there; >= or <= if only the winner is
    proven, and an estimate, marked ~, if not even that.

    --file is as for solve.

    \b
    Examples:
      smallboard analyze wong 4x4
      smallboard analyze ganymede 4x4 --moves "b2 d4" --all
      smallboard analyze wong 6x6 --moves "c3 d4" --time 10 --json
      smallboard analyze wong 5x5 --moves "c3 b2 d2" --top 3
      smallboard analyze wong 4x4 --moves b2 --lines --svg b2.svg
      smallboard analyze wong --file positions.txt --csv > moves.csv
    """
    search = SearchOptions.of({**options, "is_analysis": True})
    if isinstance(subject, FileOfPositions):
        # Here, as one position needs neither.
        from smallboard.cli import file_search
        from smallboard.cli.text import rows

        form = rows.form_of(output, has_moves=True, lines=search.lines)
        file_search.search_file(subject, search, form)
    elif output.as_json:
        as_json = partial(answer_json, komi=search.komi, lines=search.lines)
        search.run(subject, as_json, output)
    else:
        as_text = partial(analysis_text, komi=search.komi, every_move=every_move)
        search.run(subject, as_text, output)
