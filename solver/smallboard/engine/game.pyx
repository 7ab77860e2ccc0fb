"""The base of the engine's games: the board, its symmetries, and what most games leave as it is.

Python sees a node as the triple (mover's stones, other's stones, passes). An instance holds
scratch space and caches, so each thread has its own.
"""

from smallboard.engine.network cimport FEATURES, POINT, TARGET_WIDE, evaluate, load_networks

from smallboard.engine.network import TARGETS, cpu_path
from smallboard.games.grid import Side, cells
from smallboard.games.move import Move as PlainMove

# Boards that may be solved have their own networks, apart from those that can only be played.
MOST_CELLS_OF_A_SMALL_BOARD = 49


cdef class Game:
    def __init__(self, game, size, phases=()):
        """`phases` names the game's networks, in the order that `measure` numbers them."""
        self.rules = (game, size)
        self.grid.width, self.grid.height, self.grid.cells = size.width, size.height, size.area
        self.wide = size.area > 64
        self.path = TARGET_WIDE if self.wide else TARGETS.index(cpu_path())
        self.max_moves = size.area
        self.stones_for_a_gift = BEYOND
        self.symmetry = Symmetry(size)
        scale = "small" if size.area <= MOST_CELLS_OF_A_SMALL_BOARD else "large"
        self.network_names = [f"{phase}-{scale}" for phase in phases]
        for phase, name in enumerate(self.network_names):
            load_networks(&self.networks[phase], name)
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
        cdef Node node = node_from(self, triple)
        self.symmetry.fold(&node.mover, &node.other)
        return triple_of(&node)

    def moves(self, tuple triple, uint32_t code):
        """The legal moves that `code`, one of this node's, stands for."""
        cdef Node node = node_from(self, triple)
        cdef uint32_t spellings[2]
        cdef int i, found = self.spell(&node, code, spellings)
        return [_plain_move(self.plain_cells, spellings[i]) for i in range(found)]

    def features(self, tuple triple, uint32_t code):
        """For fitting: the name of the networks that rate a move, their input, and its lead."""
        cdef Node node = node_from(self, triple)
        self.batch.own[0], self.batch.size = node.mover ^ cells_of(self, code), 1
        name = self.network_names[self.measure(&node)]
        return name, [<int32_t>self.batch.features[f][0] for f in range(FEATURES)], self.batch.lead

    cdef void list_moves(self, Frame* frame) noexcept nogil:
        """List one move to each position that a legal move leads to; none if the game is over."""

    cdef void assess(self, Frame* frame, int target) noexcept nogil:
        """Set the frame's bounds and, unless they decide `target`, what the tables need.

        The bounds must meet in a finished game. The node may be swapped for one of equal margin.
        """

    cdef void rank_moves(self, Frame* frame, int target, int care) noexcept nogil:
        """Rank the listed moves. `care` is how many of them deserve a close look."""

    cdef int measure(self, const Node* parent) noexcept nogil:
        """Fill in the batch, whose `own` stones are those after moves, and return their phase."""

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

    cdef void take_gift(self, Frame* frame, u128 gift) noexcept nogil:
        """Hear that the mover falls short even with all these cells, and drop the moves there.

        In a game with gifts, a frame's lesson is its gift.
        """

    cdef int prepare_to_certify(self) except -1:
        return 0

    cdef int series(self, uint32_t* codes) noexcept nogil:
        """Give the moves behind the bound by which `assess` has just decided a node."""
        return 0

    cdef bint has_reply(self, const Frame* frame) noexcept nogil:
        """Whether the move that won this node may refute the node's siblings too."""
        return False

    cdef void rate(self, const Node* parent, Move* moves, int size, int target) noexcept nogil:
        """Rank up to BATCH moves by a network: by ease, or with NO_TARGET by margin."""
        cdef int i
        self.batch.size = size
        for i in range(size):
            self.batch.own[i] = parent.mover ^ cells_of(self, moves[i].code)
        cdef Networks* networks = &self.networks[self.measure(parent)]
        if target == NO_TARGET:
            evaluate(&networks.margin, &self.batch, 0, self.path)
        else:
            evaluate(&networks.ease, &self.batch, target - self.batch.lead, self.path)
        for i in range(size):
            moves[i].rank = self.batch.values[i] + (target == NO_TARGET) * self.batch.lead * POINT

    cdef void key_of(self, const Node* node, Key* key) noexcept nogil:
        """The key of a whole position, the same for all its images."""
        cdef u128 mover = node.mover, other = node.other
        self.symmetry.fold(&mover, &other)
        if node.passes:
            other |= <u128>node.passes << self.grid.cells
        pack_key(&self.grid, mover, other, key)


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


cdef u128 _bits(number) except? 0:
    return <u128><u64>(number >> 64) << 64 | <u64>(number & 0xFFFFFFFFFFFFFFFF)


cdef number_of(u128 bits):
    if bits >> 64:
        return <object><u64>(bits >> 64) << 64 | <object><u64>bits
    return <u64>bits
