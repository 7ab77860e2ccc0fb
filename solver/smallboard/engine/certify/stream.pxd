cimport cython
from libc.stdint cimport uint8_t, uint32_t


cdef enum:
    BUFFER_BYTES = 1 << 16  # what a pipe holds


# A file, and the bytes from `first` to `last` of its `backlog`, which it has not taken yet.
cdef struct Outlet:
    int file
    bint has_failed
    uint8_t* backlog
    size_t first, last, room


@cython.final
cdef class Stream:
    cdef uint8_t buffer[BUFFER_BYTES]
    cdef size_t used
    cdef Outlet* outlets
    cdef int file_count
    cdef int error
    cdef uint32_t low_sum, high_sum

    cdef void put(self, const void* data, size_t size) noexcept nogil
    cdef void flush(self) noexcept nogil
    cdef int check(self) except -1
