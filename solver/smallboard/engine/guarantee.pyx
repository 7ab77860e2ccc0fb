"""The margin that a Ganymede player is sure of, whatever the other does.

The player builds a group by moves that the enemy cannot hinder, and then passes for ever, leaving
the enemy all the room there is. docs/method.md argues why this is sound.
"""

cimport cython
from libc.stdlib cimport calloc, free

from smallboard.engine.bits cimport (
    Word,
    count,
    hashed,
    lowest,
    only_lowest,
    u64,
    without_lowest,
)
from smallboard.engine.disks cimport largest_group, room_left_by, seen_from
from smallboard.engine.game cimport BEYOND, Game

from smallboard.games.ganymede import SLIDE_RULES
from smallboard.games.grid import cells, rays

RISING_STEPS = ((1, 0), (-1, 1), (0, 1), (1, 1))
STEPS = RISING_STEPS + tuple([(-right, -up) for right, up in RISING_STEPS])

cdef enum:
    FILL_BITS = 15
    MOST_FILL_STEPS = 40  # giving up only weakens the bound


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
    # `_their_most` counts on a cell of the room being empty.
    cdef int room_is_full = other == room_left_by(&self.grid, own)
    self.steps_left = MOST_FILL_STEPS
    return _fill(self, own, target + room_is_full) - room_is_full


cdef inline int _their_most(Guarantee self, Word their_room) noexcept nogil:
    """The largest group that the enemy can ever have, if their room stays as it is."""
    cdef int most = largest_group(&self.grid, their_room)
    # A slide leaves a cell empty behind it, so a room in one piece cannot be filled.
    return most - (self.slide == REQUIRED and 1 < most == count(their_room))


cdef int _fill(Guarantee self, Word own, int target) noexcept nogil:
    """A margin that `own` can reach by moves that the enemy cannot hinder."""
    cdef Fill* cached = &self.fills[hashed(own) >> (64 - FILL_BITS)]
    cdef Fill fill = cached[0]
    if <Word>fill.disks != own or not own:
        fill = _first_look(self, own)
    if fill.reached < target <= fill.hope and self.steps_left:
        fill.reached = max(fill.reached, _fill_further(self, own, target))
        if fill.reached < target:
            fill.hope = target - 1
    cached[0] = fill
    return fill.reached


cdef inline Fill _first_look(Guarantee self, Word own) noexcept nogil:
    cdef Word their_room = room_left_by(&self.grid, own)
    cdef Word safe = room_left_by(&self.grid, their_room)
    cdef int their_most = _their_most(self, their_room), most = largest_group(&self.grid, safe)
    if safe == own or self.slide == OPTIONAL:
        return Fill(own, most - their_most, most - their_most)
    most -= most == count(safe)
    return Fill(own, largest_group(&self.grid, own) - their_most, most - their_most)


cdef inline int _fill_further(Guarantee self, Word own, int target) noexcept nogil:
    """Try the moves that leave the enemy's room as it is, and then those that concede some."""
    cdef Word their_room = room_left_by(&self.grid, own)
    cdef Word free_cells = room_left_by(&self.grid, their_room) & ~own
    cdef Word starts, staying, ends
    cdef int reached = -BEYOND, conceding
    for conceding in range(2 if count(free_cells) >= 2 else 0):
        starts = own
        while starts and reached < target and self.steps_left:
            staying = own ^ only_lowest(starts)
            ends = seen_from(&self.rays, lowest(starts), own | their_room) & free_cells
            starts = without_lowest(starts)
            if ends and (
                room_left_by(&self.grid, staying | free_cells) == their_room
                or conceding and _first_look(self, staying | free_cells).hope >= target
            ):
                reached = max(reached, _fill_pairs(
                    self, staying, ends, free_cells, their_room, conceding, target
                ))
    return reached


cdef inline int _fill_pairs(
    Guarantee self, Word staying, Word ends, Word free_cells, Word their_room, bint conceding,
    int target,
) noexcept nogil:
    """Try each move of one disk to one of `ends`, with a placement on another free cell."""
    cdef Word end, places, after
    cdef int reached = -BEYOND
    while ends:
        end, ends = only_lowest(ends), without_lowest(ends)
        free_cells ^= end
        places = free_cells
        while places:
            after, places = staying | end | only_lowest(places), without_lowest(places)
            if (room_left_by(&self.grid, after) != their_room) == conceding:
                self.steps_left -= 1
                reached = max(reached, _fill(self, after, target))
                if reached >= target or not self.steps_left:
                    return reached
    return reached
