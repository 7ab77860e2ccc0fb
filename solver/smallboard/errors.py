"""The errors that a caller can meet."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Something the caller gave cannot be used. The message names the cause."""


class PositionError(InputError):
    """A size or position is unreadable, or the rules refuse it."""


class MoveError(InputError):
    """A move is unreadable or illegal."""


class OptionError(InputError):
    """A rule option or a search option is out of range."""


class CheckpointError(InputError):
    """A checkpoint file is damaged, in use, or for other rules. It is left as it is."""


class TableError(InputError):
    """A table file is unreadable, damaged, wrong, or in a newer format."""


class ClusterError(ConnectionError):
    """A cluster cannot be reached, was lost, or cannot do the work. The message names the cause."""


class ContradictionError(RuntimeError):
    """Two proofs disagree: a fault in the engine, or in a table or checkpoint that it was given."""


class CertificateError(RuntimeError):
    """The checker did not accept the proof of an answer, so no answer is given."""


class MissingExtraError(OptionError, ImportError):
    """A feature needs a library that is not installed."""


@contextmanager
def needing_extra(extra: str, feature: str) -> Iterator[None]:
    """Put this round the imports that the extra provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f'{feature} needs the {extra} extra: in a clone of smallboard, pip install ".[{extra}]"'
        ) from error


def quoted(text: object, limit: int = 40) -> str:
    """Show a caller's text in a message: on one line, and short."""
    shown = ascii(text) if not str(text).isprintable() else repr(text)
    return shown if len(shown) <= limit else shown[: limit - 4] + "..." + shown[-1]
