cimport cython
from libc.stdint cimport uint8_t

from smallboard.engine.bits cimport u64
from smallboard.engine.core.frame cimport Node


# One proven bound on the margin of a node.
cdef struct Proven:
    Node node
    int bound
    bint is_lower
    u64 work  # what it cost; a page keeps only the highest bit


@cython.final
cdef class Journal:
    cdef public u64 least_work
    cdef int cells
    cdef uint8_t* page
    cdef int count

    cdef void note(self, Proven entry) noexcept nogil


cdef Py_ssize_t entries_in(bytes page, int cells) except -1
cdef void read_entry(
    const uint8_t* page, Py_ssize_t number, int cells, Proven* entry
) noexcept nogil
