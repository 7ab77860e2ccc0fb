from libc.stdint cimport uint32_t

from smallboard.engine.bits cimport Grid, u128
from smallboard.engine.disks cimport Rays


cdef enum Slide:
    REQUIRED
    IF_ABLE
    OPTIONAL

# A margin that a set of disks is sure of, and the most that is still worth trying for.
cdef struct Fill:
    u128 disks
    int reached, hope
    uint32_t series  # the link with the first of the moves that reach it; 0 if it needs none

cdef struct Link:
    uint32_t code, rest


cdef class Guarantee:
    cdef Grid grid
    cdef Rays rays
    cdef Slide slide
    cdef Fill* fills
    cdef int steps_left
    cdef Link* links  # NULL unless a certificate needs the series
    cdef uint32_t link_count, last_series

    cdef int margin(self, u128 own, u128 other, int target) noexcept nogil
    cdef int keep_series(self) except -1
    cdef int series(self, uint32_t* codes) noexcept nogil
