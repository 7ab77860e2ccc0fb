"""Runs a command's search: here or on a server, with progress, until its time or Ctrl-C."""

from __future__ import annotations

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from smallboard import Answer, OptionError, Position, Solver
from smallboard.cli.options.output import Output
from smallboard.cli.options.solver import SolverSource, warn_of_unused_tables
from smallboard.cli.text.progress import ProgressBar
from smallboard.engine import is_plainly_too_big
from smallboard.options import check_komi, check_limits, check_top
from smallboard.saving import Kind, OutputFile, writing
from smallboard.saving.outputs import check_search_files
from smallboard.saving.paths import is_same_file
from smallboard.solving.request import Request

if TYPE_CHECKING:
    from smallboard_service import Client


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """What the flags of `solve` or `analyze` ask for."""

    source: SolverSource
    time_limit: float | None
    node_limit: int | None
    komi: float
    outcome_only: bool
    no_line: bool
    checkpoint: Path | None
    certificate: Path | None = None
    check: bool = False
    is_analysis: bool = False
    lines: bool = False
    top: int | None = None

    @classmethod
    def of(cls, options: dict[str, Any]) -> SearchOptions:
        source = SolverSource.taken_from(options)
        return cls(source=source, **options)

    def __post_init__(self) -> None:
        check_top(self.top)
        check_komi(self.komi)
        check_limits(self.time_limit, self.node_limit)
        self.source.refuse_with_server(self.proof_flags)
        if self.source.cluster is not None and (self.check or self.certificate is not None):
            flag = "--check" if self.check else "--certificate"
            raise OptionError(f"{flag} is for a search here: leave it out with --cluster")

    @property
    def proof_flags(self) -> dict[str, object]:
        """The flags that concern one proof, run from here. Those not given are None."""
        return {
            "--checkpoint": self.checkpoint,
            "--cluster": self.source.cluster,
            "--certificate": self.certificate,
            "--check": self.check or None,
        }

    def request(self, position: Position, komi: float) -> Request:
        level = komi if self.outcome_only else None
        return Request(
            position, komi, level, not self.no_line, self.is_analysis, self.lines, self.top
        )

    def ask(self, solver: Solver | Client, position: Position, **arguments: Any) -> Answer:
        """That request by the public methods, which a client has too. `arguments` come first."""
        own = {"outcome_only": self.outcome_only, "line": not self.no_line}
        arguments = {**own, "node_limit": self.node_limit, **arguments}
        if self.is_analysis:
            return solver.analyze(position, lines=self.lines, top=self.top, **arguments)
        return solver.solve(position, **arguments)

    def run(self, position: Position, render: Callable[[Any], str], output: Output) -> None:
        """Ask the solver and show its answer, even one that Ctrl-C cut short."""
        svg = OutputFile(output.svg, force=output.force) if output.svg else None
        is_stdout_taken = any(map(_is_stdout, (output.svg, self.certificate, self.checkpoint)))
        with stop_on_interrupt() as stop:
            with self.source.open() as solver, ProgressBar() as bar:
                self._check_files(solver, svg, output.force)
                warn_of_unused_tables(solver, position)
                if isinstance(solver, Solver) and self._is_too_big(solver, position):
                    self._warn_too_big()
                answer = self.ask(
                    solver,
                    position,
                    stop=stop,
                    on_progress=bar.callback,
                    **self._arguments(output.force),
                )
            if stop.is_set():
                click.echo("\nInterrupted. This is what was proven.", err=True)
        click.echo(render(answer), err=is_stdout_taken)
        if svg is not None:
            with writing(svg) as file:
                file.write(answer._repr_svg_().encode())
        if stop.is_set():
            raise click.Abort

    def _check_files(self, solver: Solver | Client, svg: OutputFile | None, force: bool) -> None:
        outputs = [svg] if svg else []
        if self.certificate:
            outputs.append(OutputFile(self.certificate, Kind.CERTIFICATE, force))
        inputs = [table.path for table in solver.tables] if isinstance(solver, Solver) else []
        inputs += [self.source.tls_ca] if self.source.tls_ca else []
        check_search_files(self.checkpoint, outputs, inputs)

    def _arguments(self, force: bool) -> dict[str, Any]:
        arguments: dict[str, Any] = {"komi": self.komi}
        if self.time_limit is not None:
            started: float = click.get_current_context().obj
            arguments["time_limit"] = max(0.0, started + self.time_limit - time.monotonic())
        if self.checkpoint is not None:
            arguments["checkpoint"] = self.checkpoint
        if self.check or self.certificate is not None:
            arguments |= {"check": self.check, "certificate": self.certificate, "force": force}
        return arguments

    def _is_too_big(self, solver: Solver, position: Position) -> bool:
        """It is not, if the tables have the answer, and no fresh proof is wanted."""
        if not is_plainly_too_big(position):
            return False
        if self.check or self.certificate or not any(t.lookup(position) for t in solver.tables):
            return True
        # With no line, which is soon found once the score is known.
        return self.ask(solver, position, time_limit=0, komi=self.komi, line=False).timed_out

    def _warn_too_big(self) -> None:
        advice = (
            "Ctrl-C or --time gives the bounds so far"
            if self.time_limit is None and self.node_limit is None
            else "expect bounds, not a score"
        )
        click.echo(f"Warning: this position is probably too big to solve; {advice}.", err=True)


def _is_stdout(path: Path | None) -> bool:
    """The answer must not then be printed there, where it would spoil the file."""
    return (
        path is not None and is_same_file(path, Path("/dev/stdout")) and not path.is_char_device()
    )


@contextmanager
def stop_on_interrupt() -> Iterator[threading.Event]:
    """Turn Ctrl-C into an event, so that the search can return what it has."""
    stop = threading.Event()
    previous = signal.signal(signal.SIGINT, lambda *_: stop.set())
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, previous)
