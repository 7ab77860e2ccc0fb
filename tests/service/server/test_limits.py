"""Limits on nodes, soft limits and the top moves, through the service."""

import asyncio

import pytest

from smallboard import InputError, Wong
from smallboard_service import Client
from smallboard_service.server.limits import Limits
from smallboard_service.server.service import Service
from smallboard_service.v1 import solver_pb2 as pb
from support import play_out, searching_solver

ASKED = {"game": "GAME_WONG", "text": "5x5"}  # its score is +1
NO_USUAL_TIME = Limits(default_time=0, max_time=600, max_searches=1, max_waiting=1)


def new_service():
    return Service(searching_solver(), NO_USUAL_TIME)


@pytest.mark.parametrize(
    ("options", "is_proven"),
    [
        ({}, True),
        ({"soft_time_limit": {}}, True),
        ({"node_limit": 10**9}, True),
        ({"time_limit": {}}, False),
        ({"node_limit": 10}, False),
    ],
    ids=str,
)
def test_best_move_holds_a_tables_bound_unless_the_caller_limits_it(options, is_proven, vouch):
    vouch(Wong().position("5x5"), 1, 1)
    request = pb.BestMoveRequest(position=ASKED, options=options)
    reply = asyncio.run(new_service().best_move(request))
    assert (reply.value.score, reply.proven, reply.secured == 1) == (1, is_proven, is_proven)
    assert searching_solver().solve(Wong().position("5x5").play(reply.move)).score >= reply.secured


def test_a_tables_win_does_not_queue(vouch):
    vouch(Wong().position("5x5"), 1, 25, "b2")

    async def ask_while_the_slot_is_held():
        service = new_service()
        holding = asyncio.create_task(service._answerer.slots.run(lambda stop: stop.wait(), 0))
        options = {"soft_time_limit": {"seconds": 600}}
        request = pb.BestMoveRequest(position=ASKED, options=options)
        reply = await asyncio.create_task(service.best_move(request))
        assert not holding.done()
        return reply

    assert asyncio.run(ask_while_the_slot_is_held()).move == "b2"


def test_a_recent_reply_is_not_given_for_another_top_or_node_limit():
    async def analyses():
        service, asked = new_service(), ASKED | {"moves": ["c3", "b2"]}
        for options in ({"top": 1}, {}, {"node_limit": 10**8}):
            request = pb.AnalyzeManyRequest(position=asked, options={"node_limit": 10**9} | options)
            yield (await service.analyze_one_of_many(request)).analysis

    async def listed():
        return [each async for each in analyses()]

    best, whole, again = asyncio.run(listed())
    assert not all(move.value.HasField("score") for move in best.moves)
    assert all(move.value.HasField("score") for move in whole.moves)
    assert again.evaluation.seconds > 0  # a recent reply has none


@pytest.mark.parametrize("options", [{"top": 0}, {"soft_time_limit": {"seconds": -1}}], ids=str)
def test_a_bad_option_is_named(options):
    with pytest.raises(InputError, match=f"options.{next(iter(options))}: "):
        asyncio.run(new_service().evaluate(pb.EvaluateRequest(position=ASKED, options=options)))


def test_the_client_passes_them_on(server):
    large, small = Wong().position("9x9"), play_out(Wong().position("5x5"), ["a1", "c3"])
    with Client(server.address) as client:
        answers = [
            client.solve(large, node_limit=3000),
            client.analyze(large, node_limit=3000),
            *client.solve_many([large], node_limit=3000),
            *client.analyze_many([large], node_limit=3000),
            client.review(large, "e5", node_limit=3000).end,
        ]
        assert all(3000 <= answer.nodes < 30_000 and answer.is_secured for answer in answers)
        assert client.best_move(large, node_limit=0) in large.moves()
        assert client.solve(large, soft_time_limit=0).nodes == 0
        moves = client.analyze(small, top=1, node_limit=10**30).moves
        assert moves[0].score is not None
        assert any(each.score is None for each in moves)
