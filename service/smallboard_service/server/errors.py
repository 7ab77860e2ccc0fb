"""Why the service refuses a request, in terms that any transport can carry."""

from enum import IntEnum

from smallboard import InputError
from smallboard_service.server import metrics


class Code(IntEnum):
    """The status codes in use, numbered as gRPC numbers them."""

    INVALID_ARGUMENT = 3
    PERMISSION_DENIED = 7
    RESOURCE_EXHAUSTED = 8
    UNIMPLEMENTED = 12
    INTERNAL = 13
    UNAVAILABLE = 14
    UNAUTHENTICATED = 16


class RefusalError(Exception):
    """A request that will not be answered. The message says why, and is for the caller."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code


def too_busy(message: str = "too busy to answer before the deadline") -> RefusalError:
    """Counted here, as a refusal within a stream is not the status of any call."""
    metrics.REFUSALS.inc()
    return RefusalError(Code.RESOURCE_EXHAUSTED, message)


def code_of(error: InputError | RefusalError) -> Code:
    return error.code if isinstance(error, RefusalError) else Code.INVALID_ARGUMENT
