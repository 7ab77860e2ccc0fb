"""Says which extra to install when an optional library is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from smallboard.errors import OptionError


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
