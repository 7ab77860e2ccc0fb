"""Runs a command's search: here or on a server, with progress, until its time or Ctrl-C."""

from __future__ import annotations

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from smallboard import Answer, OptionError, Position, Solver
from smallboard.cli.options import chosen_tables, warn_of_unused_tables
from smallboard.cli.progress import ProgressBar
from smallboard.options import check_komi, check_time_limit
from smallboard.reach import is_plainly_too_big

if TYPE_CHECKING:
    from smallboard_service import Client

AnswerT = TypeVar("AnswerT", bound=Answer)


@dataclass(frozen=True, kw_only=True)
class Search:
    """A search as `options.search_options` describes it."""

    time_limit: float | None
    komi: float
    outcome_only: bool
    threads: int | None
    memory: str | None
    table_files: tuple[Path, ...]
    no_tables: bool
    checkpoint: Path | None
    server: str | None
    tls_ca: Path | None
    cluster: str | None

    def __post_init__(self) -> None:
        check_komi(self.komi)
        check_time_limit(self.time_limit)
        local_flags = {
            "--threads": self.threads,
            "--memory": self.memory,
            "--table": self.table_files or None,
            "--no-tables": self.no_tables or None,
            "--checkpoint": self.checkpoint,
        }
        if self.server is not None:
            if self.cluster is not None:
                raise OptionError("--cluster and --server contradict each other: leave one out")
            for flag, value in local_flags.items():
                if value is not None:
                    raise OptionError(f"{flag} is for a search here: leave it out with --server")
        elif self.tls_ca is not None:
            raise OptionError("--tls-ca is for reaching a service: add --server HOST:PORT")

    def run(
        self,
        position: Position,
        method: Callable[[Solver | Client], Callable[..., AnswerT]],
        render: Callable[[AnswerT], str],
    ) -> None:
        """Ask `method` of the solver and print its answer, even one that Ctrl-C cut short."""
        with stop_on_interrupt() as stop:
            with ExitStack() as stack:
                solver = self.open_solver(stack)
                if isinstance(solver, Solver):
                    warn_of_unused_tables(solver, position)
                    if is_plainly_too_big(position):
                        self._warn_too_big()
                bar = stack.enter_context(ProgressBar())
                answer = method(solver)(
                    position, stop=stop, on_progress=bar.callback, **self._arguments()
                )
            if stop.is_set():
                click.echo("\nInterrupted. This is what was proven.", err=True)
        click.echo(render(answer))
        if stop.is_set():
            raise click.Abort

    def open_solver(self, stack: ExitStack) -> Solver | Client:
        if self.server is None:
            tables = chosen_tables(self.table_files, self.no_tables)
            return Solver(
                threads=self.threads, memory=self.memory, tables=tables, cluster=self.cluster
            )
        # Otherwise gRPC logs a failed handshake beside our own report of it.
        os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
        from smallboard_service import Client  # here, as gRPC is slow to import

        return stack.enter_context(Client(self.server, tls_ca=self.tls_ca))

    def _arguments(self) -> dict[str, Any]:
        arguments: dict[str, Any] = {"komi": self.komi, "outcome_only": self.outcome_only}
        if self.time_limit is not None:
            started: float = click.get_current_context().obj
            arguments["time_limit"] = max(0.0, started + self.time_limit - time.monotonic())
        if self.checkpoint is not None:
            arguments["checkpoint"] = self.checkpoint
        return arguments

    def _warn_too_big(self) -> None:
        advice = (
            "Ctrl-C or --time gives the bounds so far"
            if self.time_limit is None
            else "expect bounds, not a score"
        )
        click.echo(f"Warning: this position is probably too big to solve; {advice}.", err=True)


@contextmanager
def stop_on_interrupt() -> Iterator[threading.Event]:
    """Turn Ctrl-C into an event, so that the search can return what it has."""
    stop = threading.Event()
    previous = signal.signal(signal.SIGINT, lambda *_: stop.set())
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, previous)
