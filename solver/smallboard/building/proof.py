"""Builds the top of a proof: a strategy table whose moves secure a bound, and need not be best."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from smallboard.analysis.lines import securing_line
from smallboard.analysis.session import Session
from smallboard.answer import Progress
from smallboard.building.at_least import prove_at_least
from smallboard.building.feasibility import check_memory
from smallboard.building.workspace import workspace_for
from smallboard.errors import ContradictionError, OptionError, quoted
from smallboard.games.grid import Side
from smallboard.proof.deadline import Deadline
from smallboard.saving import OnProgress, check_output
from smallboard.solver import Solver
from smallboard.tables import opening
from smallboard.tables.canonical import canonical_child
from smallboard.tables.coverage import Coverage
from smallboard.tables.entry import Bounds, Entry, for_side


class ProofCost(NamedTuple):
    nodes: int
    """Those of this run, for the test itself. Writing the table takes some more."""
    resumed: int
    """How many facts the checker took from its record of earlier runs."""


def build_proof(
    coverage: Coverage,
    score: int,
    output: Path,
    solver: Solver,
    *,
    check: bool = False,
    on_progress: OnProgress = lambda *_: None,
) -> ProofCost:
    """Keep Black's strategy for at least `score` or, if there is none, White's for less.

    With `check`, the checker must accept each entry's bound, and the move that secures it.
    """
    area, start = coverage.size.area, coverage.start
    if not -area < score <= area:
        raise OptionError(f"--at-least must be from {1 - area} to {area}, not {quoted(score)}")
    check_output(output)
    for side in Side:
        check_memory(replace(coverage, strategy=side))
    command = f"{coverage.command()} --at-least {score}"

    def show(progress: Progress) -> None:
        on_progress("proof", int(100 * progress.proof_done), 100)

    with (
        workspace_for(output, command, start) as workspace,
        solver._session(start, workspace.checkpoint, Deadline(), check=check) as session,
    ):
        if prove_at_least(session, start, score, show).lower >= score:
            coverage, bounds = replace(coverage, strategy=Side.BLACK), Bounds(score, area)
        else:
            coverage, bounds = replace(coverage, strategy=Side.WHITE), Bounds(-area, score - 1)
        cost = ProofCost(session.nodes, session.certifier.resumed if session.certifier else 0)
        entries = _entries(session, coverage, bounds, on_progress)
        if check:
            _claim(session, coverage, score, entries, on_progress)
        opening.write(workspace.draft, coverage, command, entries)
    return cost


def _entries(
    session: Session, coverage: Coverage, bounds: Bounds, on_progress: OnProgress
) -> dict[str, Entry]:
    """Read the winner's moves off the graph. Only what was too cheap to keep is searched again."""
    winner = coverage.strategy
    assert winner is not None
    margin = for_side(winner, bounds).lower
    entries: dict[str, Entry] = {}
    layer = [str(coverage.start)]
    for ply in range((coverage.plies or 0) + 1):
        following: dict[str, None] = {}
        for done, name in enumerate(layer):
            on_progress(f"ply {ply}", done, len(layer))
            position = coverage.game.position(name)
            line = tuple(securing_line(session, position, winner, margin))
            entries[name] = Entry(bounds, line=line)
            if ply != coverage.plies:
                moves = line[:1] if position.to_move is winner else position.moves()
                following |= dict.fromkeys(canonical_child(position, move).name for move in moves)
        if not (layer := [name for name in following if name not in entries]):
            break
    return entries


def _claim(
    session: Session,
    coverage: Coverage,
    score: int,
    entries: dict[str, Entry],
    on_progress: OnProgress,
) -> None:
    for done, (name, entry) in enumerate(entries.items()):
        on_progress("claims", done, len(entries))
        position = coverage.game.position(name)
        for each in (position, *map(position.play, entry.line[:1])):
            black_has_it = prove_at_least(session, each, score).lower >= score
            if black_has_it != (coverage.strategy is Side.BLACK):
                raise ContradictionError(f"two proofs disagree about {each!r}: trust neither")
