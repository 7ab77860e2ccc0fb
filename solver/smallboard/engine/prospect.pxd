from smallboard.engine.bits cimport u64
from smallboard.engine.game cimport Frame
from smallboard.engine.network cimport Prospect
from smallboard.engine.walk cimport Walk


cdef Prospect prospect_after(Walk walk, Frame* child, int target, int depth) noexcept nogil
cdef void refine_eases(Walk walk, Frame* frame, int target, u64 effort) noexcept nogil
cdef int cost_of(u64 work) noexcept nogil
