"""``smallboard perft``"""

import json

import click

from smallboard import Position, engine
from smallboard.cli.options.output import json_option
from smallboard.cli.options.position import position_arguments
from smallboard.cli.text.records import position_record


@click.command(short_help="Count move sequences, to check a move generator.")
@position_arguments
@click.option("--depth", type=int, required=True, metavar="N", help="The moves in a sequence.")
@json_option
def perft(position: Position, depth: int, as_json: bool) -> None:
    """Count the sequences of exactly N moves, passes included.

    GAME is wong or ganymede. POSITION is a size, for the empty board, or the rows from the top and
    the side to move.

    \b
    Examples:
      smallboard perft wong 5x5 --depth 3
      smallboard perft ganymede 4x4 --slide optional --depth 4
    """
    count = engine.perft(position, depth)
    record = {**position_record(position), "depth": depth, "count": count}
    click.echo(json.dumps(record) if as_json else count)
