"""Makes a sample: draws its positions, filters and scores them, and writes the file."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from smallboard.building.workspace import Workspace, folder_for, workspace_for
from smallboard.errors import OptionError
from smallboard.sampling.children import Moves
from smallboard.sampling.drawing import candidates, check_memory, draw, warn_if_too_big
from smallboard.sampling.exclusion import excluded_classes
from smallboard.sampling.recipe import Keep, Recipe
from smallboard.sampling.scoring import score
from smallboard.sampling.sifting import Sieve, Sifted, TooFewError
from smallboard.sampling.steps import Stage
from smallboard.sampling.writing import Sample, check_format, write
from smallboard.saving import OnProgress, OutputFile
from smallboard.solver import Solver

SECONDS_WORTH_KEEPING = 30


class Tally(NamedTuple):
    tried: int
    """The positions that were drawn, up to the last that was kept."""
    excluded: int
    """The distinct positions of the excluded files."""


def write_sample(
    recipe: Recipe,
    output: Path,
    solver: Solver,
    threads: int,
    on_progress: OnProgress = lambda *_: None,
    *,
    force: bool = False,
) -> Tally:
    """If it is interrupted, the same call resumes."""
    check_format(output)
    target = OutputFile(output, force=force)
    target.check(inputs=[*(table.path for table in solver.tables), *recipe.exclude])
    check_memory(recipe)
    excluded = excluded_classes(recipe.exclude, recipe.start, on_progress)
    sifted, sieve_work = None, None
    if recipe.keep is Keep.ALL:  # first, so that a failure leaves no folder
        sifted = Sifted(draw(recipe, excluded, threads, on_progress), None, recipe.count)
        warn_if_too_big(recipe.start, sifted.drawn)
    with _workspace(target, recipe) as workspace:
        if sifted is None:
            sieve = Sieve(recipe, partial(candidates, recipe, excluded, threads), solver, threads)
            sifted, sieve_work = sieve.sift(Stage(workspace), on_progress), sieve.to_save()
        drawn = sifted.drawn
        moves = Moves(recipe.start, drawn) if recipe.every_move else None
        found = score(recipe, drawn, moves, solver, Stage(workspace, sieve_work), on_progress)
        scores = moves.best_of(found) if moves else found
        sample = Sample(recipe, drawn, scores, moves, found, sifted.solutions)
        with workspace.draft.open("w+b") as file:
            write(file, output.suffix, sample, on_progress)
    return Tally(sifted.tried, len(excluded))


@contextmanager
def _workspace(target: OutputFile, recipe: Recipe) -> Iterator[Workspace]:
    """When a filter gives up, its work would block the next attempt, so only much of it is kept."""
    folder, began = folder_for(target.path), monotonic()
    is_new = not folder.exists()
    try:
        with workspace_for(target, recipe.owner) as workspace:
            yield workspace
    except TooFewError as error:
        if error.found and not (is_new and monotonic() - began < SECONDS_WORTH_KEEPING):
            raise OptionError(f"{error}. A lower --count goes on from {folder}") from None
        shutil.rmtree(folder, ignore_errors=True)
        raise
