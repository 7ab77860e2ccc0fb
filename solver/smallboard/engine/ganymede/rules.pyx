"""Ganymede for the search. docs/internals/method.md argues why each shortcut is sound."""

cimport cython
from libc.stdint cimport int8_t, int16_t, uint32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from smallboard.engine.bits cimport (
    Word,
    count,
    hashed,
    lowest,
    only_lowest,
    u64,
    u128,
    without_lowest,
)
from smallboard.engine.core.frame cimport (
    INFINITE_MARGIN,
    MAX_CELLS,
    NO_CELL,
    NO_TARGET,
    PASS,
    SURE,
    Frame,
    Move,
    Node,
    add_move,
    is_open,
    move_best_forward,
    move_code,
)
from smallboard.engine.core.game cimport Game, cells_of
from smallboard.engine.core.store cimport Families, ResultStore
from smallboard.engine.ganymede.disks cimport largest_group, path, room_left_by, seen_from
from smallboard.engine.ganymede.guarantee cimport IF_ABLE, REQUIRED, Guarantee
from smallboard.engine.ganymede.pools cimport (
    Notes,
    Pools,
    if_useful,
    largest_pool,
    narrow_hope,
    notes_of,
    pool_before,
    pool_for_the_score,
)
from smallboard.engine.ganymede.replies cimport MOST_REPLIES, Replies, ReplyList, read_needed
from smallboard.engine.networks.network cimport BATCH, Measure
from smallboard.engine.parameters cimport MOST_OUTPOSTS, POINT


cdef extern from *:
    """
    #define KERNEL_SOURCE "ganymede/features.h"
    #include "kernels/each_target.h"
    static const Measure survey_kernels[] = EACH_TARGET(survey);
    static const Measure measure_kernels[] = EACH_TARGET(measure);
    """
    const Measure survey_kernels[]
    const Measure measure_kernels[]

cdef enum:
    # The features of a survey.
    THEIR_GROUP, THEIR_ROOM, SAFE_GROUP, SAFE_CELLS, COVERED_ONCE

cdef enum:
    SURVEY_BITS = 14
    CHUNK = 32  # moves that are surveyed before any is tried for a guarantee
    LEVELS = 256  # of territory, below the most, that are told apart in choosing many moves
    UNMEASURED = -(1 << 20)  # added to the ranks of the moves that the network has not seen

# A first impression of a set of disks. Sibling nodes meet the same sets, so these are cached. They
# only order moves, so a hash will do to tell them apart.
cdef struct Survey:
    uint32_t check
    int16_t territory
    int8_t hope  # no guarantee can be more than this


@cython.final
cdef class Ganymede(Game):
    cdef Guarantee guarantee
    cdef Replies replies
    cdef Survey* surveys
    cdef bint has_pools
    # The replies that have just dropped moves, for a certificate.
    cdef const ReplyList* reply_list
    cdef u64 replies_used

    def __cinit__(self):
        self.surveys = <Survey*>calloc(1 << SURVEY_BITS, sizeof(Survey))
        if not self.surveys:
            raise MemoryError

    def __init__(self, game, size, weights):
        super().__init__(game, size, weights, ("ganymede",))
        self.guarantee = Guarantee(game, size, self)
        self.replies = Replies(self.guarantee)
        self.has_pools = self.guarantee.slide == REQUIRED and not self.wide
        self.index_share = 2 if self.has_pools else 1
        # A disk and a pair of empty cells; or a placement alone; or a pass.
        self.max_moves = size.area + 1 + max([
            (size.area - empty) * empty * (empty - 1) // 2 for empty in range(size.area)
        ])

    def __dealloc__(self):
        free(self.surveys)

    cdef Families families_in(self, ResultStore store):
        if not self.has_pools:
            return Families()
        cdef Pools pools = Pools(self, store)
        pools.rays = &self.guarantee.rays
        return pools

    cdef void list_moves(self, Frame* frame) noexcept nogil:
        self.list_unanswered(frame, 0)

    cdef int list_open_moves(self, Frame* frame, int target) noexcept nogil:
        self.list_unanswered(frame, self.replies_to(frame, target))
        return self.hear_replies_used(frame)

    cdef bint list_kindred_moves(self, Frame* frame, int target, int* best) noexcept nogil:
        if not notes_of(frame).hope:
            return False
        notes_of(frame).is_widening, self.replies_used = True, 0
        _list_kindred_moves(self, frame, self.replies_to(frame, target))
        best[0] = max(best[0], self.hear_replies_used(frame))
        return notes_of(frame).hope != 0

    cdef bint widen(self, Frame* frame) noexcept nogil:
        notes_of(frame).pool[False] = notes_of(frame).hope
        return notes_of(frame).hope != 0

    cdef inline u64 replies_to(self, const Frame* frame, int target) noexcept nogil:
        self.reply_list = self.replies.of(frame.node.other)
        if not self.reply_list:
            return 0
        return self.replies.answering(self.reply_list, &frame.node, 1 - target)

    cdef inline int hear_replies_used(self, Frame* frame) noexcept nogil:
        """Keep the pool off their needed cells, and give a bound on the moves that they dropped."""
        cdef int best = -INFINITE_MARGIN
        cdef u64 used = self.replies_used, hope = notes_of(frame).hope
        while used:
            best = max(best, -self.reply_list.margins[lowest(used)])
            hope &= ~self.reply_list.needed[0][lowest(used)]
            used = without_lowest(used)
        notes_of(frame).hope = if_useful(hope, <u64>frame.node.mover)
        return best

    cdef void list_unanswered(self, Frame* frame, u64 replies) noexcept nogil:
        """Leave out the moves that some of `reply_list` answer, and note which of those did."""
        frame.move_count = self.replies_used = 0
        if frame.node.passes == 2:
            return
        if self.wide:
            _list_moves(self, frame, frame.node.mover, frame.node.other, replies)
        else:
            _list_moves(self, frame, <u64>frame.node.mover, <u64>frame.node.other, replies)

    cdef void play(self, const Node* node, uint32_t code, Node* child) noexcept nogil:
        Game.play(self, node, code, child)
        if code == PASS:
            child.passes = node.passes + 1

    cdef int spell(self, const Node* node, uint32_t code, uint32_t* spellings) noexcept nogil:
        cdef int place = code & 255, start = code >> 8 & 255, end = code >> 16, found = 0
        if start == NO_CELL:
            return Game.spell(self, node, code, spellings)
        for _ in range(2):
            if not path(&self.guarantee.rays, start, end) & (
                node.mover | node.other | self.bit[place]
            ):
                spellings[found] = move_code(place, start, end)
                found += 1
            place, end = end, place
        return found

    cdef void assess(self, Frame* frame, int target) noexcept nogil:
        cdef Node* node = &frame.node
        memset(notes_of(frame), 0, sizeof(Notes))
        self.guarantee.last_plan = 0
        frame.lower, frame.upper = -self.grid.cells, self.grid.cells
        if node.passes:
            frame.lower = self.lead(node)  # by passing too
        if node.passes == 2:
            frame.upper = frame.lower
        if not is_open(frame, target):
            return
        if not frame.is_sifted:
            frame.upper = max(
                frame.lower, -self.guarantee.margin(node.other, node.mover, 1 - target)
            )
        if frame.upper < target:
            notes_of(frame).lost_to_guarantee = not node.passes
            return
        frame.lower = max(frame.lower, self.guarantee.margin(node.mover, node.other, target))
        frame.has_key = frame.transposes = True
        self.key_of(node, &frame.key)
        self.replies.prefetch(node.other)
        if self.has_pools:
            notes_of(frame).hope = largest_pool(&self.grid, <u64>node.other, <u64>node.mover)

    cdef void loosen(self, Frame* frame, int target) noexcept nogil:
        if not self.has_pools:
            return
        cdef bint reached = frame.lower >= target
        cdef u64 prover = <u64>(frame.node.mover if reached else frame.node.other)
        cdef u64 loser = <u64>(frame.node.other if reached else frame.node.mover), pool
        if not frame.node.passes or reached and self.lead(&frame.node) < target:
            # A guarantee does not depend on where the loser's disks are.
            pool = if_useful(room_left_by(&self.grid, prover), loser)
        else:
            pool = pool_for_the_score(&self.grid, prover, loser, target if reached else 1 - target)
            if pool and reached:
                frame.lower = target
            elif pool:
                frame.upper = target - 1
        notes_of(frame).pool[reached] = pool

    cdef void rank_moves(self, Frame* frame, int target, int width) noexcept nogil:
        cdef bint found
        if self.wide:
            found = _rank_roughly(self, frame, frame.node.mover, target)
        else:
            found = _rank_roughly(self, frame, <u64>frame.node.mover, target)
        if not found:
            self.rank_more(frame, target, width)

    cdef bint measure(self, const Node* parent) noexcept nogil:
        self.batch.setting = self.guarantee.slide
        measure_kernels[self.path](&self.grid, &self.batch)
        return False

    cdef void learn(self, Frame* frame, const Frame* child, uint32_t code, bint won) noexcept nogil:
        self.replies_used = 0
        if self.has_pools:
            _learn_pool(self, frame, child, code, won)
        if won and notes_of(child).lost_to_guarantee and code >> 16 != NO_CELL:
            notes_of(frame).replies_added = self.replies.add(
                frame.node.mover, code, -child.upper, self.guarantee.last_plan
            )
        if won or not notes_of(child).replies_added:
            return
        self.reply_list = self.replies.of(frame.node.other)
        cdef u64 replies = <u64>notes_of(child).replies_added & self.replies.answering(
            self.reply_list, &frame.node, child.lower
        )
        while replies:
            if self.wide:
                _drop_answered(self, frame, frame.node.mover, lowest(replies))
            else:
                _drop_answered(self, frame, <u64>frame.node.mover, lowest(replies))
            replies = without_lowest(replies)
        self.hear_replies_used(frame)

    cdef u128 pool_of(self, const Frame* frame, bint reached) noexcept nogil:
        return notes_of(frame).pool[reached]

    cdef int prepare_to_certify(self) except -1:
        return self.guarantee.keep_plans()

    cdef int write_plan(self, uint32_t* items) noexcept nogil:
        return self.guarantee.write_plan(self.guarantee.last_plan, items)

    cdef bint next_reply(self, u128* stones, int* margin) noexcept nogil:
        if not self.replies_used:
            return False
        cdef int place = lowest(self.replies_used)
        self.replies_used = without_lowest(self.replies_used)
        stones[0] = self.reply_list.disks ^ cells_of(self, self.reply_list.codes[place])
        margin[0] = self.reply_list.margins[place]
        self.guarantee.last_plan = self.reply_list.plans[place]
        return True

    cdef int lead(self, const Node* node) noexcept nogil:
        """The mover's margin if the game ended now."""
        if self.wide:
            return largest_group(&self.grid, node.mover) - largest_group(&self.grid, node.other)
        return (
            largest_group(&self.grid, <u64>node.mover) - largest_group(&self.grid, <u64>node.other)
        )

    cdef void rank_more(self, Frame* frame, int target, int width) noexcept nogil:
        cdef int first = 0
        width = min(width, frame.move_count)
        if width <= BATCH:
            move_best_forward(frame, width)
        elif width < frame.move_count:
            _move_most_territory_forward(frame, width)
        while first < width:
            self.rate(frame, first, min(width - first, BATCH), target, False)
            first += BATCH

    cdef int rank_of_pass(self, const Node* node, int target, int rating) noexcept nogil:
        """The game may end here."""
        cdef int lead = self.lead(node)
        if target != NO_TARGET:
            return rating if lead >= target else 2 * UNMEASURED
        return lead * POINT if node.passes else min(lead * POINT, rating)


cdef inline void _list_moves(
    Ganymede game, Frame* frame, Word mover, Word other, u64 replies
) noexcept nogil:
    """A move is left out if one of the `replies` needs none of the mover's disks after it."""
    cdef Word open_cells = room_left_by(&game.grid, other) & ~mover, starts = mover, ends
    cdef Word alone = open_cells if not mover or game.guarantee.slide != REQUIRED else 0
    cdef Word needed[MOST_REPLIES]
    cdef u64 freed_by[MAX_CELLS]  # the replies that only the disk on this cell prevents
    cdef u64 unhindered = 0
    cdef int start, reply
    while starts:
        freed_by[lowest(starts)], starts = 0, without_lowest(starts)
    while replies:
        reply, replies = lowest(replies), without_lowest(replies)
        read_needed(game.reply_list, reply, &needed[reply])
        if not needed[reply] & mover:
            unhindered |= <u64>1 << reply
        elif not without_lowest(needed[reply] & mover):
            freed_by[lowest(needed[reply] & mover)] |= <u64>1 << reply

    starts = mover if open_cells else 0
    while starts:
        start, starts = lowest(starts), without_lowest(starts)
        ends = seen_from(&game.guarantee.rays, start, mover | other) & open_cells
        if game.guarantee.slide == IF_ABLE and ends:
            alone &= _blocking_all(game, start, ends)
        _list_slides(game, frame, start, ends, open_cells, needed, unhindered | freed_by[start])
    alone = _unanswered(game, alone, 0, needed, unhindered)
    while alone:
        add_move(frame, move_code(lowest(alone), NO_CELL, NO_CELL))
        alone = without_lowest(alone)
    if unhindered and not frame.node.passes:
        game.replies_used |= only_lowest(unhindered & game.replies_used or unhindered)
    else:
        add_move(frame, PASS)


cdef void _list_kindred_moves(Ganymede game, Frame* frame, u64 replies) noexcept nogil:
    """List the moves that the mover lacks only because of where their disks are in the pool."""
    cdef u64 mover = <u64>frame.node.mover, other = <u64>frame.node.other
    cdef u64 pool = notes_of(frame).hope, fixed = other | mover & ~pool
    cdef u64 open_cells = room_left_by(&game.grid, other) & ~mover
    cdef u64 cells = pool, from_pool = 0, seen, ends, left, usable
    cdef u64 needed[MOST_REPLIES]
    cdef int start, i
    while cells:
        from_pool |= seen_from(&game.guarantee.rays, lowest(cells), fixed)
        cells = without_lowest(cells)
    cells = mover
    while cells:
        start, cells = lowest(cells), without_lowest(cells)
        ends = from_pool if pool >> start & 1 else seen_from(&game.guarantee.rays, start, fixed)
        seen = seen_from(&game.guarantee.rays, start, mover | other)
        ends = (ends | pool if ends & pool else ends) & open_cells & ~seen
        left, usable = replies if ends else 0, 0
        while left:
            i, left = lowest(left), without_lowest(left)
            needed[i] = game.reply_list.needed[0][i]
            usable |= <u64>(not needed[i] & (mover ^ <u64>1 << start | pool)) << i
        _list_slides(game, frame, start, ends, open_cells & ~seen, needed, usable)
    for i in range(frame.move_count):
        frame.moves[i].rank = SURE


cdef inline void _learn_pool(
    Ganymede game, Frame* frame, const Frame* child, uint32_t code, bint won
) noexcept nogil:
    """A refutation holds for every move that leads into its family."""
    cdef u64 pool = notes_of(child).pool[not won], refuted = <u64>child.node.other, after
    cdef int i, kept = 0
    if won:
        notes_of(frame).pool[True] = pool_before(game, &game.guarantee.rays, frame, code, pool)
        return
    narrow_hope(frame, refuted, pool)
    if pool and code != PASS:
        for i in range(frame.move_count):
            after = <u64>(frame.node.mover ^ cells_of(game, frame.moves[i].code))
            if frame.moves[i].code == PASS or (after ^ refuted) & ~pool:
                frame.moves[kept] = frame.moves[i]
                kept += 1
            else:
                narrow_hope(frame, after, pool)
        frame.move_count = kept
    if notes_of(frame).is_widening and not notes_of(frame).hope:
        frame.move_count = 0


cdef inline void _list_slides(
    Ganymede game, Frame* frame, int start, Word ends, Word unpaired,
    const Word* needed, u64 replies,
) noexcept nogil:
    """A disk can leave two open cells filled if it sees either, so each pair is listed once."""
    cdef Move* move = frame.moves + frame.move_count
    cdef Word places
    cdef uint32_t slide
    while ends:
        slide, unpaired = move_code(0, start, lowest(ends)), unpaired ^ only_lowest(ends)
        places = _unanswered(game, unpaired, only_lowest(ends), needed, replies)
        ends = without_lowest(ends)
        while places:
            move.code = slide | lowest(places)
            move += 1
            places = without_lowest(places)
    frame.move_count = move - frame.moves


cdef inline Word _unanswered(
    Ganymede game, Word places, Word end, const Word* needed, u64 replies
) noexcept nogil:
    """The places that, with a disk on `end` too, prevent all the replies."""
    cdef Word cells
    cdef u64 used = 0
    while replies and places:
        cells = needed[lowest(replies)]
        cells = places if cells & end else cells & places
        used |= only_lowest(replies) if cells != places else 0
        places, replies = cells, without_lowest(replies)
    game.replies_used |= used
    return places


cdef inline Word _blocking_all(Ganymede game, int start, Word ends) noexcept nogil:
    """The cells on which a placement stops every slide from `start` to `ends`."""
    cdef Word blocking = ~<Word>0
    while ends and blocking:
        blocking &= <Word>path(&game.guarantee.rays, start, lowest(ends))
        ends = without_lowest(ends)
    return blocking


cdef inline void _drop_answered(Ganymede game, Frame* frame, Word mover, int reply) noexcept nogil:
    cdef Word needed, after
    cdef int i, kept = 0
    read_needed(game.reply_list, reply, &needed)
    for i in range(frame.move_count):
        after = mover ^ <Word>cells_of(game, frame.moves[i].code)
        frame.moves[kept] = frame.moves[i]
        kept += (after & needed != 0) | (after == mover) & (frame.node.passes != 0)
    game.replies_used |= <u64>(kept < frame.move_count) << reply
    frame.move_count = kept


cdef void _move_most_territory_forward(Frame* frame, int width) noexcept nogil:
    """Put the best ranked moves first, in no order. Counting is faster than sorting."""
    cdef int tally[LEVELS]
    cdef int i, level, first = 0, last_level = 0, ties = width, most = 2 * UNMEASURED
    memset(tally, 0, sizeof(tally))
    for i in range(frame.move_count):
        if frame.moves[i].rank < UNMEASURED // 2:
            most = max(most, frame.moves[i].rank)
    for i in range(frame.move_count):
        tally[_level_of(frame.moves[i], most)] += 1
    while tally[last_level] < ties:
        ties -= tally[last_level]
        last_level += 1
    for i in range(frame.move_count):
        level = _level_of(frame.moves[i], most)
        if level < last_level or level == last_level and ties:
            ties -= level == last_level
            frame.moves[first], frame.moves[i] = frame.moves[i], frame.moves[first]
            first += 1


cdef inline int _level_of(Move move, int most) noexcept nogil:
    """The moves that a network has rated are on level 0."""
    return min(max(most + 1 - move.rank, 0), LEVELS - 1)


cdef inline Survey* _survey_of(Ganymede game, Word disks) noexcept nogil:
    return &game.surveys[hashed(disks) >> (64 - SURVEY_BITS)]


cdef inline uint32_t _check_of(Word disks) noexcept nogil:
    return <uint32_t>(hashed(disks) >> 16) | 1


cdef inline bint _rank_roughly(Ganymede game, Frame* frame, Word mover, int target) noexcept nogil:
    """Rank every move by its survey, or return true on finding one with a winning guarantee."""
    cdef Word afters[CHUNK]
    cdef u64 unseen, hopeful
    cdef int first = 0, i, size
    cdef Survey survey
    # Short loops without branches let the waits for the cache overlap.
    while first < frame.move_count:
        size, unseen, hopeful = min(frame.move_count - first, <int>CHUNK), 0, 0
        for i in range(size):
            afters[i] = mover ^ <Word>cells_of(game, frame.moves[first + i].code)
            unseen |= <u64>(_survey_of(game, afters[i]).check != _check_of(afters[i])) << i
        while unseen:
            unseen = _survey_some(game, afters, unseen)
        for i in range(size):
            survey = _survey_of(game, afters[i])[0]
            frame.moves[first + i].rank = UNMEASURED + survey.territory
            hopeful |= <u64>(survey.hope >= target) << i
        while hopeful:
            i, hopeful = lowest(hopeful), without_lowest(hopeful)
            if _wins_at_once(game, frame, first + i, afters[i], target):
                return True
        first += size
    return False


cdef inline u64 _survey_some(Ganymede game, const Word* sets, u64 wanted) noexcept nogil:
    """Survey a batch of the sets at these places, and return the places that are left."""
    cdef int size = min(count(wanted), <int>BATCH), lane
    cdef Word disks
    for lane in range(size):
        game.batch.own[lane], wanted = sets[lowest(wanted)], without_lowest(wanted)
    game.batch.size = size
    survey_kernels[game.path](&game.grid, &game.batch)
    for lane in range(size):
        disks = <Word>game.batch.own[lane]
        _survey_of(game, disks)[0] = _summary(game, lane, _check_of(disks))
    return wanted


cdef inline int _feature(Ganymede game, int feature, int lane) noexcept nogil:
    return <int>game.batch.features[feature][lane]


cdef inline int _territory(Ganymede game, int lane) noexcept nogil:
    """The weights are those that best keep the small network's favourite among the leaders."""
    return (
        8 * _feature(game, SAFE_GROUP, lane) - 4 * _feature(game, SAFE_CELLS, lane)
        - 3 * _feature(game, THEIR_GROUP, lane) - 18 * _feature(game, THEIR_ROOM, lane)
        - 7 * _feature(game, COVERED_ONCE, lane)
    )


cdef inline Survey _summary(Ganymede game, int lane, uint32_t check) noexcept nogil:
    cdef int their_group = _feature(game, THEIR_GROUP, lane)
    cdef int safe_group = _feature(game, SAFE_GROUP, lane)
    cdef int hope = safe_group - their_group
    if game.guarantee.slide == REQUIRED:
        hope += their_group + MOST_OUTPOSTS >= _feature(game, THEIR_ROOM, lane)
        hope -= safe_group == _feature(game, SAFE_CELLS, lane) > count(game.batch.own[lane])
    return Survey(check, _territory(game, lane), hope)


cdef inline bint _wins_at_once(
    Ganymede game, Frame* frame, int i, Word after, int target
) noexcept nogil:
    if frame.moves[i].code == PASS:
        return False
    # The node's own guarantee has tried most of the moves that leave the room as it is.
    if room_left_by(&game.grid, after) == room_left_by(&game.grid, <Word>frame.node.mover):
        return False
    if game.guarantee.margin(after, frame.node.other, target) < target:
        return False
    for j in range(frame.move_count):
        frame.moves[j].rank = SURE if j == i else UNMEASURED
    return True
