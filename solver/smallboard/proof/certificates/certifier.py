"""One certificate: the searches that write it, its claims, and where it goes."""

import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from smallboard import engine
from smallboard.engine.certify.facts import FactTable
from smallboard.engine.certify.search import CertifiedSearch
from smallboard.engine.certify.stream import Stream
from smallboard.engine.search.alphabeta import Search
from smallboard.games.grid import Side
from smallboard.games.position import Position
from smallboard.proof.certificates import encoding
from smallboard.proof.certificates.checker import Checker
from smallboard.proof.certificates.pipes import Patience, open_pipe, stalled
from smallboard.proof.certificates.record import Assumption, recorded, write_record
from smallboard.proof.certificates.replacing import keeps_earlier_proof
from smallboard.proof.certificates.verdict import Verdict
from smallboard.saving import OutputFile, writing
from smallboard.saving.paths import is_stream, naming_failures, record_beside

# The solver's memory bounds the facts that it may drop. Those at the top of a proof come besides.
_SPARE_CHECKER_MEMORY = 4 << 30


class Certifier:
    """Makes searches that log what they prove, for positions with the rules and size of `start`."""

    def __init__(
        self, start: Position, stream: Stream, memory: int, record: Path | None, keeps_facts: bool
    ) -> None:
        self._start = start
        self._rules = encoding.rules_of(start)
        self._stream = stream
        results = list(recorded(record, start)) if record else []
        self.resumed = len(results)
        """How many facts come from the checker's record."""
        self.verdict = Verdict(start)
        """It confirms nothing until the checker has accepted the whole proof."""
        self.last_claim: encoding.Claim | None = None
        self.is_cut_short = False
        """Whether a limit kept the claim from answering its question."""
        game = engine.game_for(start)
        self._facts = FactTable(stream, game, memory, self.resumed, keeps_facts)
        self._search = CertifiedSearch(game, self._facts)
        stream.write(encoding.header(start, self.resumed))
        for slot, result in enumerate(results):
            self._search.adopt(*result, slot)

    def new_search(self) -> Search:
        return CertifiedSearch(engine.game_for(self._start), self._facts)

    def claim(self, position: Position, lower: int, upper: int) -> None:
        """Claim bounds on a score, which follow from the searches' results. None may be running."""
        node = self._search.game.node(position)
        slots = [
            self._search.slot_for(node, side is position.to_move, margin)
            if margin > -position.size.area
            else 0
            for side, margin in ((Side.BLACK, lower), (Side.WHITE, -upper))
        ]
        self._stream.write(step := encoding.claim(position, node, lower, upper, slots))
        self.last_claim = encoding.Claim.of(self._rules, step)


class _SupersededError(Exception):
    """Discards the draft of a certificate."""


@contextmanager
def certifying(
    start: Position,
    memory: int,
    *,
    file: OutputFile | None = None,
    check: bool = False,
    checkpoint: Path | None = None,
    assumed: Sequence[Assumption] = (),
    must_end: Callable[[], bool] = lambda: False,
) -> Iterator[Certifier]:
    """If the block ends well, `file` is written and, with `check`, the certifier has its verdict.

    Beside a `checkpoint` the checker keeps a record, and resumes from it. A file assumes nothing,
    so it rules that out. With neither, the verdict may rest on what is `assumed`. Soon after
    `must_end`, a reader that has stalled is an error.
    """
    assert not assumed or (check and not file and not checkpoint)
    record = record_beside(checkpoint) if checkpoint and check and not file else None
    patience = Patience(must_end)
    with suppress(_SupersededError), ExitStack() as stack:
        readers, checker = dict[int, str](), None
        if assumed:
            record = Path(stack.enter_context(TemporaryDirectory()), "assumed")
            write_record(record, start, assumed)
        if file:
            readers[stack.enter_context(_opened(file, patience))] = f"the reader of {file.path}"
        if check:
            checker = Checker(memory + _SPARE_CHECKER_MEMORY, record, patience)
            readers[stack.enter_context(closing(checker)).input] = "the checker"
        stream = Stream(list(readers))
        try:
            certifier = Certifier(start, stream, memory, record, bool(record and not assumed))
            yield certifier
            stream.write(struct.pack("<I", stream.write(b"E")))
            while (behind := stream.catch_up()) is not None:
                patience.check(readers[behind])
        except OSError as error:
            if stream.failed_file is not None and isinstance(error, TimeoutError):
                raise stalled(readers[stream.failed_file]) from error
            if checker and stream.failed_file == checker.input:
                checker.verdict(start)
            raise
        if checker:
            certifier.verdict = checker.verdict(start)
        claim = certifier.last_claim
        if file and claim and keeps_earlier_proof(file, claim, certifier.is_cut_short):
            raise _SupersededError


@contextmanager
def _opened(file: OutputFile, patience: Patience) -> Iterator[int]:
    path = file.path
    with (
        naming_failures(path),
        open_pipe(path, patience) if is_stream(path) else writing(file) as opened,
    ):
        yield opened.fileno()
