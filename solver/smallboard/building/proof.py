"""Builds the top of a proof: a strategy table whose moves secure a bound, and need not be best."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from smallboard.answer import Outcome
from smallboard.building.long_search import unless_long
from smallboard.building.room import check_room
from smallboard.building.workspace import workspace_for
from smallboard.errors import OptionError, quoted
from smallboard.games.grid import Side
from smallboard.games.position import Position
from smallboard.saving import OnProgress, check_output
from smallboard.tables import opening
from smallboard.tables.canonical import canonical_child
from smallboard.tables.coverage import Coverage
from smallboard.tables.entry import Bounds, Entry

if TYPE_CHECKING:
    from smallboard.solver import Solver


def build_proof(
    coverage: Coverage,
    score: int,
    output: Path,
    solver: Solver,
    *,
    on_progress: OnProgress = lambda *_: None,
) -> None:
    """Keep Black's strategy for at least `score` or, if there is none, White's for less."""
    area = coverage.size.area
    if not -area < score <= area:
        raise OptionError(f"--at-least must be from {1 - area} to {area}, not {quoted(score)}")
    check_output(output)
    for side in Side:
        check_room(replace(coverage, strategy=side))
    command = f"{coverage.command()} --at-least {score}"
    test = partial(solver.solve, komi=score - 0.5, outcome_only=True, line=False)

    def winning_entry(position: Position) -> Entry:
        """The solver still holds the top of its proof, so this hardly searches, as a rule."""
        answer = unless_long(partial(test, position))
        answer = answer or test(position, checkpoint=workspace.checkpoint)
        if answer.outcome is not verdict.outcome:
            raise RuntimeError(f"two proofs disagree about {position!r}: no answer can be trusted")
        return Entry(bounds, line=(answer.best_move,) if answer.best_move else ())

    with workspace_for(output, command, coverage.start) as workspace:
        verdict = test(
            coverage.start,
            checkpoint=workspace.checkpoint,
            on_progress=lambda progress: on_progress("proof", int(100 * progress.proof_done), 100),
        )
        winner = Side.BLACK if verdict.outcome is Outcome.BLACK else Side.WHITE
        bounds = Bounds(score, area) if winner is Side.BLACK else Bounds(-area, score - 1)
        entries: dict[str, Entry] = {}
        layer = [str(coverage.start)]
        for ply in range((coverage.plies or 0) + 1):
            following: dict[str, None] = {}
            for done, name in enumerate(layer):
                on_progress(f"ply {ply}", done, len(layer))
                position = coverage.game.position(name)
                is_winners = position.to_move is winner
                # The move before secured the bound, whatever the loser does now.
                entries[name] = winning_entry(position) if is_winners else Entry(bounds)
                if ply != coverage.plies:
                    moves = entries[name].line if is_winners else position.moves()
                    following |= dict.fromkeys(
                        canonical_child(position, move).name for move in moves
                    )
            if not (layer := [name for name in following if name not in entries]):
                break
        opening.write(workspace.draft, replace(coverage, strategy=winner), command, entries)
