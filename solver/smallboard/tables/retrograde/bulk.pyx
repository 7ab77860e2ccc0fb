"""Reads many entries of a complete table at once."""

from libc.stdint cimport int8_t, int64_t, uint8_t, uint32_t

from smallboard.tables.retrograde.rules cimport MAX_FANS, NO_CELL, Cells, Fan, Rules, lowest
from smallboard.tables.retrograde.slots cimport Slots, subset

from smallboard.games.grid import cells


def locate(
    Slots slots not None,
    const uint32_t[::1] movers,
    const uint32_t[::1] others,
    int64_t[::1] numbers,
):
    """Fill in the numbers of the slots of these boards, which the rules must accept."""
    cdef Py_ssize_t i
    for i in range(len(numbers)):
        numbers[i] = slots.locate(movers[i], others[i])


def unpack(
    Slots slots not None,
    const int64_t[::1] numbers,
    const uint8_t[::1] passes,
    int8_t[::1] margins,
    uint32_t[::1] movers,
    uint32_t[::1] others,
):
    """Fill in the stones of the slots with these numbers, and adjust `margins` for `passes`."""
    cdef uint32_t row
    cdef Py_ssize_t i
    for i in range(len(numbers)):
        row = slots.row_of(numbers[i])
        movers[i] = slots.movers[row]
        others[i] = subset(slots.rules.room(movers[i]), numbers[i] - slots.starts[row])
        margins[i] = slots.rules.with_passes(movers[i], others[i], passes[i], margins[i])


def best_moves(
    Slots slots not None,
    const int8_t[::1] margins,
    const uint32_t[::1] movers,
    const uint32_t[::1] others,
    const uint8_t[::1] passes,
):
    """For each position that the table holds, its best moves in notation, joined by spaces."""
    cdef list names = [str(cell) for cell in cells(slots.rules.size)]
    cdef Py_ssize_t i
    return [
        " ".join(_best_moves(slots, &margins[0], movers[i], others[i], passes[i], names))
        for i in range(len(movers))
    ]


cdef list _best_moves(
    Slots slots, const int8_t* margins, Cells mover, Cells other, int passes, list names
):
    cdef Rules rules = slots.rules
    cdef Fan fans[MAX_FANS]
    cdef Fan fan
    cdef Cells slid
    cdef int i, place, reply
    cdef int margin = rules.with_passes(mover, other, passes, margins[slots.locate(mover, other)])
    cdef list found = []
    if passes == 2:
        return found
    for i in range(rules.list_fans(mover, other, fans)):
        fan = fans[i]
        slid = mover ^ (<Cells>1) << fan.start ^ (<Cells>1) << fan.end
        while fan.places:
            place, fan.places = lowest(fan.places), fan.places & fan.places - 1
            if margins[slots.locate(other, slid | (<Cells>1) << place)] != -margin:
                continue
            if fan.start == NO_CELL:
                found.append(names[place])
            else:
                found.append(f"{names[place]},{names[fan.start]}-{names[fan.end]}")
    found.sort()
    if rules.may_pass(mover, other):
        reply = margins[slots.locate(other, mover)]
        if rules.with_passes(other, mover, rules.passes_after(passes), reply) == -margin:
            found.append("pass")
    return found
