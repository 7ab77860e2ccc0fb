"""Scores a late position by plain minimax, which shares no shortcut with the search."""

import random
from contextlib import suppress

from smallboard.games.grid import Side
from smallboard.games.position import Position

_MOST_POSITIONS_IN_MINIMAX = 1000


def random_ending(position: Position, rng: random.Random) -> tuple[Position, int]:
    """A position of a random game and its score: the earliest that plain minimax can afford."""
    game = [position]
    while moves := game[-1].moves():
        game.append(game[-1].play(rng.choice([move for move in moves if move.place] or moves)))
    scores: dict[Position, int] = {}
    with suppress(_TooManyError):
        for earlier in reversed(game):
            _minimax(earlier, scores)
    return next((earlier, scores[earlier]) for earlier in game if earlier in scores)


class _TooManyError(Exception):
    """Minimax has scored as many positions as it may."""


def _minimax(position: Position, scores: dict[Position, int]) -> int:
    """The score by the plain rules, with no pruning."""
    if position not in scores:
        if len(scores) >= _MOST_POSITIONS_IN_MINIMAX:
            raise _TooManyError
        best = max if position.to_move is Side.BLACK else min
        children = (position.game._after(position, move) for move in position.moves())
        values = [_minimax(child, scores) for child in children]
        scores[position] = best(values) if values else position.game._score(position)
    return scores[position]
