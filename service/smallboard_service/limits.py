"""How much a request may ask for, and the checks that hold it to that."""

from dataclasses import dataclass

from smallboard import InputError
from smallboard.games.notation import LONGEST_POSITION
from smallboard.options import check_komi, check_time_limit
from smallboard_service.messages import blaming
from smallboard_service.v1 import solver_pb2 as pb

MAX_REQUEST_BYTES = 256 * 1024
MAX_ID_LENGTH = 256
# The longest game, Ganymede 9x9 with a pass between placements, has 164 moves.
MAX_MOVES = 256
WIDEST_MARGIN = 0.25
_REVIEW_SECONDS = 1.0


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What whoever runs the server may choose."""

    default_time: float
    max_time: float
    max_searches: int
    max_waiting: int

    def seconds_for(self, options: pb.SearchOptions, timeout: float | None) -> float:
        """How long a request may wait and search, if its caller gives up in `timeout` seconds."""
        return min(_time_limit(options, self.default_time), self.most_seconds(timeout))

    def seconds_to_review(self, options: pb.SearchOptions) -> float:
        """How long each position of a review may wait and search, if the whole has the time."""
        return _time_limit(options, min(self.default_time, _REVIEW_SECONDS))

    def most_seconds(self, timeout: float | None) -> float:
        return self.max_time if timeout is None else min(self.max_time, timeout - margin(timeout))


def _time_limit(options: pb.SearchOptions, default: float) -> float:
    if not options.HasField("time_limit"):
        return default
    seconds = options.time_limit.seconds + options.time_limit.nanos / 1e9
    with blaming("options.time_limit"):
        check_time_limit(seconds)
    return seconds


def margin(timeout: float) -> float:
    """How long before its caller gives up a search ends: room to stop, and for the reply."""
    return min(timeout * 0.4, WIDEST_MARGIN)


def check_question(position: pb.Position, options: pb.SearchOptions) -> None:
    if options.komi:
        with blaming("options.komi"):
            check_komi(options.komi)
    check_position_size(position)


def check_position_size(position: pb.Position) -> None:
    check_length("position.text", position.text, LONGEST_POSITION)
    if (count := len(position.moves)) > MAX_MOVES:
        raise InputError(f"position.moves: at most {MAX_MOVES} moves, not {count}")


def check_length(field: str, text: str, most: int) -> None:
    if len(text) > most:
        raise InputError(f"{field}: at most {most} characters, not {len(text)}")
