"""``--file``, of ``solve`` and ``analyze``"""

import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial

import click

from smallboard import Answer, InputError, OptionError, Progress, Solver
from smallboard.cli.options.input_file import opened_input
from smallboard.cli.options.position import FileOfPositions
from smallboard.cli.searching import SearchOptions, stop_on_interrupt
from smallboard.cli.text.progress import FileProgressBar
from smallboard.cli.text.rows import Form
from smallboard.files.given import Given, GoodRow
from smallboard.files.lines import count_lines
from smallboard.files.reading import read_rows
from smallboard.files.rows import BadRow
from smallboard.solver import core_of
from smallboard.solving.many.ahead import read_ahead
from smallboard.solving.many.scheduler import Scheduler
from smallboard.solving.request import Request


def search_file(file: FileOfPositions, search: SearchOptions, form: Form) -> None:
    """Print the answer to each row. Raises InputError at the end if any row was bad."""
    for flag, value in search.proof_flags.items():
        if value is not None:
            raise OptionError(f"{flag} is for one position: leave it out with --file")
    given = Given(file.game, file.options, file.moves, file.komi, file.columns)
    printer = _Printer(form)
    with (
        opened_input(file.path) as stream,
        stop_on_interrupt() as stop,
        FileProgressBar(lambda: count_lines(stream) if stream.seekable() else None) as bar,
    ):
        rows = map(given.read, read_rows(stream, file.encoding))
        try:
            with closing(_answers(rows, search, stop, bar.callback)) as answers:
                for row, answer in answers:
                    with bar.advancing_to(row.line):
                        printer.show(row, answer)
        except Exception as error:
            if printer.last_line:
                error.add_note(f"(stopped after line {printer.last_line})")
            raise
    if stop.is_set():
        click.echo(f"\nInterrupted after line {printer.last_line}.", err=True)
        raise click.Abort
    printer.finish()


class _Printer:
    """Prints each row's answer or error, and each warning once."""

    def __init__(self, form: Form) -> None:
        self.last_line = 0
        self._form = form
        self._rows = self._bad_rows = 0
        self._first_bad: BadRow | None = None
        self._warnings: set[str] = set()

    def show(self, row: GoodRow | BadRow, answer: Answer | None) -> None:
        if isinstance(row, BadRow):
            self._first_bad = self._first_bad or row
            self._bad_rows += 1
        else:
            for warning in row.warnings:
                self._warn(warning)
        if not self._rows:  # only now, so that a refusal stands alone
            self._show_header()
        click.echo(self._form.render(row, answer))
        self._rows, self.last_line = self._rows + 1, row.line

    def finish(self) -> None:
        if not self._rows:
            self._warn("the file holds no positions")
            self._show_header()
        if bad := self._first_bad:
            count = f" ({self._bad_rows:,} of {self._rows:,} rows have errors)"
            raise InputError(f"line {bad.line}: {bad.cause}{count if self._bad_rows > 1 else ''}")

    def _show_header(self) -> None:
        if self._form.header:
            click.echo(self._form.header)

    def _warn(self, warning: str) -> None:
        if warning not in self._warnings:
            self._warnings.add(warning)
            click.echo(f"Warning: {warning}.", err=True)


def _answers(
    rows: Iterable[GoodRow | BadRow],
    search: SearchOptions,
    stop: threading.Event,
    on_progress: Callable[[Progress], None] | None,
) -> Generator[tuple[GoodRow | BadRow, Answer | None]]:
    def request_of(row: GoodRow | BadRow) -> Request | None:
        return None if isinstance(row, BadRow) else search.request(row.position, row.komi or 0.0)

    with search.source.open() as solver:
        if isinstance(solver, Solver):
            with Scheduler(core_of(solver), stop) as scheduler:
                limits = search.time_limit, search.node_limit
                yield from scheduler.answers(rows, request_of, *limits, on_progress)
            return
        # One at a time, as a server gives each search all its cores, and counts a wait as spent.
        ask = partial(
            search.ask, solver, time_limit=search.time_limit, stop=stop, on_progress=on_progress
        )
        with closing(read_ahead(rows, 1, stop)) as ready:
            for row in ready:
                request = request_of(row)
                yield row, request and ask(request.position, komi=request.komi)
