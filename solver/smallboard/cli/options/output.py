"""The options that choose the form of the output."""

from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click

from smallboard import OptionError
from smallboard.cli.options.position import FileOfPositions
from smallboard.cli.options.stacking import Callback, Decorator, stacked

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")

force_option = click.option(
    "--force",
    is_flag=True,
    help="Let an output replace a table, checkpoint, record or certificate, or a stronger result.",
)


class Output(NamedTuple):
    as_json: bool
    as_csv: bool
    svg: Path | None
    force: bool = False


def _reading_output(callback: Callback) -> Callback:
    @wraps(callback)
    def with_output(
        subject: object, as_json: bool, as_csv: bool, svg: Path | None, force: bool, **others: Any
    ) -> None:
        is_file = isinstance(subject, FileOfPositions)
        if as_json and as_csv:
            raise OptionError("--json and --csv contradict each other: leave one out")
        if as_csv and not is_file:
            raise OptionError("--csv is for many positions: give them with --file")
        if svg is not None and is_file:
            raise OptionError("--svg is for one position: leave it out with --file")
        callback(subject, output=Output(as_json, as_csv, svg, force), **others)

    return with_output


def output_options(csv_row: str) -> Decorator:
    """For a command with `position_or_file_arguments`. It gets an `output`."""
    return stacked(
        json_option,
        click.option(
            "--csv", "as_csv", is_flag=True, help=f"With --file: print a row for each {csv_row}."
        ),
        click.option(
            "--svg",
            type=click.Path(dir_okay=False, path_type=Path),
            help="Also draw the board in this file, with the scores that are known.",
        ),
        force_option,
        _reading_output,
    )
