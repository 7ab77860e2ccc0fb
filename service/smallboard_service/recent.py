"""Remembers recent replies, as reading a position and its line costs more than a call does."""

from collections import OrderedDict

# What Python spends on an entry besides its contents.
_ENTRY_BYTES = 200


class RecentReplies:
    """Serialized replies by serialized request; the least recently used make room."""

    def __init__(self, capacity_bytes: int) -> None:
        self._replies: OrderedDict[bytes, bytes] = OrderedDict()
        self._free_bytes = capacity_bytes

    def get(self, request: bytes) -> bytes | None:
        if (reply := self._replies.get(request)) is not None:
            self._replies.move_to_end(request)
        return reply

    def add(self, request: bytes, reply: bytes) -> None:
        if request in self._replies:
            return
        self._replies[request] = reply
        self._free_bytes -= _cost(request, reply)
        while self._free_bytes < 0:
            self._free_bytes += _cost(*self._replies.popitem(last=False))


def _cost(request: bytes, reply: bytes) -> int:
    return len(request) + len(reply) + _ENTRY_BYTES
