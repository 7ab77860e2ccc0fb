# The geometry of Ganymede's disks: rooms, groups and queen's lines.

from smallboard.engine.bits cimport (
    Grid,
    Word,
    __builtin_clzll,
    count,
    east,
    only_lowest,
    plus_around,
    u64,
    u128,
    west,
)
from smallboard.engine.core.frame cimport MAX_CELLS


# From each cell to the edge: four directions in which cell numbers rise, then their opposites.
cdef struct Rays:
    u128 of[MAX_CELLS][8]


cdef inline Word room_left_by(const Grid* grid, Word disks) noexcept nogil:
    """The cells that are neither among `disks` nor orthogonally beside one."""
    return <Word>grid.board & ~plus_around(grid, disks)


cdef inline Word lowest_group(const Grid* grid, Word cells) noexcept nogil:
    cdef Word group = only_lowest(cells), before = 0
    while group != before:
        before = plus_around(grid, group) & cells
        group = plus_around(grid, before) & cells
    return group


cdef inline int largest_group(const Grid* grid, Word cells) noexcept nogil:
    cdef int most = cells != 0
    cdef Word group
    cells = _joined(grid, cells)
    while count(cells) > most:
        group = lowest_group(grid, cells)
        most, cells = max(most, count(group)), cells ^ group
    return most


cdef inline void largest_groups(const Grid* grid, Word a, Word b, int* most) noexcept nogil:
    """Of two sets that do not touch, so that one flood serves both."""
    cdef Word group, before, cells = _joined(grid, a | b)
    most[0], most[1] = a != 0, b != 0
    while (count(cells & a) > most[0]) | (count(cells & b) > most[1]):
        group, before = only_lowest(cells & a) | only_lowest(cells & b), 0
        while group != before:
            before = plus_around(grid, plus_around(grid, group) & cells) & cells
            group = plus_around(grid, before) & cells
        most[0], most[1] = max(most[0], count(group & a)), max(most[1], count(group & b))
        cells ^= group


cdef inline Word _joined(const Grid* grid, Word cells) noexcept nogil:
    """The cells that have a neighbour among them. Late in a game many have none."""
    return cells & (
        east(grid, cells) | west(grid, cells) | cells << grid.width | cells >> grid.width
    )


cdef inline Word cells_of_largest_group(const Grid* grid, Word cells) noexcept nogil:
    cdef Word largest = 0, group
    while count(cells) > count(largest):
        group = lowest_group(grid, cells)
        largest = group if count(group) > count(largest) else largest
        cells ^= group
    return largest


cdef inline Word _from_highest(Word cells) noexcept nogil:
    """Every cell from the highest of `cells` up; every cell if there is none."""
    if Word is u128:
        if cells >> 64:
            return ~<u128>0 << (127 - __builtin_clzll(<u64>(cells >> 64)))
    return ~<Word>0 << (63 - __builtin_clzll(<u64>cells | 1))


cdef inline Word seen_from(const Rays* rays, int cell, Word taken) noexcept nogil:
    """The cells that a queen on `cell` can move to."""
    cdef Word seen = 0, rising, falling
    cdef int direction
    for direction in range(4):
        rising, falling = <Word>rays.of[cell][direction], <Word>rays.of[cell][direction + 4]
        seen |= rising & ((rising & taken) ^ ((rising & taken) - 1))
        seen |= falling & _from_highest(falling & taken)
    return seen & ~taken


cdef inline u128 path(const Rays* rays, int start, int end) noexcept nogil:
    """The cells that a slide passes and ends on. Every cell if it is not a queen's move."""
    cdef int direction
    for direction in range(8):
        if rays.of[start][direction] >> end & 1:
            return rays.of[start][direction] & ~rays.of[end][direction]
    return ~<u128>0
