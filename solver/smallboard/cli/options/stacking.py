"""Makes one decorator of several."""

from collections.abc import Callable

Callback = Callable[..., None]
Decorator = Callable[[Callback], Callback]


def stacked(*decorators: Decorator) -> Decorator:
    def decorate(callback: Callback) -> Callback:
        for decorator in reversed(decorators):
            callback = decorator(callback)
        return callback

    return decorate
