"""What many tests share: the expected values, random positions and plain minimax."""

import csv
from functools import cache
from pathlib import Path

from smallboard import Ganymede, Side, Wong

VECTORS = Path(__file__).parent / "vectors"


def vector_rows(name):
    """The rows of tests/vectors/NAME.tsv, as (position, row) pairs."""
    with (VECTORS / f"{name}.tsv").open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [(_game_of(row).position(row["position"]), row) for row in rows]


def _game_of(row):
    value = row["option"].partition("=")[2]
    return Wong(drops=int(value)) if row["game"] == "wong" else Ganymede(slide=value)


def play_out(position, moves):
    for move in moves:
        position = position.play(move)
    return position


def random_game(position, rng):
    """Every position of one random game from `position`, in which passing is a last resort."""
    positions = [position]
    while moves := position.moves():
        placements = [move for move in moves if move.place]
        position = position.play(rng.choice(placements or moves))
        positions.append(position)
    return positions


@cache
def minimax(position):
    """The score by the Python rules alone, with no pruning."""
    if position.is_over:
        return position.final_score
    best = max if position.to_move is Side.BLACK else min
    return best(minimax(position.game._after(position, move)) for move in position.moves())
