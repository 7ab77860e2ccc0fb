from smallboard.engine.bits cimport u64
from smallboard.engine.core.frame cimport Frame
from smallboard.engine.core.stack cimport Stack
from smallboard.engine.core.store cimport ResultStore


cdef u64 rank_by_polls(
    Stack stack, ResultStore store, Frame* frame, int target, u64 most_effort
) noexcept nogil
