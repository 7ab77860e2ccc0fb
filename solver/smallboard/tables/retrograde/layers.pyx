"""Computes a complete table, one layer at a time. A layer is the boards with so many stones.

A move changes only the mover's stones, so all the moves from the twin of a slot lead into that
slot's own row. Each step therefore works on twins: the look-ups for moves, which are nearly all the
work, stay within a small array and need no symmetry. No step writes outside the rows it is given,
nor to what it reads of other rows, so threads can share a step.
"""

cimport cython
from libc.stdint cimport int8_t, uint8_t, uint32_t

from smallboard.tables.retrograde.rules cimport (
    MAX_FANS, NO_CELL, NO_MOVE, Cells, Fan, Rules, count, lowest
)
from smallboard.tables.retrograde.slots cimport Slots, subset


cdef enum:
    STATES = 63  # bit 2 * passes is for Black to move, and the next for White
    TWIN_HELD = 64  # a flag beside the states: the table holds the twin too

cdef struct Row:
    Cells stones, room
    uint32_t start, length
    bint is_symmetric
    uint32_t bit[NO_CELL + 1]  # by cell: what a stone there adds to a slot's number in the row

ctypedef void (*Visit)(Layers, const Row*, uint32_t number) noexcept nogil


@cython.final
cdef class Layers:
    """Call `reach` and `gather` from the empty board on, then `choose` and `settle` back to it."""

    cdef Slots slots
    cdef Rules rules
    cdef uint8_t[::1] states
    cdef int8_t[::1] margins
    # Going forwards, the sides that placements bring to move; going back, the twin's best margin.
    cdef int8_t[::1] notes
    cdef bint holds_all

    def __init__(self, Slots slots not None, states, margins, notes, only_reachable=False):
        """Takes three arrays of `slots.total` bytes: zeros, or as earlier steps left them.

        `only_reachable` finds what play reaches even where a table holds all.
        """
        if not len(states) == len(margins) == len(notes) == slots.total:
            raise ValueError("the arrays do not fit the slots")
        self.slots, self.rules = slots, slots.rules
        self.states, self.margins, self.notes = states, margins, notes
        self.holds_all = self.rules.holds_all and not only_reachable

    def gather(self, int layer, uint32_t first, uint32_t last):
        """Move the notes of arrivals to the least images of their boards."""
        if layer == 0 and first == 0:
            self.notes[0] = 1  # the start: Black to move
        self.sweep(_gather, layer, first, last)

    def reach(self, int layer, uint32_t first, uint32_t last):
        """Find the states that play reaches, and note where their moves arrive."""
        self.sweep(_reach, layer, first, last)

    def choose(self, int layer, uint32_t first, uint32_t last):
        """Find each twin's best margin by a placement."""
        self.sweep(_choose, layer, first, last)

    def settle(self, int layer, uint32_t first, uint32_t last):
        """Weigh placing against passing."""
        self.sweep(_settle, layer, first, last)

    def tidy(self):
        """Leave only what the file holds."""
        cdef uint32_t slot
        with nogil:
            for slot in range(self.slots.total):
                self.states[slot] &= STATES
                self.margins[slot] = self.margins[slot] if self.states[slot] else 0

    cdef void sweep(self, Visit visit, int layer, uint32_t first, uint32_t last) noexcept:
        cdef Row row
        cdef uint32_t index, number
        cdef int others
        with nogil:
            for index in range(first, min(last, self.slots.rows)):
                row.stones = self.slots.movers[index]
                row.room = self.rules.room(row.stones)
                others = layer - count(row.stones)
                if not 0 <= others <= count(row.room):
                    continue
                row.is_symmetric = self.slots.is_symmetric(row.stones)
                if visit == _gather and not row.is_symmetric:
                    continue
                row.start = self.slots.starts[index]
                _number_cells(&row)
                number = ((<uint32_t>1) << others) - 1
                while number < row.length:
                    visit(self, &row, number)
                    number = _next_with_as_many_bits(number) if number else row.length

    cdef inline uint32_t least(self, const Row* row, uint32_t number) noexcept nogil:
        """The slot of the board's least image, which is in the same row."""
        if row.is_symmetric:
            return self.slots.locate(row.stones, subset(row.room, number))
        return row.start + number


cdef void _gather(Layers self, const Row* row, uint32_t number) noexcept nogil:
    if self.notes[row.start + number]:
        self.notes[self.least(row, number)] |= self.notes[row.start + number]


cdef void _reach(Layers self, const Row* row, uint32_t number) noexcept nogil:
    cdef uint32_t slot = row.start + number
    if self.least(row, number) != slot:
        return
    if self.holds_all:
        self.states[slot] = STATES | TWIN_HELD
        return
    cdef Cells others = subset(row.room, number)
    cdef int sides = self.notes[slot]
    cdef int twin_sides = self.notes[self.slots.locate(others, row.stones)]
    cdef int passes = self.rules.passes_after(0)
    # Where passes are on record, a second one leads back to this board and ends the game.
    cdef int states = sides | (sides << 4 if passes else 0)
    if twin_sides and self.rules.may_pass(others, row.stones):
        states |= _opposite(twin_sides) << 2 * passes
    if sides and self.rules.may_pass(row.stones, others):
        twin_sides |= _opposite(sides)
    if states:
        self.states[slot] = states
    if twin_sides:
        self.states[slot] |= TWIN_HELD
        _note_arrivals(self, row, number, others, _opposite(twin_sides))


cdef inline void _note_arrivals(
    Layers self, const Row* row, uint32_t number, Cells mover, int sides
) noexcept nogil:
    cdef Fan fans[MAX_FANS]
    cdef int8_t* notes
    cdef Cells places
    cdef int i
    for i in range(self.rules.list_fans(mover, row.stones, fans)):
        notes = &self.notes[row.start + (number ^ row.bit[fans[i].start] ^ row.bit[fans[i].end])]
        places = fans[i].places
        while places:
            notes[row.bit[lowest(places)]] |= sides
            places &= places - 1


cdef void _choose(Layers self, const Row* row, uint32_t number) noexcept nogil:
    cdef Fan fans[MAX_FANS]
    cdef const int8_t* margins
    cdef Cells places
    cdef int i, least = -NO_MOVE
    if self.states[row.start + number] & TWIN_HELD:
        for i in range(self.rules.list_fans(subset(row.room, number), row.stones, fans)):
            margins = &self.margins[
                row.start + (number ^ row.bit[fans[i].start] ^ row.bit[fans[i].end])
            ]
            places = fans[i].places
            while places:
                least = min(least, margins[row.bit[lowest(places)]])
                places &= places - 1
    self.notes[row.start + number] = -least


cdef void _settle(Layers self, const Row* row, uint32_t number) noexcept nogil:
    cdef uint32_t slot = self.least(row, number)
    cdef Cells others
    if slot != row.start + number:  # an earlier slot of this sweep
        self.margins[row.start + number] = self.margins[slot]
    elif self.states[slot] & STATES:
        others = subset(row.room, number)
        self.margins[slot] = self.rules.margin(
            row.stones, others, self.notes[self.slots.locate(others, row.stones)], self.notes[slot]
        )


cdef inline int _opposite(int sides) noexcept nogil:
    return sides >> 1 | (sides & 1) << 1


cdef inline void _number_cells(Row* row) noexcept nogil:
    cdef Cells room = row.room
    row.bit[<int>NO_CELL], row.length = 0, 1
    while room:
        row.bit[lowest(room)] = row.length
        room, row.length = room & room - 1, row.length << 1


cdef inline uint32_t _next_with_as_many_bits(uint32_t number) noexcept nogil:
    """Gosper's hack."""
    cdef uint32_t carried = number + (number & -number)
    return carried | (number ^ carried) >> 2 + lowest(number)
