cimport cython
from libc.stdint cimport uint32_t

from smallboard.engine.certify.facts cimport FactTable
from smallboard.engine.core.frame cimport Frame, Node
from smallboard.engine.core.game cimport Game
from smallboard.engine.core.store cimport ResultStore


@cython.final
cdef class ProofLog(ResultStore):
    cdef Game game
    cdef FactTable facts
    cdef const Frame* root
    cdef uint32_t* cited  # the slots that the open nodes hold
    cdef int height

    cdef uint32_t join(self, const Node* node, int target, int bound, list slots) except? 0
    cdef void hold(self, uint32_t slot) noexcept nogil
    # These pass on a hold, and need no lock.
    cdef void push(self, uint32_t slot) noexcept nogil
    cdef uint32_t pop(self) noexcept nogil


cdef inline int deciding_bound(const Frame* frame, int target) noexcept nogil:
    return frame.lower if frame.lower >= target else frame.upper
