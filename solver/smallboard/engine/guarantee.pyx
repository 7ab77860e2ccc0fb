"""The margin that a Ganymede player is sure of, whatever the other does.

The player builds a group out of the enemy's reach, never leaving the enemy more room, and then
passes for ever. docs/method.md argues why this is sound.
"""

cimport cython
from libc.stdlib cimport calloc, free

from smallboard.engine.bits cimport Word, count, hashed, lowest, u64, without_lowest
from smallboard.engine.disks cimport largest_group, room_left_by, seen_from
from smallboard.engine.game cimport Game

from smallboard.games.ganymede import SLIDE_RULES
from smallboard.games.grid import cells, rays

RISING_STEPS = ((1, 0), (-1, 1), (0, 1), (1, 1))
STEPS = RISING_STEPS + tuple([(-right, -up) for right, up in RISING_STEPS])

cdef int FILL_BITS = 15
cdef int MOST_FILL_STEPS = 200  # giving up only weakens the bound


@cython.final
cdef class Guarantee:
    def __cinit__(self):
        self.fills = <Fill*>calloc(1 << FILL_BITS, sizeof(Fill))
        if not self.fills:
            raise MemoryError

    def __init__(self, game, size, Game board):
        self.grid = board.grid
        self.slide = SLIDE_RULES.index(game.slide)
        for number, cell in enumerate(cells(size)):
            for direction, step in enumerate(STEPS):
                for ray in rays(size, cell, (step,)):
                    for column, row in ray:
                        self.rays.of[number][direction] |= (
                            (<u128>1) << <int>(row * size.width + column)
                        )

    def __dealloc__(self):
        free(self.fills)

    cdef int margin(self, u128 own, u128 other, int target) noexcept nogil:
        """A margin that `own` is sure of, unless it has just passed. Tries to reach `target`."""
        if self.grid.cells > 64:
            return _margin(self, own, other, target)
        return _margin(self, <u64>own, <u64>other, target)


cdef inline int _margin(Guarantee self, Word own, Word other, int target) noexcept nogil:
    cdef Word their_room = room_left_by(&self.grid, own)
    cdef Word safe = room_left_by(&self.grid, their_room)
    cdef int their_most = largest_group(&self.grid, their_room)
    # A slide leaves a cell empty behind it, so a room in one piece cannot be filled.
    if self.slide == REQUIRED and 1 < their_most == count(their_room) and other != their_room:
        their_most -= 1
    cdef int wanted = target + their_most
    if count(safe) < wanted:
        return (own != 0) - their_most
    cdef int most = largest_group(&self.grid, safe)
    if safe == own or self.slide == OPTIONAL:
        return most - their_most
    if most < wanted:
        return (own != 0) - their_most
    self.steps_left = MOST_FILL_STEPS
    return _fill(self, own, their_room, safe, wanted) - their_most


cdef int _fill(Guarantee self, Word own, Word their_room, Word safe, int wanted) noexcept nogil:
    """The size of a group that `own` can build on `safe` cells, leaving `their_room` as it is."""
    cdef Fill* cached = &self.fills[hashed(own) >> (64 - FILL_BITS)]
    cdef Fill fill = cached[0]
    if fill.disks != own or not fill.given_up:
        fill = Fill(own, largest_group(&self.grid, own), count(safe))
    if fill.reached < wanted < fill.given_up:
        fill.reached = max(fill.reached, _fill_further(self, own, their_room, safe, wanted))
        if fill.reached < wanted:
            fill.given_up = wanted
    cached[0] = fill
    return fill.reached


cdef inline int _fill_further(
    Guarantee self, Word own, Word their_room, Word safe, int wanted
) noexcept nogil:
    cdef Word free_cells = safe & ~own, starts = own, staying, ends, places, unpaired, after
    cdef int reached = 0
    while starts:
        staying = own ^ starts ^ without_lowest(starts)
        ends = 0
        if room_left_by(&self.grid, staying | free_cells) == their_room:
            ends = seen_from(&self.rays, lowest(starts), own | their_room) & free_cells
        starts = without_lowest(starts)
        unpaired = free_cells
        while ends:
            unpaired ^= ends ^ without_lowest(ends)
            places = unpaired
            while places:
                after = staying | ends ^ without_lowest(ends) | places ^ without_lowest(places)
                places = without_lowest(places)
                if room_left_by(&self.grid, after) == their_room:
                    self.steps_left -= 1
                    if self.steps_left < 0:
                        return reached
                    reached = max(reached, _fill(self, after, their_room, safe, wanted))
                    if reached >= wanted:
                        return reached
            ends = without_lowest(ends)
    return reached
