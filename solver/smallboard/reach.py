"""A rough sense of which jobs are out of reach."""

from smallboard.games.position import Position


def is_plainly_too_big(position: Position) -> bool:
    """Whether an exact score would take far longer than anyone would wait.

    The cost follows the cells still contested, and on a board three quarters empty that is most.
    """
    empty = len(position.empty_cells())
    return empty >= 45 and 4 * empty >= 3 * position.size.area and not position.is_over
