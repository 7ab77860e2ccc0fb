"""The base of the engine's games: the board, its symmetries, and what most games leave as it is.

Python sees a node as the triple (mover's stones, other's stones, passes). An instance holds
scratch space and caches, so each thread has its own.
"""

from libc.stdint cimport int32_t

from smallboard.engine.core.frame cimport (
    INFINITE_MARGIN,
    NO_CELL,
    NO_TARGET,
    PASS,
    SURE,
    add_move,
    cap_ranks,
    move_best_forward,
    pack_key,
)
from smallboard.engine.networks.network cimport (
    BATCH,
    FEATURES,
    MARGIN,
    PROOF,
    TARGET_PORTABLE,
    TARGET_WIDE,
    TARGET_WIDE_AVX2,
    Head,
    ease_of,
)
from smallboard.engine.parameters cimport POINT

from smallboard.engine.networks.network import TARGETS, cpu_path
from smallboard.games.grid import Side, cells
from smallboard.games.move import Move as PlainMove

# Boards that may be solved have their own networks, apart from those that can only be played.
MOST_CELLS_OF_A_SMALL_BOARD = 49


cdef class Game:
    def __init__(self, game, size, weights, phases):
        """`phases` names the game's networks in the folder `weights`: the opening's come last."""
        self.rules = (game, size)
        self.grid.width, self.grid.height, self.grid.cells = size.width, size.height, size.area
        self.wide = size.area > 64
        self.path = TARGETS.index(cpu_path())
        if self.wide:
            self.path = TARGET_WIDE if self.path == TARGET_PORTABLE else TARGET_WIDE_AVX2
        self.max_moves = size.area
        self.index_share = 1
        self.symmetry = Symmetry(size)
        scale = "small" if size.area <= MOST_CELLS_OF_A_SMALL_BOARD else "large"
        self.network_names = [f"{phase}-{scale}" for phase in phases]
        networks = [Networks(weights / f"{name}.bin", size) for name in self.network_names]
        self.networks, self.opening_networks = networks[0], networks[len(networks) - 1]
        for lane in range(BATCH):
            self.batch.features[FEATURES - 1][lane] = size.area
        self.plain_cells = [*cells(size), *[None] * (NO_CELL + 1 - size.area)]
        for number, cell in enumerate(cells(size)):
            self.bit[number] = (<u128>1) << <int>number
            self.grid.board |= self.bit[number]
            if cell.column > 0:
                self.grid.not_left |= self.bit[number]
            if cell.column < size.width - 1:
                self.grid.not_right |= self.bit[number]
            if cell.column in (0, size.width - 1) or cell.row in (0, size.height - 1):
                self.grid.edge |= self.bit[number]

    def node(self, position):
        black, white = _bitboard(self, position.black), _bitboard(self, position.white)
        mover, other = (black, white) if position.to_move is Side.BLACK else (white, black)
        return mover, other, position.passes

    def canonical(self, tuple triple):
        """The image of the node that stands for all of them."""
        return canonical_triple(self, node_from(self, triple))

    def moves(self, tuple triple, uint32_t code):
        """The legal moves that `code`, one of this node's, stands for."""
        cdef Node node = node_from(self, triple)
        cdef uint32_t spellings[2]
        cdef int i, found = self.spell(&node, code, spellings)
        return [_plain_move(self.plain_cells, spellings[i]) for i in range(found)]

    def features(self, tuple triple, list codes):
        """For training: the name of the networks that rate some moves, their counts, the lead."""
        cdef Move moves[BATCH]
        cdef Frame frame = _frame_for(self, triple, codes, moves)
        name = self.network_names[self.fill_batch(&frame.node, moves, frame.move_count)]
        counts = [
            [<int32_t>self.batch.features[f][i] for f in range(FEATURES)]
            for i in range(frame.move_count)
        ]
        return name, counts, self.batch.lead

    def outputs(self, tuple triple, list codes, bint closely, target=None):
        """For training: what the small or the large network says of some moves."""
        cdef Move moves[BATCH]
        cdef Frame frame = _frame_for(self, triple, codes, moves)
        self.rate(&frame, 0, frame.move_count, NO_TARGET if target is None else target, closely)
        return [
            [self.batch.outputs[i][output] / <double>POINT for output in range(2)]
            for i in range(frame.move_count)
        ]

    cdef void list_moves(self, Frame* frame) noexcept nogil:
        """List one move to each position that a legal move leads to; none if the game is over."""

    cdef void assess(self, Frame* frame, int target) noexcept nogil:
        """Set the frame's bounds and, unless they decide `target`, what the tables need.

        The bounds must meet in a finished game.
        """

    cdef void rank_moves(self, Frame* frame, int target, int width) noexcept nogil:
        """Rank the listed moves cheaply. The small network should rate `width` of them."""

    cdef bint measure(self, const Node* parent) noexcept nogil:
        """Fill in the batch's features, and say whether they are for the opening's networks."""

    cdef int assess_closely(self, Frame* frame, int target) noexcept nogil:
        """Try bounds that cost more than a look in the tables. Returns the work that they took."""
        return 0

    cdef void allow_memory(self, u64 memory) noexcept:
        """Its caches may grow to this size, or to the most that it has ever been allowed."""

    cdef Families families_in(self, ResultStore store):
        """One search's use of the store's table of families."""
        return Families()

    cdef int list_open_moves(self, Frame* frame, int target) noexcept nogil:
        """List the moves but for some that are known to fall short, and give a bound on those."""
        self.list_moves(frame)
        return -INFINITE_MARGIN

    cdef void play(self, const Node* node, uint32_t code, Node* child) noexcept nogil:
        child.mover = node.other
        child.other = node.mover ^ cells_of(self, code)
        child.passes = 0

    cdef int spell(self, const Node* node, uint32_t code, uint32_t* spellings) noexcept nogil:
        """Give the one or two legal moves that lead where a listed move does."""
        spellings[0] = code
        return 1

    cdef void learn(self, Frame* frame, const Frame* child, uint32_t code, bint won) noexcept nogil:
        """Hear whether a move reached the target. If not, drop moves proven to be no better."""

    cdef void loosen(self, Frame* frame, int target) noexcept nogil:
        """Its bounds have decided a node. Weaken them, if that gives the node a larger family."""

    cdef bint list_kindred_moves(self, Frame* frame, int target, int* best) noexcept nogil:
        """Every move has failed. List those that the rest of a family has, if one is worth trying.

        As in `list_open_moves`, `best` is raised to a bound on those that are left out.
        """
        return False

    cdef bint widen(self, Frame* frame) noexcept nogil:
        """Those moves have failed too. Give the node its family, if their refutations allow one."""
        return False

    cdef void rank_more(self, Frame* frame, int target, int width) noexcept nogil:
        """Let the small network rate this many of the best ranked moves, if it has not seen all."""

    cdef int rank_of_pass(self, const Node* node, int target, int rating) noexcept nogil:
        """The networks are not trained on passes."""
        return rating

    cdef int prepare_to_certify(self) except -1:
        return 0

    cdef int write_plan(self, uint32_t* items) noexcept nogil:
        """Give the plan behind the bound by which `assess` has just decided a node."""
        return 0

    cdef bint next_reply(self, u128* stones, int* margin) noexcept nogil:
        """Give another of the replies by which moves were just dropped, if there is one.

        These are the replier's stones after it. `write_plan` then gives the plan behind the margin.
        """
        return False

    cdef u128 gift_of(self, const Frame* frame, bint reached) noexcept nogil:
        """The further cells that the loser of a decided node could have, with its bound true."""
        return 0

    cdef u128 pool_of(self, const Frame* frame, bint reached) noexcept nogil:
        """The cells within which that loser's stones could lie anywhere."""
        return 0

    cdef void rank_again(self, Frame* frame, int target, int width) noexcept nogil:
        """Let the large network rank the best ranked moves. The others stay behind them."""
        cdef int first = 0, i, worst = SURE
        width = min(width, frame.move_count)
        if width < frame.move_count:
            move_best_forward(frame, width)
        while first < width:
            self.rate(frame, first, min(width - first, BATCH), target, True)
            first += BATCH
        for i in range(width):
            if frame.moves[i].code != PASS:
                worst = min(worst, frame.moves[i].rank)
        cap_ranks(frame, width, worst - 1)

    cdef void rate(
        self, Frame* frame, int first, int size, int target, bint closely
    ) noexcept nogil:
        """Rank up to BATCH moves by a network: by ease, or with NO_TARGET by margin."""
        cdef Move* moves = frame.moves + first
        cdef Batch* batch = &self.batch
        cdef Prospect prospect
        cdef int i
        cdef Head head = MARGIN if target == NO_TARGET else PROOF
        if self.fill_batch(&frame.node, moves, size):
            self.opening_networks.run(closely, head, target - batch.lead, batch)
        else:
            self.networks.run(closely, head, target - batch.lead, batch)
        if not first:
            self.prospect, self.best_ease = Prospect(0, -SURE), -SURE
        for i in range(size):
            prospect = Prospect(batch.outputs[i][0], batch.outputs[i][1])
            if target == NO_TARGET:
                moves[i].rank = batch.outputs[i][0] + batch.lead * POINT
            else:
                moves[i].rank = ease_of(prospect)
            if moves[i].code == PASS:
                moves[i].rank = self.rank_of_pass(&frame.node, target, moves[i].rank)
                continue
            if moves[i].rank > self.best_ease:
                self.best_ease, self.prospect.cost = moves[i].rank, prospect.cost
            self.prospect.odds = max(self.prospect.odds, prospect.odds)

    cdef bint fill_batch(self, const Node* parent, const Move* moves, int size) noexcept nogil:
        cdef int i
        self.batch.size, self.batch.before, self.batch.other = size, parent.mover, parent.other
        for i in range(size):
            self.batch.codes[i] = moves[i].code
            self.batch.own[i] = parent.mover ^ cells_of(self, moves[i].code)
        return self.measure(parent)

    cdef void key_of(self, const Node* node, Key* key) noexcept nogil:
        """The key of a whole position, the same for all its images."""
        cdef u128 mover = node.mover, other = node.other
        self.symmetry.fold(&mover, &other)
        if node.passes:
            other |= <u128>node.passes << self.grid.cells
        pack_key(&self.grid, mover, other, key)


cdef Frame _frame_for(Game game, tuple triple, list codes, Move* moves) except *:
    cdef Frame frame
    assert len(codes) <= BATCH
    frame.node, frame.moves, frame.move_count = node_from(game, triple), moves, 0
    for code in codes:
        add_move(&frame, code)
    return frame


cdef _bitboard(Game game, stones):
    cdef u128 bits = 0
    for cell in stones:
        # Indexing a named tuple as a plain one is several times as fast.
        bits |= game.bit[<int>(<tuple>cell)[1] * game.grid.width + <int>(<tuple>cell)[0]]
    return number_of(bits)


cdef _plain_move(list by_bit, uint32_t code):
    return PlainMove(by_bit[code & 255], by_bit[code >> 8 & 255], by_bit[code >> 16])


cdef Node node_from(Game game, tuple triple) except *:
    mover, other, passes = triple
    cdef Node node = Node(_bits(mover), _bits(other), passes)
    if not is_node(game, &node):
        raise ValueError(f"{triple} is not a node of {game.rules}")
    return node


cdef tuple triple_of(const Node* node):
    return number_of(node.mover), number_of(node.other), node.passes


cdef tuple canonical_triple(Game game, Node node):
    game.symmetry.fold(&node.mover, &node.other)
    return triple_of(&node)


cdef u128 _bits(number) except? 0:
    return <u128><u64>(number >> 64) << 64 | <u64>(number & 0xFFFFFFFFFFFFFFFF)


cdef number_of(u128 bits):
    if bits >> 64:
        return <object><u64>(bits >> 64) << 64 | <object><u64>bits
    return <u64>bits
