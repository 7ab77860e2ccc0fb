"""Turns and reflections of bitboards."""

cimport cython
from libc.stdlib cimport calloc, free

from smallboard.engine.bits cimport Word, lowest, without_lowest

from smallboard.games.grid import cells, symmetries


@cython.final
cdef class Symmetry:
    def __cinit__(self, size):
        cdef int number, turn, pattern
        cdef u128 target
        self.images = <Images*>calloc(1, sizeof(Images))
        if not self.images:
            raise MemoryError
        self.wide = size.area > 64
        self.turns = len(symmetries(size))
        self.chunks = (size.area + CHUNK_BITS - 1) // CHUNK_BITS
        self.least_turns = 1
        for turn, image in enumerate(symmetries(size)):
            self.inverse[turn] = symmetries(size).index({to: cell for cell, to in image.items()})
            for number, cell in enumerate(cells(size)):
                target = (<u128>1) << <int>(image[cell].row * size.width + image[cell].column)
                for pattern in range(1 << CHUNK_BITS):
                    if not pattern >> (number % CHUNK_BITS) & 1:
                        continue
                    if self.wide:
                        self.images.wide[number // CHUNK_BITS][pattern][turn] |= target
                    else:
                        self.images.narrow[number // CHUNK_BITS][pattern][turn] |= <u64>target

    def __dealloc__(self):
        free(self.images)

    cdef u128 image(self, u128 stones, int turn) noexcept nogil:
        return _image(self, stones, turn) if self.wide else _image(self, <u64>stones, turn)

    cdef u128 preimage(self, u128 stones, int turn) noexcept nogil:
        return self.image(stones, self.inverse[turn])

    cdef int turn_to_least(self, u128* stones) noexcept nogil:
        """Turn stones into the least of their images, and say which turn that was."""
        if self.wide:
            return _turn_to_least(self, stones, stones[0])
        return _turn_to_least(self, stones, <u64>stones[0])

    cdef void fold(self, u128* mover, u128* other) noexcept nogil:
        """Turn a position into the least of its images, by the mover's stones, then the other's."""
        if self.wide:
            other[0] = _fold(self, mover[0], other[0])
        else:
            other[0] = _fold(self, <u64>mover[0], <u64>other[0])
        mover[0] = self.least_mover


cdef inline Word _image(Symmetry self, Word stones, int turn) noexcept nogil:
    cdef Word image = 0
    cdef int chunk
    for chunk in range(self.chunks):
        if Word is u64:
            image |= self.images.narrow[chunk][stones % (1 << CHUNK_BITS)][turn]
        else:
            image |= self.images.wide[chunk][<u64>stones % (1 << CHUNK_BITS)][turn]
        stones >>= <int>CHUNK_BITS
    return image


cdef inline void _all_images(Symmetry self, Word stones, Word* images) noexcept nogil:
    """Chunk by chunk, so that vectors can take all turns at once. Unused turns give no stones."""
    cdef int chunk, turn
    for turn in range(MAX_TURNS):
        images[turn] = 0
    for chunk in range(self.chunks):
        for turn in range(MAX_TURNS):
            if Word is u64:
                images[turn] |= self.images.narrow[chunk][stones % (1 << CHUNK_BITS)][turn]
            else:
                images[turn] |= self.images.wide[chunk][<u64>stones % (1 << CHUNK_BITS)][turn]
        stones >>= <int>CHUNK_BITS


cdef inline int _turn_to_least(Symmetry self, u128* turned, Word stones) noexcept nogil:
    cdef Word images[MAX_TURNS]
    cdef int turn, best = 0
    _all_images(self, stones, images)
    stones = images[0]
    for turn in range(1, self.turns):
        best = turn if images[turn] < stones else best
        stones = min(stones, images[turn])
    turned[0] = stones
    return best


cdef inline Word _fold(Symmetry self, Word mover, Word other) noexcept nogil:
    cdef Word images[MAX_TURNS]
    cdef Word least = mover
    cdef int turn
    if mover != <Word>self.last_mover or not mover:
        _all_images(self, mover, images)
        for turn in range(self.turns):
            least = min(least, images[turn])
        self.last_mover, self.least_mover, self.least_turns = mover, least, 0
        for turn in range(self.turns):
            self.least_turns |= (images[turn] == least) << turn
    cdef u64 turns = self.least_turns
    least = ~<Word>0
    while turns:
        least = min(least, _image(self, other, lowest(turns)))
        turns = without_lowest(turns)
    return least
