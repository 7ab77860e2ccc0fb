"""How much a request may ask for, and the checks that hold it to that."""

import math
import time
from dataclasses import dataclass
from typing import Literal, NamedTuple

from smallboard import InputError
from smallboard.games.notation import LONGEST_POSITION
from smallboard.options import check_komi, check_time_limit, check_top
from smallboard.play.adviser import USUAL_SECONDS
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.wire.messages import blaming

MAX_REQUEST_BYTES = 256 * 1024
MAX_ID_LENGTH = 256
# The longest game, Ganymede 9x9 with a pass between placements, has 164 moves.
MAX_MOVES = 256
WIDEST_MARGIN = 0.25
MAX_UNARY_CALLS = 1024


class Seconds(NamedTuple):
    """How long a request may wait and search: at `most`, and as a `soft` limit if it has one."""

    most: float
    soft: float | None = None

    @property
    def usual(self) -> float:
        return self.most if self.soft is None else min(self.most, self.soft)


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What whoever runs the server may choose."""

    default_time: float
    max_time: float
    max_searches: int
    max_waiting: int
    max_streams: int = 256
    recent_bytes: int = 16 << 20

    def seconds_for(
        self, options: pb.SearchOptions, timeout: float | None, is_a_move: bool = False
    ) -> Seconds:
        """For a request whose caller gives up in `timeout` seconds. A move's default is soft."""
        hard, soft = _seconds(options, "time_limit"), _seconds(options, "soft_time_limit")
        if hard is None and soft is None and not options.HasField("node_limit"):
            hard, soft = (None, self.default_time) if is_a_move else (self.default_time, None)
        most = self.most_seconds(timeout)
        return Seconds(most if hard is None else min(hard, most), soft)

    def seconds_to_review(self, options: pb.SearchOptions) -> float:
        """How long each position of a review may wait and search, if the whole has the time."""
        if (seconds := _seconds(options, "time_limit")) is not None:
            return seconds
        has_node_limit = options.HasField("node_limit")
        return math.inf if has_node_limit else min(self.default_time, USUAL_SECONDS)

    def most_seconds(self, timeout: float | None) -> float:
        return self.max_time if timeout is None else min(self.max_time, timeout - margin(timeout))


def _seconds(
    options: pb.SearchOptions, field: Literal["time_limit", "soft_time_limit"]
) -> float | None:
    if not options.HasField(field):
        return None
    duration = getattr(options, field)
    seconds: float = duration.seconds + duration.nanos / 1e9
    with blaming(f"options.{field}"):
        check_time_limit(seconds)
    return seconds


def node_limit_of(options: pb.SearchOptions) -> int | None:
    return options.node_limit if options.HasField("node_limit") else None


def margin(timeout: float) -> float:
    """How long before its caller gives up a search ends: room to stop, and for the reply."""
    return min(timeout * 0.4, WIDEST_MARGIN)


def latest_start(timeout: float | None) -> float:
    """The time after which work that is not a search would be too late to begin."""
    return math.inf if timeout is None else time.monotonic() + timeout - margin(timeout)


def check_question(position: pb.Position, options: pb.SearchOptions) -> None:
    if options.komi:
        with blaming("options.komi"):
            check_komi(options.komi)
    if options.HasField("top"):
        with blaming("options.top"):
            check_top(options.top)
    check_position_size(position)


def check_position_size(position: pb.Position) -> None:
    check_length("position.text", position.text, LONGEST_POSITION)
    if (count := len(position.moves)) > MAX_MOVES:
        raise InputError(f"position.moves: at most {MAX_MOVES} moves, not {count}")


def check_length(field: str, text: str, most: int) -> None:
    if len(text) > most:
        raise InputError(f"{field}: at most {most} characters, not {len(text)}")
