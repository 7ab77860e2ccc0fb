from libc.stdint cimport int8_t, uint16_t, uint32_t

from smallboard.engine.bits cimport Grid, u128
from smallboard.engine.ganymede.disks cimport Rays


cdef enum Slide:
    REQUIRED
    IF_ABLE
    OPTIONAL

# A margin that a set of disks is sure of, and the most that is still worth trying for.
cdef struct Fill:
    u128 disks
    int8_t reached, hope
    int8_t has_outposts  # the hope counts on watching them
    uint16_t items  # in the plan that reaches the margin
    uint32_t plan  # the link with its first item; 0 if it has none

# An item of a plan, as a certificate has it.
cdef struct Link:
    uint32_t item, rest
    uint32_t branch  # the plan of a branch


cdef class Guarantee:
    cdef Grid grid
    cdef Rays rays
    cdef Slide slide
    cdef Fill* fills
    cdef int steps_left
    cdef Link* links  # NULL unless a certificate needs the plans
    cdef uint32_t link_count, last_plan
    cdef uint32_t forgotten  # how often the links have been dropped

    cdef int margin(self, u128 own, u128 other, int target) noexcept nogil
    cdef int keep_plans(self) except -1
    cdef int write_plan(self, uint32_t link, uint32_t* items) noexcept nogil
