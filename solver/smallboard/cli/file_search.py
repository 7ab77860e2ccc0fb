"""``--file``, of ``solve`` and ``analyze``"""

import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial

import click

from smallboard import Answer, InputError, OptionError, Progress
from smallboard.cli.options import FileOfPositions, SolverSource
from smallboard.cli.options.input_file import opened_input
from smallboard.cli.searching import Method, Search, stop_on_interrupt
from smallboard.cli.text.progress import FileProgressBar
from smallboard.cli.text.rows import Form
from smallboard.files.lines import count_lines
from smallboard.files.questions import Given, Question
from smallboard.files.reading import read_rows
from smallboard.files.rows import BadRow
from smallboard.files.solving import Ask, Result, solve_in_turn, solve_side_by_side
from smallboard.options import LEAST_MEMORY, memory_bytes, thread_count

_MOST_MEMORY_A_FIRST_TRY = 64 << 20


def search_file(file: FileOfPositions, search: Search, method: Method[Answer], form: Form) -> None:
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
        rows = map(given.question, read_rows(stream, file.encoding))
        try:
            with closing(_results(rows, search, method, stop, bar.callback)) as results:
                for result in results:
                    with bar.advancing_to(result.line):
                        printer.show(result)
        except Exception as error:
            if printer.last_line:
                error.add_note(f"(stopped after line {printer.last_line})")
            raise
    if stop.is_set():
        click.echo(f"\nInterrupted after line {printer.last_line}.", err=True)
        raise click.Abort
    printer.finish()


class _Printer:
    """Prints each result, and each warning once."""

    def __init__(self, form: Form) -> None:
        self.last_line = 0
        self._form = form
        self._rows = self._bad_rows = 0
        self._first_bad: BadRow | None = None
        self._warnings: set[str] = set()

    def show(self, result: Result) -> None:
        if isinstance(result, BadRow):
            self._first_bad = self._first_bad or result
            self._bad_rows += 1
        else:
            for warning in result.question.warnings:
                self._warn(warning)
        if not self._rows:  # only now, so that a refusal stands alone
            self._show_header()
        click.echo(self._form.render(result))
        self._rows, self.last_line = self._rows + 1, result.line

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


def _results(
    rows: Iterable[Question | BadRow],
    search: Search,
    method: Method[Answer],
    stop: threading.Event,
    on_progress: Callable[[Progress], None] | None,
) -> Generator[Result]:
    def asking(source: SolverSource, **arguments: object) -> Ask:
        solver = stack.enter_context(source.open())
        return partial(method(solver), **search.extent, **arguments)

    source, limit = search.source, search.time_limit
    with ExitStack() as stack:
        if pair := _divided(source):
            first, second = asking(pair[0]), asking(pair[1], on_progress=on_progress)
            threads = thread_count(source.threads)
            again = second if search.node_limit is None else None  # or a row would get it twice
            yield from solve_side_by_side(rows, first, again, threads, limit, stop)
        else:
            yield from solve_in_turn(rows, asking(source, on_progress=on_progress), limit, stop)


def _divided(source: SolverSource) -> tuple[SolverSource, SolverSource] | None:
    """One solver for first tries and one for hard rows, if rows can be tried side by side."""
    if source.server is not None:
        return None  # it gives each search all its cores, and counts a wait as time spent
    threads, memory = thread_count(source.threads), memory_bytes(source.memory)
    share = min(memory // 2, threads * _MOST_MEMORY_A_FIRST_TRY)
    if threads == 1 or share < LEAST_MEMORY:
        return None
    return replace(source, threads=1, memory=share), replace(source, memory=memory - share)
