cimport cython
from libc.stdint cimport uint16_t

from smallboard.engine.bits cimport u64, u128
from smallboard.engine.core.store cimport ResultStore
from smallboard.engine.core.symmetry cimport Symmetry


@cython.final
cdef class History:
    cdef Symmetry symmetry
    cdef ResultStore store
    cdef uint16_t* entries  # some bits of a hash, above a count of successes

    cdef u64 mark_of(self, u128 stones) noexcept nogil
    cdef int bonus(self, u64 mark) noexcept nogil
    cdef void note_success(self, u128 stones, u64 work) noexcept nogil
