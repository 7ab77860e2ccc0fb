"""What the checker printed. Whatever is called certified has been compared with it here."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from smallboard.errors import CertificateError
from smallboard.games.position import Position

ClaimText = tuple[str, int, int]
"""A position in notation, and bounds on its score."""


class Testimony(NamedTuple):
    """What a reader needs to hold a published claim to the checker."""

    said: str
    """The line that it printed."""
    source: str
    """The SHA-256 of its source."""


class Statement(NamedTuple):
    """One run of a checker, in a check that has several. It holds only if its assumptions do."""

    said: Sequence[str]
    source: str
    assumed: Sequence[ClaimText]
    """What its record held at the start."""


class Verdict:
    """The claims that checkers accepted, under the rules of `start`.

    Statements may rest on the `granted` claims, but it confirms none of those, and then gives no
    testimony.
    """

    def __init__(
        self,
        start: Position,
        lines: Iterable[str] = (),
        source: str = "",
        granted: Iterable[ClaimText] = (),
    ) -> None:
        self._start = start
        self._source = source
        self._granted = set(granted)
        self._accepted: dict[str, tuple[int, int, str, str]] = {}
        self._hear(lines, source)

    def join(self, statement: Statement) -> None:
        """Take in a statement that assumes only what is here already, so none rests on itself."""
        area, facts = self._start.size.area, 0
        for position, lower, upper in statement.assumed:
            if (position, lower, upper) not in self._granted:
                self.confirm(position, lower, upper)
            facts += (lower > -area) + (upper < area)
        self._hear(statement.said, statement.source, facts)

    def words(self) -> tuple[list[str], str]:
        """The lines and the source that it was made from, for a `Statement`."""
        return [line for _, _, line, _ in self._accepted.values()], self._source

    def testimony(self) -> Testimony:
        """What was said of `start`."""
        if self._granted:
            raise CertificateError("the checker saw only a part of the proof")
        if (accepted := self._accepted.get(str(self._start))) is None:
            raise CertificateError("the checker accepted nothing of the position asked about")
        return Testimony(*accepted[2:])

    def confirm(self, position: str, lower: int, upper: int) -> None:
        """Raise CertificateError unless a checker printed these very bounds on the score."""
        accepted = self._accepted.get(position)
        if accepted is None or accepted[:2] != (lower, upper):
            said = "nothing of it" if accepted is None else "{} to {}".format(*accepted)
            raise CertificateError(
                f"the score of '{position}' is claimed to be from {lower} to {upper}, "
                f"but the checker accepted {said}"
            )

    def _hear(self, lines: Iterable[str], source: str, assumed_facts: int | None = None) -> None:
        rules = {"game": self._start.game.name, **self._start.game.options}
        for line in map(str.strip, lines):
            claim = json.loads(line)
            if not rules.items() <= claim.items():
                raise CertificateError(f"the checker spoke of other rules: {line}")
            if assumed_facts is not None and claim.get("resumed") != assumed_facts:
                raise CertificateError(f"the checker was to assume {assumed_facts} facts: {line}")
            self._accepted[claim["position"]] = claim["lower"], claim["upper"], line, source


def claims_in(lines: Iterable[str]) -> Iterator[ClaimText]:
    """Only to find what a statement is about. It confirms nothing."""
    for claim in map(json.loads, lines):
        yield claim["position"], claim["lower"], claim["upper"]
