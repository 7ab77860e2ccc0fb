cimport cython
from libc.stdint cimport uint32_t

from smallboard.engine.bits cimport u64, u128
from smallboard.engine.core.game cimport MAX_CELLS, Frame, Game, Node
from smallboard.engine.wong.gift_table cimport MOST_GIFTS, Gift, GiftTable, Prover
from smallboard.engine.certify.log cimport Scribe


# A prover in the table, and the turn of the board that brings its stones there.
cdef struct Oriented:
    Prover prover
    int turn


@cython.final
cdef class Gifts:
    cdef Game game
    cdef GiftTable table
    cdef Scribe scribe  # or None
    cdef uint32_t tag
    cdef Gift found[MOST_GIFTS + 1]
    # By cell, for the moves that `find_winning_move` last asked about: see `GiftTable.least_miss`.
    cdef int misses[MAX_CELLS]

    cdef bint decide(self, Frame* frame, int target, bint reached) noexcept nogil
    cdef int drop_refuted_moves(self, Frame* frame, int target) noexcept nogil
    cdef int find_winning_move(self, Frame* frame, int target) noexcept nogil
    cdef void favour_near_misses(self, Frame* frame) noexcept nogil
    cdef void favour_known_moves(self, Frame* frame, int target) noexcept nogil
    cdef void store(
        self, const Node* node, bint reached, u128 gift, int bound, uint32_t slot, u64 work
    ) noexcept nogil

    cdef Oriented _orient(self, u128 stones, bint moves) noexcept nogil
    cdef bint _take_largest(
        self, Oriented key, u128 opponent, int margin, Gift* gift
    ) noexcept nogil
