"""Builds a book or a strategy and, if asked, has the checker accept all that it says."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from smallboard.answer import Progress
from smallboard.building.claims import Claims, Prover
from smallboard.building.feasibility import check_memory, check_time
from smallboard.building.growing import Grower
from smallboard.building.replacing import checked_output
from smallboard.building.searches import prove_at_least
from smallboard.building.workspace import workspace_for
from smallboard.errors import OptionError, quoted
from smallboard.games.grid import Side
from smallboard.options import check_time_limit
from smallboard.proof.certificates.verdict import Testimony
from smallboard.proof.deadline import Deadline
from smallboard.saving import OnProgress
from smallboard.solver import Solver, core_of
from smallboard.solving.full.session import Session
from smallboard.tables.coverage import Coverage
from smallboard.tables.formats import compact
from smallboard.tables.formats.archive import Archive
from smallboard.tables.table import layout_for


class Built(NamedTuple):
    nodes: int
    """Those of this run."""
    resumed: int
    """How many facts the checker took from its record of earlier runs."""
    checker: Testimony | None


def build_listing(
    coverage: Coverage,
    output: Path,
    solver: Solver,
    *,
    at_least: int | None = None,
    time_limit: float | None = None,
    check: bool = False,
    force: bool = False,
    on_progress: OnProgress = lambda *_: None,
) -> Built:
    """With `at_least`, keep Black's strategy for that score or, if there is none, White's for less.

    `time_limit` is for each position; one that it does not settle is stored with bounds. It takes
    bounds from the solver's tables, and its command names them.
    """
    _check_request(coverage, solver, at_least, time_limit)
    start, margin = coverage.start, None
    flags = "" if at_least is None else f" --at-least {at_least}"
    flags += "".join(f" --table {shlex.quote(table.info.name)}" for table in solver.tables)
    command = coverage.command(time_limit) + flags
    # Only a long run shows how many can be afforded, so the work serves any `costliest`.
    owner = replace(coverage, costliest=0).command(time_limit) + flags
    file = checked_output(output, coverage, command, force, [each.path for each in solver.tables])
    with workspace_for(file, owner, start) as workspace:
        with core_of(solver).session(
            start, Deadline(), workspace.checkpoint, check=check
        ) as session:
            if at_least is not None:
                winner, margin = _winner(session, coverage, at_least, on_progress)
                coverage = replace(coverage, strategy=winner)
            grower = Grower(coverage, margin, time_limit, session, workspace, on_progress)
            grower.grow()
            compact.write(workspace.draft, coverage, command, grower.contents.rows(), grower.lines)
            del grower
            if not (certifier := session.certifier):
                return Built(session.nodes, 0, None)
            # From the file, so that what is certified is what people will read.
            written = compact.Compact(Archive(workspace.draft))
            claims = Claims(written.archive)
            for done, row in enumerate(written.rows()):
                on_progress("entries", done, written.archive.positions)
                claims.add(*row)
            in_order = claims.in_order()
            for done in Prover(written.archive, session).prove(in_order):
                on_progress("searches", done, len(in_order))
        return Built(session.nodes, certifier.resumed, claims.confirm(certifier.verdict))


def _check_request(
    coverage: Coverage, solver: Solver, at_least: int | None, time_limit: float | None
) -> None:
    area = coverage.size.area
    if at_least is not None and not -area < at_least <= area:
        raise OptionError(f"--at-least must be from {1 - area} to {area}, not {quoted(at_least)}")
    check_time_limit(time_limit)
    for side in [coverage.strategy] if at_least is None else Side:
        check_memory(replace(coverage, strategy=side))
    for table in solver.tables:
        if layout_for(table, coverage.start) is None:
            raise OptionError(f"{table.path} is for other rules or another size: leave it out")
    if at_least is None and time_limit is None and not solver.tables:
        check_time(coverage)


def _winner(
    session: Session, coverage: Coverage, score: int, on_progress: OnProgress
) -> tuple[Side, int]:
    """The side that the test of the start favours, and the margin that it is then sure of."""

    def show(progress: Progress) -> None:
        on_progress("proof", int(100 * progress.proof_done), 100)

    if prove_at_least(session, coverage.start, score, show).upper < score:
        return Side.WHITE, 1 - score
    return Side.BLACK, score
