"""The margin that a Ganymede player is sure of, whatever the other does.

The player builds a group by moves that the enemy cannot hinder, and then passes for ever, leaving
the enemy all the room there is. docs/method.md argues why this is sound.
"""

cimport cython
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memset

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
from smallboard.engine.game cimport Game, move_code

from smallboard.games.ganymede import SLIDE_RULES
from smallboard.games.grid import cells, rays

RISING_STEPS = ((1, 0), (-1, 1), (0, 1), (1, 1))
STEPS = RISING_STEPS + tuple([(-right, -up) for right, up in RISING_STEPS])

cdef enum:
    FILL_BITS = 15
    MOST_FILL_STEPS = 40  # giving up only weakens the bound
    MOST_LINKS = 1 << 20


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
        free(self.links)

    cdef int margin(self, u128 own, u128 other, int target) noexcept nogil:
        """A margin that `own` is sure of, unless it has just passed. Tries to reach `target`."""
        if self.link_count + MOST_FILL_STEPS >= MOST_LINKS:
            _forget(self)
        if self.grid.cells > 64:
            return _margin(self, own, other, target)
        return _margin(self, <u64>own, <u64>other, target)

    cdef int keep_series(self) except -1:
        self.links = <Link*>realloc(self.links, MOST_LINKS * sizeof(Link))
        if not self.links:
            raise MemoryError
        _forget(self)
        return 0

    cdef int series(self, uint32_t* codes) noexcept nogil:
        """Give the moves that reach the last margin."""
        cdef uint32_t link = self.last_series
        cdef int size = 0
        while link:
            codes[size], link = self.links[link].code, self.links[link].rest
            size += 1
        return size


cdef void _forget(Guarantee self) noexcept nogil:
    memset(self.fills, 0, sizeof(Fill) << FILL_BITS)
    self.link_count = 0


cdef inline int _margin(Guarantee self, Word own, Word other, int target) noexcept nogil:
    # `_their_most` counts on a cell of the room being empty.
    cdef int room_is_full = other == room_left_by(&self.grid, own)
    self.steps_left = MOST_FILL_STEPS
    cdef const Fill* fill = _fill(self, own, target + room_is_full)
    self.last_series = fill.series
    return fill.reached - room_is_full


cdef inline int _their_most(Guarantee self, Word their_room) noexcept nogil:
    """The largest group that the enemy can ever have, if their room stays as it is."""
    cdef int most = largest_group(&self.grid, their_room)
    # A slide leaves a cell empty behind it, so a room in one piece cannot be filled.
    return most - (self.slide == REQUIRED and 1 < most == count(their_room))


cdef const Fill* _fill(Guarantee self, Word own, int target) noexcept nogil:
    """What `own` can reach by moves that the enemy cannot hinder. Valid until the next call."""
    cdef Fill* cached = &self.fills[hashed(own) >> (64 - FILL_BITS)]
    cdef Fill fill = cached[0]
    if <Word>fill.disks != own or not own:
        fill = _first_look(self, own)
    if fill.reached < target <= fill.hope and self.steps_left:
        _fill_further(self, own, &fill, target)
        if fill.reached < target:
            fill.hope = target - 1
    cached[0] = fill
    return cached


cdef inline Fill _first_look(Guarantee self, Word own) noexcept nogil:
    cdef Word their_room = room_left_by(&self.grid, own)
    cdef Word safe = room_left_by(&self.grid, their_room)
    cdef int their_most = _their_most(self, their_room), most = largest_group(&self.grid, safe)
    if safe == own or self.slide == OPTIONAL:
        return Fill(own, most - their_most, most - their_most, 0)
    most -= most == count(safe)
    return Fill(own, largest_group(&self.grid, own) - their_most, most - their_most, 0)


cdef inline void _fill_further(Guarantee self, Word own, Fill* fill, int target) noexcept nogil:
    """Try the moves that leave the enemy's room as it is, and then those that concede some."""
    cdef Word their_room = room_left_by(&self.grid, own)
    cdef Word free_cells = room_left_by(&self.grid, their_room) & ~own
    cdef Word starts, staying, ends
    cdef int conceding
    for conceding in range(2 if count(free_cells) >= 2 else 0):
        starts = own
        while starts and fill.reached < target and self.steps_left:
            staying = own ^ only_lowest(starts)
            ends = seen_from(&self.rays, lowest(starts), own | their_room) & free_cells
            starts = without_lowest(starts)
            if ends and (
                room_left_by(&self.grid, staying | free_cells) == their_room
                or conceding and _first_look(self, staying | free_cells).hope >= target
            ):
                _fill_pairs(self, staying, ends, free_cells, their_room, conceding, fill, target)


cdef inline void _fill_pairs(
    Guarantee self, Word staying, Word ends, Word free_cells, Word their_room, bint conceding,
    Fill* fill, int target,
) noexcept nogil:
    """Try each move of one disk to one of `ends`, with a placement on another free cell."""
    cdef Word end, places, after
    cdef const Fill* later
    while ends:
        end, ends = only_lowest(ends), without_lowest(ends)
        free_cells ^= end
        places = free_cells
        while places:
            after, places = staying | end | only_lowest(places), without_lowest(places)
            if (room_left_by(&self.grid, after) != their_room) == conceding:
                self.steps_left -= 1
                later = _fill(self, after, target)
                if later.reached > fill.reached:
                    fill.reached = later.reached
                    if self.links:
                        fill.series = _link(self, <Word>fill.disks, after, later.series)
                if fill.reached >= target or not self.steps_left:
                    return


cdef inline uint32_t _link(Guarantee self, Word before, Word after, uint32_t rest) noexcept nogil:
    """A new series: the move from `before` to `after`, and then `rest`."""
    cdef Word filled = after & ~before
    self.link_count += 1
    self.links[self.link_count] = Link(
        move_code(lowest(filled), lowest(before & ~after), lowest(without_lowest(filled))), rest
    )
    return self.link_count
