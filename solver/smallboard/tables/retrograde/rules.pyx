"""The rules once more, for complete tables.

Nothing here comes from the engine, so that a table and a search check each other. A board's twin
is the same board with the other side to move.
"""

cimport cython

from smallboard.errors import OptionError
from smallboard.games.grid import ALL_DIRECTIONS, cells, rays


def rules_for(game, size):
    if size.area > MAX_CELLS:
        raise OverflowError(f"{size} has more than {MAX_CELLS} cells")
    kind = {"wong": Wong, "ganymede": Ganymede}.get(game.name)
    if kind is None:
        raise OptionError(f"there is no complete table of {game.name}: add --plies N")
    return kind(size, **game.options)


cdef class Rules:
    def __init__(self, size):
        self.size, self.width, self.cells = size, size.width, size.area
        self.board = _mask(size, cells(size))
        self.not_left = _mask(size, [cell for cell in cells(size) if cell.column > 0])
        self.not_right = self.not_left >> 1

    def margin_with_passes(self, Cells mover, Cells other, int passes, int margin):
        return self.with_passes(mover, other, passes, margin)

    cdef Cells room(self, Cells stones) noexcept nogil:
        return self.board & ~stones

    cdef int lead(self, Cells mover, Cells other) noexcept nogil:
        pass

    cdef int list_fans(self, Cells mover, Cells other, Fan* fans) noexcept nogil:
        pass

    cdef bint may_pass(self, Cells mover, Cells other) noexcept nogil:
        return True

    cdef int passes_after(self, int passes) noexcept nogil:
        return 0

    cdef int margin(self, Cells mover, Cells other, int best, int twin_best) noexcept nogil:
        pass

    cdef int with_passes(self, Cells mover, Cells other, int passes, int margin) noexcept nogil:
        return margin


@cython.final
cdef class Wong(Rules):
    cdef int drops
    cdef Cells around[MAX_CELLS]

    def __init__(self, size, drops):
        super().__init__(size)
        self.drops = drops
        for number, cell in enumerate(cells(size)):
            self.around[number] = _mask(size, [ray[0] for ray in rays(size, cell, ALL_DIRECTIONS)])

    cdef Cells playable(self, Cells mover, Cells other) noexcept nogil:
        cdef Cells empty = self.board & ~(mover | other), once = 0, twice = 0
        if min(count(mover), count(other)) < self.drops:
            return empty
        while mover:
            twice |= once & self.around[lowest(mover)]
            once |= self.around[lowest(mover)]
            mover &= mover - 1
        return empty & twice

    cdef int lead(self, Cells mover, Cells other) noexcept nogil:
        return count(mover) - count(other)

    cdef int list_fans(self, Cells mover, Cells other, Fan* fans) noexcept nogil:
        fans[0] = Fan(self.playable(mover, other), NO_CELL, NO_CELL)
        return 1

    cdef bint may_pass(self, Cells mover, Cells other) noexcept nogil:
        return not self.playable(mover, other) and self.playable(other, mover)

    cdef int margin(self, Cells mover, Cells other, int best, int twin_best) noexcept nogil:
        if best != NO_MOVE:
            return best
        return self.lead(mover, other) if twin_best == NO_MOVE else -twin_best


@cython.final
cdef class Ganymede(Rules):
    cdef bint may_always_place, may_place_if_stuck
    # From each cell, the four rays towards higher cells and the four towards lower ones.
    cdef Cells rising[MAX_CELLS][4]
    cdef Cells falling[MAX_CELLS][4]
    # The cells that a slide enters, by its end and its start.
    cdef Cells crossed[MAX_CELLS][MAX_CELLS]

    def __init__(self, size, slide):
        super().__init__(size)
        self.holds_all = True
        self.may_always_place, self.may_place_if_stuck = slide == "optional", slide == "if-able"
        for end, cell in enumerate(cells(size)):
            for line, (across, up) in enumerate([(1, 0), (-1, 1), (0, 1), (1, 1)]):
                self.rising[end][line] = _mask(size, sum(rays(size, cell, ((across, up),)), ()))
                self.falling[end][line] = _mask(size, sum(rays(size, cell, ((-across, -up),)), ()))
            for ray in rays(size, cell, ALL_DIRECTIONS):
                for distance, start in enumerate(ray):
                    self.crossed[end][cells(size).index(start)] = _mask(
                        size, (cell, *ray[:distance])
                    )

    cdef inline Cells grown(self, Cells disks) noexcept nogil:
        return self.board & (
            disks | disks << self.width | disks >> self.width
            | (disks & self.not_right) << 1 | (disks & self.not_left) >> 1
        )

    cdef Cells room(self, Cells stones) noexcept nogil:
        return self.board & ~self.grown(stones)

    cdef int largest_group(self, Cells disks) noexcept nogil:
        cdef Cells group, before
        cdef int largest = 0
        while count(disks) > largest:
            group, before = disks & -disks, 0
            while group != before:
                group, before = self.grown(group) & disks, group
            largest = max(largest, count(group))
            disks ^= group
        return largest

    cdef int lead(self, Cells mover, Cells other) noexcept nogil:
        return self.largest_group(mover) - self.largest_group(other)

    cdef inline Cells first_in_sight(self, int cell, Cells disks) noexcept nogil:
        cdef Cells found = 0, blockers
        cdef int line
        for line in range(4):
            blockers = self.rising[cell][line] & disks
            found |= blockers & -blockers
            blockers = self.falling[cell][line] & disks
            found |= blockers & (<Cells>1) << (31 - leading_zeros(blockers | 1))
        return found

    cdef int list_fans(self, Cells mover, Cells other, Fan* fans) noexcept nogil:
        cdef Cells open_cells = self.room(other) & ~mover, ends = open_cells, stuck = open_cells
        cdef Cells starts
        cdef int found = 0, end
        while ends:
            end, ends = lowest(ends), ends & ends - 1
            starts = self.first_in_sight(end, mover | other) & mover
            while starts:
                fans[found] = Fan(
                    open_cells & ~self.crossed[end][lowest(starts)], lowest(starts), end
                )
                stuck &= ~fans[found].places
                found += 1
                starts &= starts - 1
        if self.may_always_place or not mover:
            fans[found] = Fan(open_cells, NO_CELL, NO_CELL)
        else:
            fans[found] = Fan(stuck if self.may_place_if_stuck else 0, NO_CELL, NO_CELL)
        return found + 1

    cdef int passes_after(self, int passes) noexcept nogil:
        return passes + 1

    cdef int margin(self, Cells mover, Cells other, int best, int twin_best) noexcept nogil:
        # A pass lets the other side choose between placing and ending the game.
        if best >= -twin_best:
            return best
        return max(best, min(-twin_best, self.lead(mover, other)))

    cdef int with_passes(self, Cells mover, Cells other, int passes, int margin) noexcept nogil:
        # A pass is worth at most the lead, so a greater margin comes from a placement, which is
        # still on offer after the other side's pass; and then passing too yields the lead.
        if passes == 0:
            return margin
        return self.lead(mover, other) if passes == 2 else max(margin, self.lead(mover, other))


def _mask(size, group):
    return sum([1 << (row * size.width + column) for column, row in group])
