from smallboard.engine.bits cimport u64
from smallboard.engine.core.frame cimport Frame
from smallboard.engine.core.stack cimport Stack
from smallboard.engine.networks.network cimport Prospect


cdef Prospect prospect_after(Stack stack, Frame* child, int target, int depth) noexcept nogil
cdef void refine_eases(Stack stack, Frame* frame, int target, u64 effort) noexcept nogil
cdef int cost_of(u64 work) noexcept nogil
