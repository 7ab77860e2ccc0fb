cimport cython
from libc.stdint cimport uint32_t

from smallboard.tables.retrograde.rules cimport Cells, Rules


# Of 32 sets of stones in a row: which of them have rows, and how many rows come before.
cdef struct Bucket:
    uint32_t members, rows_before


@cython.final
cdef class Slots:
    cdef readonly Rules rules
    cdef readonly uint32_t rows, total
    cdef Cells* movers  # by row
    cdef uint32_t* starts  # by row: its first slot
    cdef Bucket* buckets
    cdef Cells byte_images[4][256][8]

    cdef void images(self, Cells stones, Cells* found) noexcept nogil
    cdef bint is_symmetric(self, Cells stones) noexcept nogil
    # The slot of the least image of a board that the rules accept.
    cdef uint32_t locate(self, Cells mover, Cells other) noexcept nogil
    cdef uint32_t row_of(self, uint32_t slot) noexcept nogil


cdef inline Cells subset(Cells room, uint32_t number) noexcept nogil:
    """The subset of `room` that has this number, counting from the least."""
    cdef Cells found = 0
    while room:
        found |= room & -room & -(number & 1)
        room, number = room & room - 1, number >> 1
    return found


cdef inline uint32_t number_of(Cells room, Cells members) noexcept nogil:
    """The inverse of `subset`."""
    cdef uint32_t number = 0, bit = 1
    while room:
        number |= bit if members & room & -room else 0
        room, bit = room & room - 1, bit << 1
    return number
