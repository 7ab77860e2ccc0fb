# The geometry of Ganymede's disks: rooms, groups and queen's lines.

from smallboard.engine.bits cimport (
    Grid,
    Word,
    __builtin_clzll,
    count,
    only_lowest,
    plus_around,
    u64,
    u128,
)
from smallboard.engine.core.frame cimport MAX_CELLS


# From each cell to the edge: four directions in which cell numbers rise, then their opposites.
cdef struct Rays:
    u128 of[MAX_CELLS][8]


cdef inline Word room_left_by(const Grid* grid, Word disks) noexcept nogil:
    """The cells that are neither among `disks` nor orthogonally beside one."""
    return <Word>grid.board & ~plus_around(grid, disks)


cdef inline Word _lowest_group(const Grid* grid, Word cells) noexcept nogil:
    cdef Word group = only_lowest(cells), before = 0
    while group != before:
        before = plus_around(grid, group) & cells
        group = plus_around(grid, before) & cells
    return group


cdef inline int largest_group(const Grid* grid, Word cells) noexcept nogil:
    return count(cells_of_largest_group(grid, cells))


cdef inline Word cells_of_largest_group(const Grid* grid, Word cells) noexcept nogil:
    cdef Word largest = 0, group
    while count(cells) > count(largest):
        group = _lowest_group(grid, cells)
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
