cimport cython
from libc.stdint cimport uint16_t

from smallboard.engine.bits cimport u64, u128
from smallboard.engine.core.symmetry cimport Symmetry


cdef enum:
    HISTORY_BITS = 19


@cython.final
cdef class History:
    cdef Symmetry symmetry
    cdef uint16_t entries[1 << HISTORY_BITS]  # some bits of a hash, above a count of successes

    cdef u64 mark_of(self, u128 stones) noexcept nogil
    cdef int bonus(self, u64 mark) noexcept nogil
    cdef void note_success(self, u128 stones, u64 work) noexcept nogil
