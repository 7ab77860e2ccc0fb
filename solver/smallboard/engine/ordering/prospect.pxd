from smallboard.engine.bits cimport u64
from smallboard.engine.core.frame cimport Frame
from smallboard.engine.core.stack cimport Stack
from smallboard.engine.networks.network cimport Prospect
from smallboard.engine.parameters cimport POINT


cdef enum:
    CERTAIN = 10 * POINT  # the odds of what needs no search


cdef Prospect prospect_of(Stack stack, Frame* frame, int target, int depth) noexcept nogil
cdef Prospect prospect_after(Stack stack, Frame* child, int target, int depth) noexcept nogil
cdef void refine_eases(Stack stack, Frame* frame, int target, u64 effort) noexcept nogil
cdef u64 work_of(int cost) noexcept nogil
cdef int cost_of(u64 work) noexcept nogil
