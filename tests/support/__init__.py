"""What many tests share: the expected values, random positions and plain minimax."""

import csv
import math
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from smallboard import Ganymede, Side, Solver, Wong
from smallboard.engine import game_for
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.journal import entries
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.games.grid import symmetries
from smallboard.proof.checkpoints.store import Store

VECTORS = Path(__file__).parents[1] / "vectors"
SLIDES = ("required", "if-able", "optional")

_SCORES = {}


def vector_rows(name):
    """The rows of tests/vectors/NAME.tsv, as (position, row) pairs."""
    with (VECTORS / f"{name}.tsv").open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [(_game_of(row).position(row["position"]), row) for row in rows]


def _game_of(row):
    value = row["option"].partition("=")[2]
    return Wong(drops=int(value)) if row["game"] == "wong" else Ganymede(slide=value)


def search_for(position, memory=1 << 24):
    return Search(game_for(position), TranspositionTable(memory))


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


class TooBigError(Exception):
    pass


def minimax(position, limit=math.inf):
    """The score by the Python rules alone, with no pruning. `limit` caps the scores remembered."""
    if position not in _SCORES:
        if len(_SCORES) >= limit:
            raise TooBigError
        best = max if position.to_move is Side.BLACK else min
        scores = (minimax(child, limit) for child in children(position))
        _SCORES[position] = best(scores, default=position.final_score)
    return _SCORES[position]


def margin(position):
    """The minimax score from the mover's side."""
    return position.to_move.sign * minimax(position)


def children(position):
    return [position.game.after(position, move) for move in position.moves()]


def descendants(position):
    found, seen = [position], {position}
    for parent in found:
        for child in children(parent):
            if child not in seen:
                seen.add(child)
                found.append(child)
    return found


def images(position):
    """The position under each symmetry of its board."""
    return [
        replace(
            position,
            black=frozenset(map(turn.get, position.black)),
            white=frozenset(map(turn.get, position.white)),
        )
        for turn in symmetries(position.size)
    ]


def late_positions(start, rng, budget):
    """The last positions of a random game, back to where minimax would need `budget` more."""
    limit = len(_SCORES) + budget
    for position in reversed(random_game(start, rng)):
        try:
            minimax(position, limit)
        except TooBigError:
            return
        yield position


def searching_solver(**options):
    """A solver that uses no tables."""
    return Solver(tables=[], **{"threads": 1, "memory": "64M", **options})


def stored(path):
    """The graph and the pages of a checkpoint, which is left as it is."""
    with closing(Store(path, None)) as store:
        return store.read()


def stored_bounds(path, position):
    """(node, lower, upper) for every vertex and transposition entry of a checkpoint."""
    graph, pages = stored(path)
    return [(node, vertex.lower, vertex.upper) for node, vertex in graph.vertices.items()] + [
        (node, bound, 100) if is_lower else (node, -100, bound)
        for page in pages
        for node, bound, is_lower in entries(page.entries, position.size.area)
    ]


def assert_sound(answer, score):
    """The bounds hold `score`, and the line, if there is one, plays out to it."""
    assert answer.lower <= score <= answer.upper
    assert (answer.estimate is None) == (answer.lower == answer.upper)
    if answer.line and not answer.timed_out:
        assert answer.line[0] == answer.best_move
        assert play_out(answer.position, answer.line).final_score == score
