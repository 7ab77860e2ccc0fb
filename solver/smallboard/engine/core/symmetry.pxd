from smallboard.engine.bits cimport u64, u128


cdef enum:
    MAX_TURNS = 8
    CHUNK_BITS = 6
    MAX_CHUNKS = 14

# The image under each turn of each pattern in each chunk of a bitboard.
cdef union Images:
    u64 narrow[MAX_CHUNKS][1 << CHUNK_BITS][MAX_TURNS]
    u128 wide[MAX_CHUNKS][1 << CHUNK_BITS][MAX_TURNS]


cdef class Symmetry:
    cdef int turns, chunks
    cdef bint wide
    cdef Images* images
    cdef int inverse[MAX_TURNS]
    # Siblings share their mover's stones, so the work on those is kept.
    cdef u128 last_mover, least_mover
    cdef int least_turns
    cdef char padding[64]  # keeps the next thread's instance off these cache lines

    cdef u128 image(self, u128 stones, int turn) noexcept nogil
    cdef u128 preimage(self, u128 stones, int turn) noexcept nogil
    cdef int turn_to_least(self, u128* stones) noexcept nogil
    cdef void fold(self, u128* mover, u128* other) noexcept nogil
