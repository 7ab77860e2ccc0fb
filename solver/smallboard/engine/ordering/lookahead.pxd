from smallboard.engine.bits cimport u64
from smallboard.engine.core.frame cimport Frame
from smallboard.engine.core.stack cimport Stack


cdef int guess(Stack stack, Frame* frame, int depth) noexcept nogil
cdef void refine_ranks(Stack stack, Frame* frame, u64 effort) noexcept nogil
