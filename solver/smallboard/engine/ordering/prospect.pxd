from smallboard.engine.bits cimport u64
from smallboard.engine.core.game cimport Frame
from smallboard.engine.networks.network cimport Prospect
from smallboard.engine.core.stack cimport Stack


cdef Prospect prospect_after(Stack stack, Frame* child, int target, int depth) noexcept nogil
cdef void refine_eases(Stack stack, Frame* frame, int target, u64 effort) noexcept nogil
cdef int cost_of(u64 work) noexcept nogil
