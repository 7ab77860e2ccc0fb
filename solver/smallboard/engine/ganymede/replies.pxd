cimport cython
from libc.stdint cimport int8_t, uint32_t

from smallboard.engine.bits cimport Word, u64, u128
from smallboard.engine.core.frame cimport Node
from smallboard.engine.ganymede.guarantee cimport Guarantee


cdef enum:
    MOST_REPLIES = 64  # of one set of disks; a word can name any of them

# The moves from one set of disks that are known to give a guarantee. Each is legal if the enemy has
# no disk on its needed cells. The arrays are apart so that a scan reads little memory.
cdef struct ReplyList:
    u128 disks
    int size, next_place
    int8_t margins[MOST_REPLIES]
    int8_t rooms[MOST_REPLIES]  # how many cells each leaves the enemy
    u64 needed[2][MOST_REPLIES]  # the first 64 cells, and the rest
    uint32_t codes[MOST_REPLIES]
    uint32_t plans[MOST_REPLIES]


@cython.final
cdef class Replies:
    cdef Guarantee guarantee
    cdef ReplyList* lists
    cdef uint32_t forgotten

    cdef ReplyList* of(self, u128 disks) noexcept nogil
    cdef void prefetch(self, u128 disks) noexcept nogil
    cdef u64 add(self, u128 disks, uint32_t code, int margin, uint32_t plan) noexcept nogil
    cdef u64 answering(self, const ReplyList* replies, const Node* node, int margin) noexcept nogil


cdef inline void read_needed(const ReplyList* replies, int place, Word* needed) noexcept nogil:
    if Word is u64:
        needed[0] = replies.needed[0][place]
    else:
        needed[0] = <u128>replies.needed[1][place] << 64 | replies.needed[0][place]
