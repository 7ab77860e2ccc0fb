cimport cython
from libc.stdint cimport uint16_t, uint32_t

from smallboard.engine.bits cimport u64, u128
from smallboard.engine.core.store cimport FamilyTable


cdef enum:
    SHARDS = 256
    MOST_GIFTS = 1024  # of one prover: a longer list takes more time to scan than it saves

# The prover is sure of `margin` against any opponent whose stones are among `stones`.
cdef struct Gift:
    u128 stones
    int margin
    uint32_t slot  # of its fact, in a certificate

# Whose gifts a list holds: the prover's stones and, above those, who moves and under what rules.
ctypedef u128 Prover

# A word has a gift's first 56 cells under its margin. If the board has more, or there is a
# certificate, a second array follows the first, with the other cells under the slot.
cdef struct GiftList:
    u64 prover[2]
    u64* words  # NULL in an unused place of the index
    uint16_t size, capacity
    uint32_t worth  # the work that its gifts have cost and saved, halved at each eviction

cdef struct Shard:
    GiftList* index  # open addressing, at most half full
    u64 places, lists, bytes
    char is_locked
    char padding[31]  # to a cache line


@cython.final
cdef class GiftTable(FamilyTable):
    cdef Shard shards[SHARDS]
    cdef int path

    cdef Prover prover(self, uint32_t tag, int cells, u128 stones, bint moves) noexcept nogil
    cdef void prefetch(self, Prover prover) noexcept nogil
    cdef int find(self, Prover prover, u128 opponent, int margin, Gift* found) noexcept nogil
    cdef int least_miss(self, Prover prover, u128 opponent) noexcept nogil
    cdef void store(self, Prover prover, const Gift* gift, u64 work) noexcept nogil
