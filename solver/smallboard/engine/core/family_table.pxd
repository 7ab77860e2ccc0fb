cimport cython
from libc.stdint cimport uint16_t, uint32_t

from smallboard.engine.bits cimport u64, u128


cdef enum:
    SHARDS = 256
    MOST_FAMILIES = 1024  # of one prover: a longer list takes more time to scan than it saves

# The prover is sure of `margin` against any opponent whose stones are among `most` and include
# `least`, which must lie within 64 cells.
cdef struct Family:
    u128 most
    u64 least
    int margin
    uint32_t slot  # of its fact, in a certificate

# Whose families a list holds: the prover's stones and, above those, the state and the rules.
ctypedef u128 Prover

# A prover as the table has it, and the turn of the board that brings its stones there.
cdef struct Oriented:
    Prover prover
    int turn

# A word has a family's first 56 cells under its margin. If the board has more, or there is a
# certificate, a second array follows the first, with the other cells under the slot. If the prover
# has a state, a last array holds `least`.
cdef struct FamilyList:
    u64 prover[2]
    u64* words  # NULL in an unused place of the index
    uint16_t size, capacity
    uint32_t worth  # the work that its families have cost and saved, halved at each eviction

cdef struct Shard:
    FamilyList* index  # open addressing, at most half full
    u64 places, lists, bytes
    char is_locked
    char padding[31]  # to a cache line

ctypedef void (*Release)(void* holder, uint32_t slot) noexcept nogil


@cython.final
cdef class FamilyTable:
    cdef Shard shards[SHARDS]
    cdef u64 memory  # its owner may lower this at any time
    cdef int path
    # For a certificate: who hears of each slot that the table lets go, and what one costs them.
    cdef Release release
    cdef void* holder
    cdef int slot_bytes

    cdef Prover prover(
        self, uint32_t tag, int cells, u128 stones, bint moves, int state
    ) noexcept nogil
    cdef void prefetch(self, Prover prover) noexcept nogil
    cdef int find(self, Prover prover, u128 opponent, int margin, Family* found) noexcept nogil
    cdef int find_near(
        self, Prover prover, u64 opponent, int fewer, int more, int margin, Family* found
    ) noexcept nogil
    cdef int least_miss(self, Prover prover, u128 opponent) noexcept nogil
    cdef void store(self, Prover prover, const Family* family, u64 work) noexcept nogil
    cdef u64 bytes_in_use(self) noexcept nogil
