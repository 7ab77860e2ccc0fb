"""``smallboard solve``"""

from functools import partial
from pathlib import Path
from typing import Any

import click

from smallboard import Position
from smallboard.cli.options.output import Output, output_options
from smallboard.cli.options.position import FileOfPositions, position_or_file_arguments
from smallboard.cli.options.search import search_options
from smallboard.cli.searching import SearchOptions
from smallboard.cli.text.answer import answer_text
from smallboard.cli.text.records import answer_json


@click.command(short_help="Find the score, a best move and the line of best play.")
@position_or_file_arguments
@search_options
@click.option(
    "--certificate",
    type=click.Path(path_type=Path),
    callback=lambda _, __, path: Path("/dev/stdout") if path == Path("-") else path,
    metavar="FILE",
    help="Also write a proof of the answer's bounds, for smallboard-check. - is standard output.",
)
@click.option(
    "--check", is_flag=True, help="Have smallboard-check verify that proof as it is found."
)
@output_options(csv_row="position")
def solve(subject: Position | FileOfPositions, output: Output, **options: Any) -> None:
    """Find who wins and by how much, a best move and the line of best play.

    GAME is wong or ganymede. POSITION is a size, for the empty board, or the rows from the top and
    the side to move. Ctrl-C prints the bounds proven so far.

    With --file, each position gets one line, in order, and --time and --nodes apply to each. GAME
    may be left out if the file has a game column.

    \b
    Examples:
      smallboard solve wong 5x5
      smallboard solve wong "..../.x../..o./.... x" --komi 0.5 --outcome-only
      smallboard solve ganymede 4x4 --slide optional --moves "b2 d4" --json
      smallboard solve wong 5x5 --check
      smallboard solve ganymede 6x6 --no-tables --memory 2G --checkpoint 6x6.checkpoint
      smallboard solve ganymede 7x5 --no-tables --cluster tcp://127.0.0.1:8786
      smallboard solve wong --file positions.txt --time 5 --csv > scores.csv
    """
    search = SearchOptions.of(options)
    if isinstance(subject, FileOfPositions):
        # Here, as one position needs neither.
        from smallboard.cli import file_search
        from smallboard.cli.text import rows

        form = rows.form_of(output)
        file_search.search_file(subject, search, form)
    else:
        render = partial(answer_json if output.as_json else answer_text, komi=search.komi)
        search.run(subject, render, output)
