"""Keeps a graph and the costliest transposition entries on disk while a search runs."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import starmap
from time import monotonic
from typing import Self

from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.journal import Journal, by_cost, entry_bytes
from smallboard.errors import ContradictionError
from smallboard.games.position import Position
from smallboard.proof.checkpoints.rows import Page
from smallboard.proof.checkpoints.store import Store, rules_name
from smallboard.proof.deadline import Deadline
from smallboard.proof.graph import INFINITE_MARGIN, Changes

SECONDS_BETWEEN_SAVES = 0.25
# A job keeps about as many entries as its budget is a multiple of the least work of one.
_LEAST_WORK_OF_AN_ENTRY = 2
_ENTRIES_PER_JOB = 49_152
_ENTRIES_SHARED_AT_ONCE = 16_384
_BYTES_SHARED_AT_ONCE = 1 << 19


class Checkpoint:
    """It writes on a thread of its own, so a slow disk makes saves rarer and delays no search.

    A search that fails before it has proven anything leaves the file as it was.
    """

    def __init__(self, path: str | os.PathLike[str], position: Position) -> None:
        self._store = Store(path, rules_name(position))
        try:
            self.graph, self._stored_pages = self._store.read()
            size = entry_bytes(position.size.area)
            if any(len(page.entries) % size for page in self._stored_pages):
                raise self._store.refusal("is damaged")
        except BaseException:
            self._store.close()
            raise
        self.graph.is_saved = True
        self.had_proofs = bool(self.graph.vertices or self._stored_pages)
        self._cells = position.size.area
        self._new_pages: list[bytes] = []
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="smallboard-checkpoint")
        self._saving: Future[None] | None = None
        self._next_save = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            self.save(even_if_nothing_is_new=failure is None)
            if self._saving:
                self._saving.result()
        finally:
            self._writer.shutdown()
            self._store.close()

    def restore(self, search: Search, share: Callable[[bytes], None], deadline: Deadline) -> None:
        """Fill the search's transposition table, as far as time allows, and `share` each page.

        The costliest go last, so that they are the ones left in a table that is too small.
        """
        pages, self._stored_pages = sorted(self._stored_pages, key=lambda page: page.cost), []
        journal, search.journal = search.journal, Journal(self._cells)
        try:
            for page in _joined(pages):
                if deadline.is_up:
                    return
                search.replay(page)
                share(page)
            # The engine meets these positions too, by other orders of moves.
            for node, (lower, upper, _, work, _, _) in self.graph.vertices.items():
                if lower > -INFINITE_MARGIN:
                    search.record(node, lower, lower, work)
                if upper < INFINITE_MARGIN:
                    search.record(node, upper + 1, upper, work)
                if len(search.journal) >= _ENTRIES_SHARED_AT_ONCE:
                    share(search.journal.take())
                    if deadline.is_up:
                        return
            share(search.journal.take())
        except ValueError as error:
            raise self._store.refusal("is damaged") from error
        except ContradictionError as error:
            raise self.doubt() from error
        finally:
            search.journal = journal

    def doubt(self) -> Exception:
        """The error for a contradiction that the file's contents may have caused."""
        return self._store.refusal("contradicts itself or the search, so it cannot be trusted")

    def least_work(self, budget: int) -> int:
        """What an entry must have cost to be kept, in a job with this budget."""
        return max(_LEAST_WORK_OF_AN_ENTRY, budget // _ENTRIES_PER_JOB)

    def add_page(self, page: bytes) -> None:
        self._new_pages.append(page)

    @property
    def is_due(self) -> bool:
        return monotonic() >= self._next_save and (self._saving is None or self._saving.done())

    def save(self, even_if_nothing_is_new: bool = False) -> None:
        """Start to write what is new. It raises the error of the save before, if that failed."""
        if self._saving:
            self._saving.result()
        pages, self._new_pages = b"".join(self._new_pages), []
        changes = self.graph.take_changes()
        if pages or any(changes) or even_if_nothing_is_new:
            self._saving = self._writer.submit(self._write, changes, pages)
        self._next_save = monotonic() + SECONDS_BETWEEN_SAVES

    def _write(self, changes: Changes, page: bytes) -> None:
        self._store.write(changes, starmap(Page, by_cost(page, self._cells).items()))


def _joined(pages: list[Page]) -> Iterator[bytes]:
    """Each save writes many small pages, and a cluster passes on only so many."""
    joined = bytearray()
    for page in pages:
        joined += page.entries
        if len(joined) >= _BYTES_SHARED_AT_ONCE:
            yield bytes(joined)
            joined.clear()
    yield bytes(joined)
