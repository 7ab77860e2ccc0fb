cimport cython
from libc.stdint cimport int16_t, uint32_t

from smallboard.engine.bits cimport u64
from smallboard.engine.transposition cimport Bounds, Format, Key, TranspositionTable


# One store in a transposition table. The last word of a key is always 0.
cdef struct Store:
    u64 words[3]
    uint32_t work
    int16_t lower, upper


@cython.final
cdef class Journal:
    cdef public u64 least_work
    cdef Store* stores
    cdef int count

    cdef void note(self, const Key* key, Bounds bounds, u64 work) noexcept nogil


cdef int replay(bytes page, u64 least_work, TranspositionTable table, Format format) except -1
