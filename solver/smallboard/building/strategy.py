"""Keeps a strategy table small, by preferring moves that transpose to where it already goes."""

from smallboard.games.move import Move
from smallboard.games.position import Position
from smallboard.tables.canonical import canonical_child

# Finding out whether a move is best costs about as much as this many positions two plies on.
_POSITIONS_PER_TRIAL = 5


class TranspositionPreference:
    """Knows the positions that the replies to a strategy's moves have led to so far."""

    def __init__(self) -> None:
        self._reached: set[str] = set()

    def follow(self, position: Position, move: Move) -> None:
        self._reached |= _after_replies(position, move)

    def cheaper_moves(self, position: Position, move: Move) -> list[Move]:
        """Moves worth trying in place of `move`, as they add fewer positions; the fewest first."""
        to_beat = len(_after_replies(position, move) - self._reached)
        if to_beat < _POSITIONS_PER_TRIAL:
            return []
        distinct = {canonical_child(position, each).name: each for each in position.moves()}
        added = {}
        for each in distinct.values():
            names = _after_replies(position, each)
            # A move that merely leaves few replies is seldom best, and helps no later choice.
            if 2 * len(new := names - self._reached) < len(names):
                added[each] = len(new)
        return [
            each
            for trials, each in enumerate(sorted(added, key=added.__getitem__), start=1)
            if added[each] + trials * _POSITIONS_PER_TRIAL <= to_beat
        ]


def _after_replies(position: Position, move: Move) -> set[str]:
    child = position.play(move)
    return {canonical_child(child, reply).name for reply in child.moves()}
