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


cdef class Guarantee:
    cdef Grid grid
    cdef Rays rays
    cdef Slide slide
    cdef Fill* fills
    cdef int steps_left

    cdef int margin(self, u128 own, u128 other, int target) noexcept nogil
