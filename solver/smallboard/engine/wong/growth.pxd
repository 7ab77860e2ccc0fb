# How stones spread in Wong's Game, on bitboards.

from smallboard.engine.bits cimport Grid, Word, east, west


cdef inline Word twice_beside(const Grid* grid, Word stones) noexcept nogil:
    """The cells with two or more of `stones` among their neighbours. It can leave the board."""
    cdef Word right = east(grid, stones), left = west(grid, stones)
    cdef Word one_in_row = left | right | stones
    cdef Word two_in_row = left & right | (left | right) & stones
    cdef Word above = one_in_row << grid.width, below = one_in_row >> grid.width
    return (
        left & right | two_in_row << grid.width | two_in_row >> grid.width
        | above & below | (left | right) & (above | below)
    )


cdef inline Word filled(const Grid* grid, Word stones, Word cells) noexcept nogil:
    """Those of the empty `cells` that `stones` could fill, using no others."""
    cdef Word step = cells, left = cells
    while step:
        step = twice_beside(grid, stones) & left
        stones |= step
        left ^= step
    return cells ^ left


cdef inline void fill_both(
    const Grid* grid, Word first, Word second, Word* firsts, Word* seconds
) noexcept nogil:
    """Narrow each side's cells to those `filled`. One loop hides the other's latency."""
    cdef Word first_step = 1, second_step = 1
    while first_step | second_step:
        first_step = twice_beside(grid, first) & firsts[0] & ~first
        second_step = twice_beside(grid, second) & seconds[0] & ~second
        first |= first_step
        second |= second_step
    firsts[0] &= first
    seconds[0] &= second
