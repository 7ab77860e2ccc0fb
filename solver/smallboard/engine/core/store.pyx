"""Where a search keeps its results.

The threads of a search have one `SharedTable`, and each reaches it through its own `ResultStore`.
The store is also the one seam for certificates: it hears of every step of a proof. A plain store
ignores the steps, and the proof log writes them down. A *slot* is where the log has a fact.

A game may know a *family* of positions that one proof decides. Such results go in a `FamilyTable`,
and not under a key. Each thread reaches that through its `Families`.
"""

from smallboard.engine.atomics cimport load, save
from smallboard.engine.core.frame cimport INFINITE_MARGIN

from smallboard.errors import ContradictionError


cdef class SharedTable:
    """`memory` covers its table of families too."""

    cdef void condemn(self) noexcept nogil:
        """Bounds have crossed, which can come only from a wrong proof."""
        save(&self.condemned, True)

    cdef int check(self) except -1:
        if load(&self.condemned):
            raise ContradictionError("two proofs disagree: no answer of this solver can be trusted")
        return 0


cdef class ResultStore:
    cdef void prefetch(self, const Key* key) noexcept nogil:
        pass

    cdef bint probe(self, const Key* key, int target, Bounds* bounds) noexcept nogil:
        """Give bounds that the open node may rest on, if there are any that bear on `target`."""
        return False

    cdef bint peek(self, const Key* key, int target, Bounds* bounds) noexcept nogil:
        """As `probe`, for ordering moves: no result may rest on it."""
        return self.probe(key, target, bounds)

    cdef void put(self, const Frame* frame, bint reached, uint32_t slot, u64 work) noexcept nogil:
        """Keep a node's result under its key, and take over the caller's hold on `slot`."""

    cdef void begin(self, Frame* frame) noexcept nogil:
        """A node is about to be looked up."""

    cdef void explain_bound(self, const Frame* frame, int target) noexcept nogil:
        """The game's own bounds have decided the node."""

    cdef void explain_dropped_moves(self) noexcept nogil:
        """The game may have dropped moves of the open node, by replies that it has kept."""

    cdef uint32_t conclude(self, const Frame* frame, int target, u64 work) noexcept nogil:
        """The node's moves have decided it. The caller gets a hold on its slot, for a table."""
        return 0

    cdef int mark(self) noexcept nogil:
        return 0

    cdef void take_back(self, int mark) noexcept nogil:
        """The open node rests on nothing that was proven or cited since `mark`."""

    cdef void lock(self) noexcept nogil:
        """Keep the slots of the table of families as they are, until `unlock`."""

    cdef void cite(self, uint32_t slot) noexcept nogil:
        """The open node rests on the fact in `slot`. This needs the lock."""

    cdef void unlock(self) noexcept nogil:
        pass

    cdef int check(self) except -1:
        """A search has ended. Raise an error if its result must not be used."""
        return self.table.check()


cdef class Families:
    """This base serves a game that has none."""

    cdef bint recall(self, Frame* frame, int target) noexcept nogil:
        """If a family decides the node, set its bound."""
        return False

    cdef int drop_known_moves(self, Frame* frame, int target) noexcept nogil:
        """Drop the listed moves that families decide, and give the best of their bounds."""
        return -INFINITE_MARGIN

    cdef int find_winning_move(self, Frame* frame, int target, int width) noexcept nogil:
        """The bound of one of the first `width` moves, if a family shows it to reach `target`."""
        return -INFINITE_MARGIN

    cdef void hear_of_dropped_move(self, Frame* frame, uint32_t code) noexcept nogil:
        """A move is refuted by a bound that was stored under its key, and so has no family."""

    cdef bint holds_replies(self, const Node* node) noexcept nogil:
        """Whether the mover's successes two moves on are kept here, and not under keys."""
        return False

    cdef void favour_known_moves(self, Frame* frame, int target) noexcept nogil:
        """Raise the ranks of the moves whose proofs it partly holds."""

    cdef bint put(self, const Frame* frame, bint reached, uint32_t slot, u64 work) noexcept nogil:
        """As a store's, if the result has a family."""
        return False
