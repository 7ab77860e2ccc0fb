"""The base of the engine's games: the board, its symmetries, and what most games leave as it is.

Python sees a node as the triple (mover's stones, other's stones, passes). An instance holds
scratch space and caches, so each thread has its own.
"""

from smallboard.engine.bits cimport Word, count, lowest, without_lowest
from smallboard.engine.network cimport FEATURES, TARGET_WIDE

from smallboard.engine.network import TARGETS, cpu_path
from smallboard.games.grid import Cell, cells, symmetries
from smallboard.games.move import Move as PlainMove

# Symmetric twins turn up near the start; later, looking for them costs more than it saves.
cdef int MOST_STONES_TO_FOLD = 8


cdef class Game:
    def __init__(self, game, size):
        self.rules = (game, size)
        self.grid.width, self.grid.height, self.grid.cells = size.width, size.height, size.area
        self.wide = size.area > 64
        self.target = TARGET_WIDE if self.wide else TARGETS.index(cpu_path())
        self.max_moves = size.area
        self.symmetries = len(symmetries(size))
        for number, cell in enumerate(cells(size)):
            self.bit[number] = (<u128>1) << <int>number
            self.grid.board |= self.bit[number]
            if cell.column > 0:
                self.grid.not_left |= self.bit[number]
            if cell.column < size.width - 1:
                self.grid.not_right |= self.bit[number]
            if cell.column in (0, size.width - 1) or cell.row in (0, size.height - 1):
                self.grid.edge |= self.bit[number]
            for turn, image in enumerate(symmetries(size)):
                self.images[number][turn] = image[cell].row * size.width + image[cell].column

    def node(self, position):
        mover, other = [
            sum([1 << (row * position.size.width + column) for column, row in stones])
            for stones in map(position.stones, (position.to_move, position.to_move.opponent))
        ]
        return mover, other, position.passes

    def moves(self, tuple triple, uint32_t code):
        """The legal moves that `code`, one of this node's, stands for."""
        cdef Node node = node_from(self, triple)
        cdef uint32_t spellings[2]
        cdef int i, found = self.spell(&node, code, spellings)
        return [_plain_move(spellings[i], self.grid.width) for i in range(found)]

    def features(self, tuple parent, tuple child):
        """What the network sees of `child`, in which the mover of `parent` has just moved."""
        cdef Node before = node_from(self, parent)
        self.batch.own[0], self.batch.size = node_from(self, child).other, 1
        self.measure(&before)
        return [<int32_t>self.batch.features[feature][0] for feature in range(FEATURES)]

    cdef void list_moves(self, Frame* frame) noexcept nogil:
        """List one move to each position that a legal move leads to; none if the game is over."""

    cdef void assess(self, Frame* frame, int target) noexcept nogil:
        """Set the frame's bounds and, unless they decide `target`, its key and what goes with it.

        The bounds must meet in a finished game. The node may be swapped for one of equal margin.
        """

    cdef void rank_moves(self, Frame* frame, int target, int care) noexcept nogil:
        """Rank the listed moves. `care` is how many of them deserve a close look."""

    cdef void measure(self, const Node* parent) noexcept nogil:
        """Fill in the features of the batch, whose `own` stones are those after moves."""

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

    cdef void canonical(self, Node* node) noexcept nogil:
        """Turn the node into the least of its images, by the mover's stones and then the other's."""
        if self.wide:
            _fold(self, node.mover, node.other, node)
        else:
            _fold(self, <u64>node.mover, <u64>node.other, node)

    cdef void key_of(self, const Node* node, Key* key) noexcept nogil:
        """The key of a whole unfinished position."""
        cdef Node image = node[0]
        if count(image.mover | image.other) <= MOST_STONES_TO_FOLD:
            self.canonical(&image)
        pack_key(&self.grid, image.mover, image.other | <u128>image.passes << self.grid.cells, key)


cdef inline void _fold(Game game, Word mover, Word other, Node* least) noexcept nogil:
    cdef Word image
    cdef int turn
    for turn in range(1, game.symmetries):
        image = _image(game, mover, turn)
        if image < <Word>least.mover:
            least.mover, least.other = image, _image(game, other, turn)
        elif image == <Word>least.mover:
            least.other = min(<Word>least.other, _image(game, other, turn))


cdef inline Word _image(Game game, Word stones, int turn) noexcept nogil:
    cdef Word image = 0
    while stones:
        image |= <Word>game.bit[game.images[lowest(stones)][turn]]
        stones = without_lowest(stones)
    return image


cdef _plain_move(uint32_t code, int width):
    return PlainMove(*[
        Cell(number % width, number // width)
        for number in (code & 255, code >> 8 & 255, code >> 16)
        if number != NO_CELL
    ])


cdef Node node_from(Game game, tuple triple) except *:
    mover, other, passes = triple
    cdef Node node = Node(_bits(mover), _bits(other), passes)
    if node.mover & node.other or (node.mover | node.other) & ~game.grid.board:
        raise ValueError(f"{triple} is not a node of {game.rules}")
    return node


cdef tuple triple_of(const Node* node):
    return _number(node.mover), _number(node.other), node.passes


cdef u128 _bits(number) except? 0:
    return <u128><u64>(number >> 64) << 64 | <u64>(number & 0xFFFFFFFFFFFFFFFF)


cdef _number(u128 bits):
    if bits >> 64:
        return <object><u64>(bits >> 64) << 64 | <object><u64>bits
    return <u64>bits
