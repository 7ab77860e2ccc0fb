from smallboard.engine.bits cimport u64
from smallboard.engine.game cimport Frame
from smallboard.engine.walk cimport Walk


cdef int guess(Walk walk, Frame* frame, int depth) noexcept nogil
cdef void refine_ranks(Walk walk, Frame* frame, u64 effort) noexcept nogil
