"""Numbers the boards of a complete table, so that the table need not list them.

There is a row for each set of the mover's stones that is the least of its images, and in it a slot
for each set of stones that the other side could have.
"""

cimport cython
from libc.stdint cimport UINT32_MAX, uint64_t
from libc.stdlib cimport calloc, free

from smallboard.tables.retrograde.rules cimport count

from smallboard.games.grid import cells, symmetries


@cython.final
cdef class Slots:
    def __cinit__(self, Rules rules not None, uint64_t most=UINT32_MAX):
        """Raises OverflowError as soon as there are more than `most`, or than 32 bits number."""
        cdef size_t sets = (<size_t>1) << rules.cells
        self.rules = rules
        # More than the rows need, but pages that are never touched cost nothing.
        self.movers = <Cells*>calloc(sets, sizeof(Cells))
        self.starts = <uint32_t*>calloc(sets, sizeof(uint32_t))
        self.buckets = <Bucket*>calloc(sets // 32 + 1, sizeof(Bucket))
        if not (self.movers and self.starts and self.buckets):
            raise MemoryError
        _prepare_images(self, rules.size)
        with nogil:
            _number_rows(self, min(most, UINT32_MAX))

    def __dealloc__(self):
        free(self.movers)
        free(self.starts)
        free(self.buckets)

    def slot(self, Cells mover, Cells other):
        if mover & ~self.rules.board or other & ~self.rules.room(mover):
            raise ValueError("the rules refuse this board")
        return self.locate(mover, other)

    def row_at(self, uint32_t slot):
        return self.row_of(slot)

    cdef void images(self, Cells stones, Cells* found) noexcept nogil:
        cdef int turn
        for turn in range(8):
            found[turn] = (
                self.byte_images[0][stones & 255][turn]
                | self.byte_images[1][stones >> 8 & 255][turn]
                | self.byte_images[2][stones >> 16 & 255][turn]
                | self.byte_images[3][stones >> 24][turn]
            )

    cdef bint is_symmetric(self, Cells stones) noexcept nogil:
        cdef Cells found[8]
        cdef int turn, same = 0
        self.images(stones, found)
        for turn in range(8):
            same += found[turn] == stones
        return same > (1 if self.rules.width * self.rules.width == self.rules.cells else 2)

    cdef uint32_t locate(self, Cells mover, Cells other) noexcept nogil:
        cdef Cells movers[8]
        cdef Cells others[8]
        cdef uint64_t least = <uint64_t>mover << 32 | other
        cdef int turn
        self.images(mover, movers)
        self.images(other, others)
        for turn in range(1, 8):
            least = min(least, <uint64_t>movers[turn] << 32 | others[turn])
        mover, other = least >> 32, <Cells>least
        cdef Bucket bucket = self.buckets[mover // 32]
        cdef uint32_t row = bucket.rows_before + count(bucket.members & _bit(mover % 32) - 1)
        return self.starts[row] + number_of(self.rules.room(mover), other)

    cdef uint32_t row_of(self, uint32_t slot) noexcept nogil:
        cdef uint32_t low = 0, high = self.rows, middle
        while high - low > 1:
            middle = (low + high) // 2
            if self.starts[middle] <= slot:
                low = middle
            else:
                high = middle
        return low


cdef inline uint32_t _bit(int number) noexcept nogil:
    return (<uint32_t>1) << number


cdef _prepare_images(Slots slots, size):
    """A board with only four symmetries has each twice."""
    cdef int number, byte, turn
    cdef Cells image
    for turn, images in enumerate((symmetries(size) * 2)[:8]):
        for number, cell in enumerate(cells(size)):
            image = _bit(images[cell].row * size.width + images[cell].column)
            for byte in range(256):
                if byte >> number % 8 & 1:
                    slots.byte_images[number // 8][byte][turn] |= image


cdef int _number_rows(Slots slots, uint64_t most) except -1 nogil:
    cdef Cells found[8]
    cdef Cells stones, least
    cdef uint64_t total = 0
    cdef int turn
    for stones in range(slots.rules.board + 1):
        if stones % 32 == 0:
            slots.buckets[stones // 32].rows_before = slots.rows
        slots.images(stones, found)
        least = stones
        for turn in range(8):
            least = min(least, found[turn])
        if least == stones:
            slots.buckets[stones // 32].members |= _bit(stones % 32)
            slots.movers[slots.rows], slots.starts[slots.rows] = stones, total
            slots.rows += 1
            total += (<uint64_t>1) << count(slots.rules.room(stones))
            if total > most:
                with gil:
                    raise OverflowError(f"more than {most} slots")
    slots.total = total
    return 0
