cimport cython
from libc.stdint cimport int8_t, uint8_t, uint32_t

from smallboard.engine.bits cimport u64, u128
from smallboard.engine.certify.stream cimport Stream
from smallboard.engine.core.frame cimport Key
from smallboard.engine.core.store cimport SharedTable


cdef extern from "<pthread.h>" nogil:
    ctypedef struct pthread_mutex_t:
        pass
    int pthread_mutex_init(pthread_mutex_t*, void*)
    int pthread_mutex_lock(pthread_mutex_t*)
    int pthread_mutex_trylock(pthread_mutex_t*)
    int pthread_mutex_unlock(pthread_mutex_t*)

cdef enum Rule:
    BOUND = 66  # B
    MOVE = 77  # M
    ALL_MOVES = 65  # A

cdef enum:
    WAYS = 8  # entries in a bucket of the index

# The prover is sure of `margin`.
cdef struct Fact:
    u128 prover, opponent
    int passes, margin
    bint prover_moves
    u128 pool

# The solver's side of one of the checker's slots.
cdef struct Slot:
    uint32_t holds  # by the index, families, open nodes and pins; in a free slot, the next free one
    # If the index holds it: a bound on the value under `key`, as a transposition table has it.
    int8_t bound
    uint8_t is_lower
    u64 key[3]

cdef struct IndexEntry:
    uint32_t slot
    uint32_t mark  # bits of the key's hash, above the logarithm of the work saved; 0 if empty


@cython.final
cdef class FactTable(SharedTable):
    cdef pthread_mutex_t mutex
    cdef Stream stream
    cdef size_t set_bytes
    cdef bint has_record
    cdef Slot* slots
    cdef uint32_t slot_count, slots_allocated, first_free
    cdef object mapping
    cdef IndexEntry* index
    cdef u64 buckets, most_buckets, entries
    cdef dict pins

    cdef void prefetch(self, const Key* key) noexcept nogil
    # These need the mutex. Whoever is given a slot holds it, and must release it.
    cdef uint32_t derive(
        self, Rule rule, const Fact* fact, const uint32_t* items, int size
    ) noexcept nogil
    cdef void keep(self, uint32_t slot) noexcept nogil
    cdef void hold(self, uint32_t slot) noexcept nogil
    cdef void release(self, uint32_t slot) noexcept nogil
    cdef Slot* find(self, const Key* key, int target) noexcept nogil
    cdef void store(
        self, const Key* key, bint is_lower, int bound, uint32_t slot, u64 work
    ) noexcept nogil

    cdef uint32_t _take_slot(self) noexcept nogil
    cdef void _grow(self) noexcept nogil
