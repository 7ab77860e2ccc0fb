from smallboard.engine.bits cimport Grid, u128
from smallboard.engine.disks cimport Rays


cdef enum Slide:
    REQUIRED
    IF_ABLE
    OPTIONAL

# What is known of the groups that one set of disks can build in safety.
cdef struct Fill:
    u128 disks
    int reached, given_up


cdef class Guarantee:
    cdef Grid grid
    cdef Rays rays
    cdef Slide slide
    cdef Fill* fills
    cdef int steps_left

    cdef int margin(self, u128 own, u128 other, int target) noexcept nogil
