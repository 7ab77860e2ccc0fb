"""What the checker printed. Whatever is called certified has been compared with it here."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from smallboard.errors import CertificateError
from smallboard.games.position import Position


class Testimony(NamedTuple):
    """What a reader needs to hold a published claim to the checker."""

    said: str
    """The line that it printed."""
    source: str
    """The SHA-256 of its source."""


class Verdict:
    """The claims that the checker accepted, under the rules of `start`."""

    def __init__(self, start: Position, lines: Iterable[str], source: str) -> None:
        self._accepted: dict[str, tuple[int, int]] = {}
        self._testimony: Testimony | None = None
        rules, name = {"game": start.game.name, **start.game.options}, str(start)
        for line in lines:
            claim = json.loads(line)
            if not rules.items() <= claim.items():
                raise CertificateError(f"the checker spoke of other rules: {line.strip()}")
            self._accepted[claim["position"]] = claim["lower"], claim["upper"]
            if claim["position"] == name:
                self._testimony = Testimony(line.strip(), source)

    def testimony(self) -> Testimony:
        """What it said of `start`."""
        if self._testimony is None:
            raise CertificateError("the checker accepted nothing of the position asked about")
        return self._testimony

    def confirm(self, position: str, lower: int, upper: int) -> None:
        """Raise CertificateError unless the checker printed these very bounds on the score."""
        accepted = self._accepted.get(position)
        if accepted != (lower, upper):
            said = "nothing of it" if accepted is None else "{} to {}".format(*accepted)
            raise CertificateError(
                f"the score of '{position}' is claimed to be from {lower} to {upper}, "
                f"but the checker accepted {said}"
            )
