"""Ganymede for the search. docs/method.md argues why each shortcut is sound."""

cimport cython
from libc.stdint cimport int8_t, int16_t, uint32_t
from libc.stdlib cimport calloc, free

from smallboard.engine.bits cimport (
    Word,
    count,
    hashed,
    lowest,
    only_lowest,
    plus_around,
    u64,
    without_lowest,
)
from smallboard.engine.disks cimport largest_group, path, room_left_by, seen_from
from smallboard.engine.game cimport (
    NO_CELL,
    NO_TARGET,
    PASS,
    SURE,
    Frame,
    Game,
    Move,
    Node,
    add_move,
    cells_of,
    move_best_forward,
    move_code,
)
from smallboard.engine.guarantee cimport IF_ABLE, REQUIRED, Guarantee
from smallboard.engine.network cimport BATCH, POINT, Measure


cdef extern from *:
    """
    #define KERNEL_SOURCE "ganymede.h"
    #include "each_target.h"
    static const Measure survey_kernels[] = EACH_TARGET(survey);
    static const Measure measure_kernels[] = EACH_TARGET(measure);
    """
    const Measure survey_kernels[]
    const Measure measure_kernels[]

cdef enum:
    # The features of a survey.
    THEIR_GROUP, THEIR_ROOM, SAFE_GROUP, SAFE_CELLS

cdef enum:
    SURVEY_BITS = 16
    UNMEASURED = -(1 << 20)  # added to the ranks of the moves that the network has not seen
    # Proofs from the first few moves are too costly to fit a network to. There, plain territory
    # leads to the simpler ones.
    CELLS_PER_DISK_IN_THE_OPENING = 7
    TERRITORY_WEIGHT = 300

# A first impression of a set of disks. Sibling nodes meet the same sets, so these are cached. They
# only order moves, so a hash will do to tell them apart.
cdef struct Survey:
    uint32_t check
    int16_t territory
    int8_t hope  # no guarantee can be more than this


@cython.final
cdef class Ganymede(Game):
    """The lesson of a success is the code of a move that wins by its guarantee alone, if one did.

    The lesson of a failure is 1 if the other side's guarantee alone decided it.
    """

    cdef Guarantee guarantee
    cdef Survey* surveys

    def __cinit__(self):
        self.surveys = <Survey*>calloc(1 << SURVEY_BITS, sizeof(Survey))
        if not self.surveys:
            raise MemoryError

    def __init__(self, game, size):
        super().__init__(game, size, ("ganymede",))
        self.guarantee = Guarantee(game, size, self)
        # A disk and a pair of empty cells; or a placement alone; or a pass.
        self.max_moves = size.area + 1 + max([
            (size.area - empty) * empty * (empty - 1) // 2 for empty in range(size.area)
        ])

    def __dealloc__(self):
        free(self.surveys)

    cdef void list_moves(self, Frame* frame) noexcept nogil:
        frame.move_count = 0
        if frame.node.passes == 2:
            return
        if self.wide:
            _list_placements(self, frame, frame.node.mover, frame.node.other)
        else:
            _list_placements(self, frame, <u64>frame.node.mover, <u64>frame.node.other)
        add_move(frame, PASS)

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
        frame.lesson[0] = frame.lesson[1] = self.guarantee.last_series = 0
        frame.lower, frame.upper = -self.grid.cells, self.grid.cells
        if node.passes:
            frame.lower = self.lead(node)  # by passing too
        if node.passes == 2:
            frame.upper = frame.lower
        if not frame.lower < target <= frame.upper:
            return
        frame.upper = max(frame.lower, -self.guarantee.margin(node.other, node.mover, 1 - target))
        if frame.upper < target:
            frame.lesson[0] = not node.passes
            return
        frame.lower = max(frame.lower, self.guarantee.margin(node.mover, node.other, target))
        frame.transposes = True
        self.key_of(node, &frame.key)

    cdef void rank_moves(self, Frame* frame, int target, int care) noexcept nogil:
        cdef bint found
        if self.wide:
            found = _rank_roughly(self, frame, frame.node.mover, target)
        else:
            found = _rank_roughly(self, frame, <u64>frame.node.mover, target)
        if not found:
            self.rank_closely(frame, target, min(care, frame.move_count))

    cdef int measure(self, const Node* parent) noexcept nogil:
        self.batch.other = parent.other
        self.batch.setting = self.guarantee.slide
        measure_kernels[self.path](&self.grid, &self.batch)
        return 0

    cdef void learn(self, Frame* frame, const Frame* child, uint32_t code, bint won) noexcept nogil:
        if won:
            if child.lesson[0] and code >> 16 != NO_CELL:
                frame.lesson[1] = code
        elif child.lesson[1]:
            if self.wide:
                _drop_refuted(self, frame, frame.node.mover, <uint32_t>child.lesson[1])
            else:
                _drop_refuted(self, frame, <u64>frame.node.mover, <uint32_t>child.lesson[1])

    cdef int prepare_to_certify(self) except -1:
        return self.guarantee.keep_series()

    cdef int series(self, uint32_t* codes) noexcept nogil:
        return self.guarantee.series(codes)

    cdef bint has_reply(self, const Frame* frame) noexcept nogil:
        return frame.lesson[1] != 0

    cdef int lead(self, const Node* node) noexcept nogil:
        """The mover's margin if the game ended now."""
        if self.wide:
            return largest_group(&self.grid, node.mover) - largest_group(&self.grid, node.other)
        return (
            largest_group(&self.grid, <u64>node.mover) - largest_group(&self.grid, <u64>node.other)
        )

    cdef void rank_closely(self, Frame* frame, int target, int how_many) noexcept nogil:
        """Let the network rank the most promising moves."""
        cdef int first = 0, i, disks = count(frame.node.mover | frame.node.other)
        if how_many < frame.move_count:
            move_best_forward(frame, how_many)
        while first < how_many:
            self.rate(&frame.node, frame.moves + first, min(how_many - first, BATCH), target)
            if target != NO_TARGET and disks * CELLS_PER_DISK_IN_THE_OPENING <= self.grid.cells:
                for i in range(self.batch.size):
                    frame.moves[first + i].rank += TERRITORY_WEIGHT * _territory(self, i)
            first += BATCH
        for i in range(how_many):
            if frame.moves[i].code == PASS:
                frame.moves[i].rank = self.rank_of_pass(&frame.node, target, frame.moves[i].rank)

    cdef int rank_of_pass(self, const Node* node, int target, int rating) noexcept nogil:
        """The network does not know that the game may end here."""
        cdef int lead = self.lead(node)
        if target != NO_TARGET:
            return rating if lead >= target else 2 * UNMEASURED
        return lead * POINT if node.passes else min(lead * POINT, rating)


cdef inline void _list_placements(
    Ganymede game, Frame* frame, Word mover, Word other
) noexcept nogil:
    cdef Word open_cells = room_left_by(&game.grid, other) & ~mover
    cdef Word alone = open_cells if not mover or game.guarantee.slide != REQUIRED else 0
    cdef Word starts = mover if open_cells else 0, ends, unpaired, places
    cdef Move* move = frame.moves
    cdef uint32_t slide
    cdef int start
    while starts:
        start, starts = lowest(starts), without_lowest(starts)
        ends = seen_from(&game.guarantee.rays, start, mover | other) & open_cells
        if game.guarantee.slide == IF_ABLE and ends:
            alone &= _blocking_all(game, start, ends)
        # A disk can leave two open cells filled if it sees either: should the placement be in the
        # way, the two swap roles. So each such pair is listed once.
        unpaired = open_cells
        while ends:
            slide = move_code(0, start, lowest(ends))
            unpaired ^= only_lowest(ends)
            ends, places = without_lowest(ends), unpaired
            while places:
                move.code = slide | lowest(places)
                move += 1
                places = without_lowest(places)
    frame.move_count = move - frame.moves
    while alone:
        add_move(frame, move_code(lowest(alone), NO_CELL, NO_CELL))
        alone = without_lowest(alone)


cdef inline Word _blocking_all(Ganymede game, int start, Word ends) noexcept nogil:
    """The cells on which a placement stops every slide from `start` to `ends`."""
    cdef Word blocking = ~<Word>0
    while ends and blocking:
        blocking &= <Word>path(&game.guarantee.rays, start, lowest(ends))
        ends = without_lowest(ends)
    return blocking


cdef inline void _drop_refuted(
    Ganymede game, Frame* frame, Word mover, uint32_t reply
) noexcept nogil:
    """Drop the moves after which `reply` is still legal, and has the same guarantee."""
    cdef int place = reply & 255, start = reply >> 8 & 255, end = reply >> 16
    cdef Word other = <Word>frame.node.other
    cdef Word closing = plus_around(&game.grid, <Word>(game.bit[place] | game.bit[end]))
    cdef Word one_way = <Word>path(&game.guarantee.rays, start, place)
    cdef Word other_way = <Word>path(&game.guarantee.rays, start, end)
    cdef Word room = room_left_by(&game.grid, other ^ <Word>cells_of(game, reply))
    cdef Word after
    cdef int i, kept = 0
    for i in range(frame.move_count):
        after = mover ^ <Word>cells_of(game, frame.moves[i].code)
        frame.moves[kept] = frame.moves[i]
        kept += (
            (after & closing != 0)
            | ((after | other) & one_way != 0) & ((after | other) & other_way != 0)
            | (after == room)
            | (after == mover)
        )
    frame.move_count = kept


cdef inline Survey* _survey_of(Ganymede game, Word disks) noexcept nogil:
    return &game.surveys[hashed(disks) >> (64 - SURVEY_BITS)]


cdef inline uint32_t _check_of(Word disks) noexcept nogil:
    return <uint32_t>(hashed(disks) >> 16) | 1


cdef inline bint _rank_roughly(Ganymede game, Frame* frame, Word mover, int target) noexcept nogil:
    """Rank every move by its survey, or return true on finding one with a winning guarantee."""
    cdef int waiting[BATCH]
    cdef int i, lane
    cdef Word after
    cdef Survey* survey
    game.batch.size = 0
    for i in range(frame.move_count):
        after = mover ^ <Word>cells_of(game, frame.moves[i].code)
        survey = _survey_of(game, after)
        if survey.check != _check_of(after):
            waiting[game.batch.size], game.batch.own[game.batch.size] = i, after
            game.batch.size += 1
        elif _wins_at_once(game, frame, i, after, survey[0], target):
            return True
        if game.batch.size == BATCH or game.batch.size and i == frame.move_count - 1:
            survey_kernels[game.path](&game.grid, &game.batch)
            for lane in range(game.batch.size):
                after = <Word>game.batch.own[lane]
                survey = _survey_of(game, after)
                survey[0] = _summary(game, lane, _check_of(after))
                if _wins_at_once(game, frame, waiting[lane], after, survey[0], target):
                    return True
            game.batch.size = 0
    return False


cdef inline int _feature(Ganymede game, int feature, int lane) noexcept nogil:
    return <int>game.batch.features[feature][lane]


cdef inline int _territory(Ganymede game, int lane) noexcept nogil:
    return (
        _feature(game, SAFE_GROUP, lane) + _feature(game, SAFE_CELLS, lane)
        - _feature(game, THEIR_GROUP, lane) - _feature(game, THEIR_ROOM, lane)
    )


cdef inline Survey _summary(Ganymede game, int lane, uint32_t check) noexcept nogil:
    cdef int their_group = _feature(game, THEIR_GROUP, lane)
    cdef int safe_group = _feature(game, SAFE_GROUP, lane)
    cdef int hope = safe_group - their_group
    if game.guarantee.slide == REQUIRED:
        hope += their_group == _feature(game, THEIR_ROOM, lane)
        hope -= safe_group == _feature(game, SAFE_CELLS, lane) > count(game.batch.own[lane])
    return Survey(check, _territory(game, lane), hope)


cdef inline bint _wins_at_once(
    Ganymede game, Frame* frame, int i, Word after, Survey survey, int target
) noexcept nogil:
    frame.moves[i].rank = UNMEASURED + survey.territory
    if survey.hope < target or frame.moves[i].code == PASS:
        return False
    if game.guarantee.margin(after, frame.node.other, target) < target:
        return False
    for j in range(frame.move_count):
        frame.moves[j].rank = SURE if j == i else UNMEASURED
    return True
