"""``smallboard solve --file``"""

import sys
import threading
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import Any, cast

import click

from smallboard import InputError, OptionError
from smallboard.cli.options import FileOfPositions, chosen_tables
from smallboard.cli.progress import FileProgressBar
from smallboard.cli.rows_output import CSV_HEADER, result_csv, result_json, result_text
from smallboard.cli.searching import Search, stop_on_interrupt
from smallboard.files.lines import Stream, count_lines
from smallboard.files.questions import Given
from smallboard.files.reading import read_rows
from smallboard.files.rows import BadRow
from smallboard.files.solving import Job, Result, solve_in_turn, solve_on_all_cores


def solve_file(file: FileOfPositions, search: Search, *, as_json: bool, as_csv: bool) -> None:
    """Print a line for each row. Raises InputError at the end if any row was bad."""
    for flag, value in {"--checkpoint": search.checkpoint, "--cluster": search.cluster}.items():
        if value is not None:
            raise OptionError(f"{flag} is for one position: leave it out with --file")
    job = Job(
        given=Given(file.game, file.options, file.moves),
        time_limit=search.time_limit,
        komi=search.komi,
        outcome_only=search.outcome_only,
    )
    as_text = partial(result_text, komi=search.komi)
    render = result_json if as_json else result_csv if as_csv else as_text
    first_bad: BadRow | None = None
    rows = bad_rows = last_line = 0
    with (
        _opened(file.path) as stream,
        stop_on_interrupt() as stop,
        FileProgressBar(lambda: count_lines(stream) if stream.seekable() else None) as bar,
        closing(_results(stream, job, search, stop, on_progress=bar.callback)) as results,
    ):
        for result in results:
            with bar.advancing_to(result.line):
                if as_csv and not rows:  # only now, so that a refusal stands alone
                    click.echo(CSV_HEADER)
                click.echo(render(result))
            rows, last_line = rows + 1, result.line
            if isinstance(result, BadRow):
                first_bad, bad_rows = first_bad or result, bad_rows + 1
    if stop.is_set():
        click.echo(f"\nInterrupted after line {last_line}.", err=True)
        raise click.Abort
    if not rows:
        click.echo("Warning: the file holds no positions.", err=True)
        if as_csv:
            click.echo(CSV_HEADER)
    if first_bad:
        count = f" ({bad_rows:,} of {rows:,} rows have errors)" if bad_rows > 1 else ""
        raise InputError(f"line {first_bad.line}: {first_bad.cause}{count}")


def _results(
    stream: Stream, job: Job, search: Search, stop: threading.Event, **arguments: Any
) -> Generator[Result]:
    rows = read_rows(stream)
    if search.server is None:
        tables = chosen_tables(search.table_files, search.no_tables)
        machine: dict[str, Any] = {"threads": search.threads, "memory": search.memory}
        yield from solve_on_all_cores(rows, job, stop, tables=tables, **machine, **arguments)
    else:
        # In turn, as the server gives each search all its cores, and counts a wait as time spent.
        with ExitStack() as stack:
            yield from solve_in_turn(rows, job, search.open_solver(stack).solve, stop, **arguments)


@contextmanager
def _opened(file: str) -> Iterator[Stream]:
    """Unbuffered, as Python cannot exit while a thread waits to fill a buffer."""
    if file == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed: give --file the name of a file")
        stream = sys.stdin.buffer
        yield stream.raw if isinstance(stream, BufferedReader) else cast(Stream, stream)
        return
    try:
        opened = Path(file).open("rb", buffering=0)  # noqa: SIM115
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    with opened:
        yield opened
