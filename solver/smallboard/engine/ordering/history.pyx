"""The history heuristic: it favours stones that succeeded elsewhere, so that proofs meet.

The threads of a table have one history, as their proofs should meet too. A race only loses a count.
"""

cimport cython

from smallboard.engine.atomics cimport load, save
from smallboard.engine.bits cimport __builtin_clzll, hashed
from smallboard.engine.core.store cimport HISTORY_BITS
from smallboard.engine.parameters cimport (
    HISTORY_BONUS,
    HISTORY_BONUS_PER_DOUBLING,
    LEAST_HISTORY_WORK,
)


cdef enum:
    COUNT = 15  # the bits of an entry that hold it


@cython.final
cdef class History:
    def __init__(self, Symmetry symmetry not None, ResultStore store not None):
        self.symmetry, self.store, self.entries = symmetry, store, store.table.history

    cdef u64 mark_of(self, u128 stones) noexcept nogil:
        """The place of an entry, above what it first holds. Images have the same mark."""
        self.symmetry.turn_to_least(&stones)
        cdef u64 digest = hashed(stones) ^ hashed(<u64>self.store.tag)
        return (digest >> (48 - HISTORY_BITS) | COUNT + 1) & ~<u64>COUNT

    cdef int bonus(self, u64 mark) noexcept nogil:
        cdef int repeats = load(&self.entries[mark >> 16]) ^ <uint16_t>mark
        if repeats > COUNT:
            return 0
        return HISTORY_BONUS + HISTORY_BONUS_PER_DOUBLING * (63 - __builtin_clzll(repeats + 1))

    cdef void note_success(self, u128 stones, u64 work) noexcept nogil:
        """Hear of the stones that a side had after a move that reached its target."""
        if work < LEAST_HISTORY_WORK:
            return
        cdef u64 mark = self.mark_of(stones)
        cdef int repeats = load(&self.entries[mark >> 16]) ^ <uint16_t>mark
        if repeats > COUNT:
            save(&self.entries[mark >> 16], <uint16_t>mark)
        elif repeats < COUNT:
            save(&self.entries[mark >> 16], <uint16_t>mark + repeats + 1)
