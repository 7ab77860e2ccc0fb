"""Ganymede's cache of replies: moves that win by their guarantee alone, wherever they are legal.

One reply refutes most of the enemy's moves, and a proof meets the same disks again and again. The
keys are exact. docs/internals/method.md argues why this is sound.
"""

cimport cython
from libc.stdlib cimport calloc, free

from smallboard.engine.atomics cimport fetch_soon
from smallboard.engine.bits cimport count, hashed, plus_around
from smallboard.engine.ganymede.disks cimport path, room_left_by


cdef enum:
    LIST_BITS = 12


@cython.final
cdef class Replies:
    """A set of a list's replies is a word with a bit for each place."""

    def __cinit__(self, Guarantee guarantee not None):
        self.guarantee = guarantee
        self.lists = <ReplyList*>calloc(1 << LIST_BITS, sizeof(ReplyList))
        if not self.lists:
            raise MemoryError

    def __dealloc__(self):
        free(self.lists)

    cdef ReplyList* of(self, u128 disks) noexcept nogil:
        """The list of these disks, or NULL."""
        cdef int number
        if self.forgotten != self.guarantee.forgotten:  # the plans are gone
            self.forgotten = self.guarantee.forgotten
            for number in range(1 << LIST_BITS):
                self.lists[number].size = 0
        cdef ReplyList* replies = _place_of(self, disks)
        return replies if replies.size and replies.disks == disks else NULL

    cdef void prefetch(self, u128 disks) noexcept nogil:
        fetch_soon(_place_of(self, disks))

    cdef u64 add(self, u128 disks, uint32_t code, int margin, uint32_t plan) noexcept nogil:
        """Add a placement and slide, once for each of the two cells that the disk can slide to."""
        cdef ReplyList* replies = _place_of(self, disks)
        cdef int place = code & 255, start = code >> 8 & 255, end = code >> 16, way, i
        cdef u128 filled = <u128>1 << place | <u128>1 << end, needed, first_needed = ~<u128>0
        cdef u128 room = room_left_by(&self.guarantee.grid, disks ^ filled ^ <u128>1 << start)
        cdef u64 added = 0
        if not self.of(disks):
            replies.disks, replies.size, replies.next_place = disks, 0, 0
        for way in range(2):
            needed = path(&self.guarantee.rays, start, end if way else place)
            if needed & disks:
                continue
            needed |= plus_around(&self.guarantee.grid, filled)
            if needed & first_needed == first_needed:
                continue
            i, first_needed = replies.next_place, needed
            replies.next_place = (i + 1) % MOST_REPLIES
            replies.size = max(replies.size, i + 1)
            replies.needed[0][i], replies.needed[1][i] = <u64>needed, <u64>(needed >> 64)
            replies.margins[i], replies.rooms[i] = margin, count(room)
            replies.codes[i], replies.plans[i] = code, plan
            added |= <u64>1 << i
        return added

    cdef u64 answering(self, const ReplyList* replies, const Node* node, int margin) noexcept nogil:
        """The replies that are sure of `margin` after a move from the node, if they are legal.

        A guarantee may be one less if that move fills the room.
        """
        cdef int disks = count(node.mover) + 1, i
        cdef u64 found = 0
        for i in range(replies.size):
            found |= <u64>((replies.margins[i] >= margin) & (replies.rooms[i] > disks)) << i
        return found


cdef inline ReplyList* _place_of(Replies self, u128 disks) noexcept nogil:
    return &self.lists[hashed(disks) >> (64 - LIST_BITS)]
