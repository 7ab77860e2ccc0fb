"""How each kind of check is cut into tasks, and what is kept of their results."""

from collections.abc import Sequence
from functools import cached_property
from time import monotonic

from smallboard import engine
from smallboard.building.claims import Claim
from smallboard.building.verifying.dispatch import Stage
from smallboard.building.verifying.progress import Progress
from smallboard.building.verifying.tasks import (
    ClaimsResult,
    ClaimsTask,
    EndingsTask,
    EntriesResult,
    EntriesTask,
)
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.games.grid import Side
from smallboard.games.position import Position
from smallboard.proof.certificates.verdict import Statement, Verdict
from smallboard.proof.graph import Node
from smallboard.tables.entry import Entry, TableKey

_FEWEST_ENTRIES, _FEWEST_ENDINGS = 50, 10
_MOST_ENTRIES = 2000  # some seconds' work; more in a table that would need over this many tasks
# A task of claims ends after a share of the time so far. That bounds what a stop can lose, and how
# long workers wait for the last task. The next has an empty table, so it must not be too short.
LEAST_SECONDS, MOST_SECONDS = 60.0, 600.0
_SHARE_OF_THE_TIME = 0.125
_RUNS_PER_WORKER = 4
# A task is sent this many times the claims that it is likely to get through, or a few thousand.
_SPARE_CLAIMS, _FEW_CLAIMS = 4, 10_000
_MEMORY_TO_LIST_MOVES = 1 << 20


class Entries(Stage):
    """Holds the entries with these numbers to their children, by the plain rules."""

    def __init__(
        self, numbers: Sequence[int], span: range, wants_rows: bool, progress: Progress
    ) -> None:
        saved = progress.entries()
        super().__init__(span, (run for run, _ in saved))
        self.edges = {number for _, edges in saved for number in edges if number in span}
        self.rows: dict[int, tuple[TableKey, Entry]] = {}
        self._numbers = numbers
        self._wants_rows = wants_rows
        self._progress = progress

    def _share(self, workers: int, idle: int) -> int:
        most = max(_MOST_ENTRIES, len(self.span) // _MOST_ENTRIES)
        return min(max(self.waiting // (2 * workers), _FEWEST_ENTRIES), most)

    def task(self, run: range, workers: int) -> EntriesTask:
        return EntriesTask(self._numbers[run.start : run.stop], self._wants_rows)

    def take_in(self, run: range, result: EntriesResult) -> int:
        self.edges.update(result.edges)
        self.rows |= result.rows
        self._progress.save_entries(run, result.edges)
        return len(run)


class Proofs(Stage):
    """Proves claims by search. A run assumes those of its children that come before it.

    So no run waits for another, and by induction on the order all are true once all are proven.
    With `check`, that is not taken on trust: `verdict` goes through what each checker was given.

    Each run starts with an empty table, and so repeats some work. So while the `entries` can keep
    the other workers busy there is only one run, which ends at about the same time as they do.
    """

    def __init__(
        self,
        start: Position,
        claims: list[Claim],
        span: range,
        check: bool,
        entries: Entries,
        progress: Progress,
    ) -> None:
        self._start = start
        self._claims = claims
        self._check = check
        self._entries = entries
        self._progress = progress
        self._began = monotonic()
        self._texts = [(str(each.position(start)), *each.bounds) for each in claims if check]
        self._statements: list[tuple[int, Statement]] = []
        """Each with the rank of its first claim."""
        self._assumed: dict[range, list[int]] = {}
        done = set[int]()
        for ranks, statement in progress.statements(self._texts):
            if any(rank in span for rank in ranks):
                self._statements.append((min(ranks), statement))
                done.update(ranks)
        super().__init__(span, (range(rank, rank + 1) for rank in done))

    @property
    def sources(self) -> list[str]:
        """That of the checker in each of its runs."""
        return [statement.source for _, statement in self._statements]

    def verdict(self) -> Verdict:
        """Raises CertificateError unless each claim of the span was printed, and rests on such."""
        verdict = Verdict(self._start, granted=self._texts[: self.span.start])
        for _, statement in sorted(self._statements, key=lambda each: each[0]):
            verdict.join(statement)
        for rank in self.span:
            verdict.confirm(*self._texts[rank])
        return verdict

    @property
    def is_ready(self) -> bool:
        if self._entries.waiting and (self.running or not self._entries.seconds_each):
            return False
        return super().is_ready

    def _share(self, workers: int, idle: int) -> int:
        share = self.waiting
        if workers > 1 and not self._entries.waiting:
            least = min(len(self.span) // (_RUNS_PER_WORKER * workers), -(-share // idle))
            share = max(share // (2 * workers), least)
        if self.seconds_each:
            likely = self._seconds(workers) / self.seconds_each
            share = min(share, max(int(_SPARE_CLAIMS * likely), _FEW_CLAIMS))
        return share

    def _seconds(self, workers: int) -> float:
        seconds = max(_SHARE_OF_THE_TIME * (monotonic() - self._began), LEAST_SECONDS)
        if workers > 1 and (waiting := self._entries.waiting):
            seconds = min(seconds, waiting * self._entries.seconds_each / (workers - 1))
        return min(seconds, MOST_SECONDS)

    def task(self, run: range, workers: int) -> ClaimsTask:
        assumed = self._assumed[run] = self._children_before(run)
        return ClaimsTask(
            self._claims[run.start : run.stop],
            [self._claims[rank] for rank in assumed],
            self._check,
            self._seconds(workers),
        )

    def take_in(self, run: range, result: ClaimsResult) -> int:
        ranks, proven = self._assumed.pop(run), run[: result.proven]
        if self._check:
            assumed = [self._texts[rank] for rank in ranks]
            statement = Statement(result.said, result.source, assumed)
            # Now as well as at the end, so that a fault shows at once, and is never saved.
            (verdict := Verdict(self._start, granted=assumed)).join(statement)
            for rank in proven:
                verdict.confirm(*self._texts[rank])
            self._statements.append((run.start, statement))
            self._progress.save_statement(proven, statement)
        return len(proven)

    def _children_before(self, run: range) -> list[int]:
        """The engine lists the moves. If it erred, a proof would only be costlier."""
        found, search = set[int](), self._search
        for rank in run if run.start else ():
            key = self._claims[rank].key
            if key.stones + 1 < self._claims[run.start - 1].key.stones:
                break  # a move adds a stone at most, so the rest have their children in the run
            ranks = self._ranks[key.side.opponent]
            found.update(ranks.get(node, rank) for _, node, _ in search.children(key.node, 0))
        return sorted(rank for rank in found if rank < run.start)

    @cached_property
    def _ranks(self) -> dict[Side, dict[Node, int]]:
        ranks: dict[Side, dict[Node, int]] = {side: {} for side in Side}
        for rank, (key, _) in enumerate(self._claims):
            ranks[key.side][key.node] = rank
        return ranks

    @cached_property
    def _search(self) -> Search:
        return Search(engine.game_for(self._start), TranspositionTable(_MEMORY_TO_LIST_MOVES))


class Endings(Stage):
    """Holds the search to plain minimax, late in random games from the entries of these numbers."""

    def __init__(self, origins: Sequence[int], span: range, seed: int) -> None:
        super().__init__(span)
        self._origins = origins
        self._seed = seed

    def _share(self, workers: int, idle: int) -> int:
        return self.waiting if workers == 1 else max(self.waiting // (2 * workers), _FEWEST_ENDINGS)

    def task(self, run: range, workers: int) -> EndingsTask:
        return EndingsTask(self._origins[run.start : run.stop], self._seed)

    def take_in(self, run: range, result: int) -> int:
        return result
