"""A connection that says nothing, says half of it, or reads nothing, is closed."""

import asyncio
from contextlib import suppress

import pytest

from smallboard_service.server import http_server
from smallboard_service.server.callers import Admission
from support.servers import PATIENCE

HEAD = b"POST / HTTP/1.1\r\nhost: localhost\r\ncontent-length: 2\r\n\r\n"


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setattr(http_server, "REQUEST_SECONDS", 0.05)
    monkeypatch.setattr(http_server, "UNREAD_SECONDS", 0.05)


async def slow_app(_scope, receive, send):
    while (message := await receive()).get("more_body"):
        pass
    if message["type"] == "http.request":
        await asyncio.sleep(0.15)
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body", "body": b"answer"})


def talk(app, conversation):
    async def talking():
        async with http_server.serving(app, "127.0.0.1", 0, None) as where:
            return await asyncio.wait_for(conversation(*where.split(":")), PATIENCE)

    return asyncio.run(talking())


@pytest.mark.parametrize(
    ("sent", "answers"),
    [(b"", 0), (HEAD[:20], 0), (HEAD + b"{", 0), (HEAD + b"{}" + HEAD + b"{", 1)],
    ids=["silent", "half a head", "half a body", "half a second request"],
)
def test_only_a_whole_request_keeps_a_connection_open(sent, answers):
    async def conversation(host, port):
        reader, writer = await asyncio.open_connection(host, port)
        writer.write(sent)
        received = await reader.read()
        writer.close()
        return received

    assert talk(slow_app, conversation).count(b"answer") == answers


def test_a_reply_that_is_not_read_is_given_up():
    ended = asyncio.Event()

    async def endless_app(_scope, receive, send):
        await receive()
        leaving = asyncio.create_task(receive())
        await send({"type": "http.response.start", "status": 200})
        while not leaving.done():
            await send({"type": "http.response.body", "body": bytes(1 << 20), "more_body": True})
            await asyncio.sleep(0)
        ended.set()

    async def conversation(host, port):
        _, writer = await asyncio.open_connection(host, port)
        writer.write(HEAD + b"{}")
        await ended.wait()
        writer.close()

    talk(endless_app, conversation)
    assert ended.is_set()


def test_a_host_may_open_only_so_many(monkeypatch):
    monkeypatch.setattr(http_server, "REQUEST_SECONDS", 10 * PATIENCE)
    monkeypatch.setattr(http_server, "_connections", Admission(1, "connections"))

    async def conversation(host, port):
        reader, writer = await asyncio.open_connection(host, port)
        refused, other = await asyncio.open_connection(host, port)
        with suppress(ConnectionResetError):
            assert await refused.read() == b""
        writer.write(HEAD + b"{}")
        await reader.readuntil(b"answer")
        writer.close()
        other.close()

    talk(slow_app, conversation)
