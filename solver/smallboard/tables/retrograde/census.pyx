"""Counts the positions of a complete table."""

from libc.stdint cimport int8_t, int64_t, uint8_t, uint32_t

from smallboard.tables.retrograde.rules cimport MAX_FANS, NO_MOVE, Cells, Fan, Rules, count, lowest
from smallboard.tables.retrograde.slots cimport Slots, subset

import numpy as np


def tally(
    Slots slots not None,
    const uint8_t[::1] states,
    const int8_t[::1] margins,
    uint32_t first,
    uint32_t last,
):
    """Counts the `states` in these rows, by [is a zugzwang, passes, stones, score + cells].

    Raises ValueError at a margin that no board of the size has.
    """
    if not len(states) == len(margins) == slots.total:
        raise ValueError("the arrays do not fit the slots")
    cdef Rules rules = slots.rules
    found = np.zeros((2, 3, rules.cells + 1, 2 * rules.cells + 1), np.int64)
    cdef int64_t[:, :, :, ::1] counts = found
    cdef uint32_t row, number, slot
    cdef Cells mover, other, room
    cdef int passes, sides, margin, stones
    cdef bint is_zugzwang
    with nogil:
        for row in range(first, min(last, slots.rows)):
            mover = slots.movers[row]
            room = rules.room(mover)
            for number in range((<uint32_t>1) << count(room)):
                slot = slots.starts[row] + number
                if not states[slot]:
                    continue
                if not -rules.cells <= margins[slot] <= rules.cells:
                    raise ValueError("a margin is out of range")
                other = subset(room, number)
                stones = count(mover | other)
                for passes in range(3):
                    sides = states[slot] >> 2 * passes & 3
                    if not sides:
                        continue
                    margin = rules.with_passes(mover, other, passes, margins[slot])
                    is_zugzwang = passes < 2 and _is_zugzwang(
                        slots, &margins[0], mover, other, margin
                    )
                    counts[is_zugzwang, passes, stones, rules.cells + margin] += sides & 1
                    counts[is_zugzwang, passes, stones, rules.cells - margin] += sides >> 1
    return found


cdef bint _is_zugzwang(
    Slots slots, const int8_t* margins, Cells mover, Cells other, int margin
) noexcept nogil:
    """Whether the mover can place, and every placement gives less than `margin`, the pass's."""
    cdef Fan fans[MAX_FANS]
    cdef Cells slid, places
    cdef int i, best = NO_MOVE
    # The other side can answer a pass by ending the game, so a pass is worth at most the lead.
    if not slots.rules.may_pass(mover, other) or margin > slots.rules.lead(mover, other):
        return False
    for i in range(slots.rules.list_fans(mover, other, fans)):
        slid = mover ^ (<Cells>1) << fans[i].start ^ (<Cells>1) << fans[i].end
        places = fans[i].places
        while places:
            best = max(best, -margins[slots.locate(other, slid | (<Cells>1) << lowest(places))])
            if best >= margin:
                return False
            places &= places - 1
    return best != NO_MOVE
