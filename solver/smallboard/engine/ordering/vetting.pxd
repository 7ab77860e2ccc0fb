from smallboard.engine.bits cimport u64
from smallboard.engine.core.frame cimport Frame
from smallboard.engine.core.stack cimport Stack
from smallboard.engine.ordering.heuristic cimport HeuristicSearch


cdef int add_strongest(Stack stack, Frame* frame, int size, int rank, u64 effort) noexcept nogil
cdef void vet(
    HeuristicSearch heuristic, Stack stack, Frame* frame, int size, int target, u64 effort
) noexcept nogil
