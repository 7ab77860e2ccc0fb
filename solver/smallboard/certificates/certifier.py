"""One certificate: the searches that write it, its claims, and where it goes."""

import struct
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from smallboard import engine
from smallboard.certificates import encoding
from smallboard.certificates.checker import Checker
from smallboard.certificates.verdict import Verdict
from smallboard.engine.facts import FactTable
from smallboard.engine.search import Search
from smallboard.engine.stream import Stream
from smallboard.engine.transposition import TranspositionTable
from smallboard.errors import OptionError
from smallboard.games.grid import Side
from smallboard.games.position import Position
from smallboard.saving import writing

# The solver's memory bounds the facts that it may drop. Those at the top of a proof come besides.
_SPARE_CHECKER_MEMORY = 4 << 30


class Certifier:
    """Makes searches that log what they prove, for positions with the rules and size of `start`."""

    def __init__(self, start: Position, stream: Stream, memory: int, record: Path | None) -> None:
        self._start = start
        self._stream = stream
        self._table = TranspositionTable(0)  # stays empty, but hears of any contradiction
        results = list(encoding.recorded(record, start)) if record else []
        self.resumed = len(results)
        """How many facts come from the checker's record."""
        self.verdict = Verdict(start, (), "")
        """It confirms nothing until the checker has accepted the whole proof."""
        game = engine.game_for(start)
        self._facts = FactTable(stream, game, memory, self.resumed, record is not None)
        self._search = Search(game, self._table, self._facts)
        stream.write(encoding.header(start, self.resumed))
        for slot, result in enumerate(results):
            self._search.adopt(*result, slot)

    def new_search(self) -> Search:
        return Search(engine.game_for(self._start), self._table, self._facts)

    def claim(self, position: Position, lower: int, upper: int) -> None:
        """Claim bounds on a score, which follow from the searches' results. None may be running."""
        node = self._search.game.node(position)
        slots = [
            self._search.slot_for(node, side is position.to_move, margin)
            if margin > -position.size.area
            else 0
            for side, margin in ((Side.BLACK, lower), (Side.WHITE, -upper))
        ]
        self._stream.write(encoding.claim(position, node, lower, upper, slots))


@contextmanager
def certifying(
    start: Position,
    memory: int,
    *,
    file: Path | None = None,
    check: bool = False,
    checkpoint: Path | None = None,
) -> Iterator[Certifier]:
    """If the block ends well, `file` is written and, with `check`, the certifier has its verdict.

    Beside a `checkpoint` the checker keeps a record, and resumes from it. A file assumes nothing,
    so it rules that out.
    """
    taken = (checkpoint.resolve(), record_beside(checkpoint).resolve()) if checkpoint else ()
    if file and file.resolve() in taken:
        raise OptionError(f"{file} cannot be both certificate and checkpoint: name two files")
    record = record_beside(checkpoint) if checkpoint and check and not file else None
    with ExitStack() as stack:
        outputs = [stack.enter_context(writing(file)).fileno()] if file else []
        checker = None
        if check:
            checker = stack.enter_context(closing(Checker(memory + _SPARE_CHECKER_MEMORY, record)))
            outputs.append(checker.input)
        stream = Stream(outputs)
        try:
            certifier = Certifier(start, stream, memory, record)
            yield certifier
            stream.write(struct.pack("<I", stream.write(b"E")))
        except BrokenPipeError:
            if checker and stream.has_failed:
                checker.verdict(start)
            raise
        if checker:
            certifier.verdict = checker.verdict(start)


def record_beside(checkpoint: Path) -> Path:
    return checkpoint.with_name(f"{checkpoint.name}.checked")
