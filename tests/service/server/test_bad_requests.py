"""A bad request is refused with its field and cause, and harms nothing else."""

import math

import grpc
import pytest

from smallboard_service.server.limits import MAX_REQUEST_BYTES
from smallboard_service.v1 import solver_pb2 as pb

WONG = {"game": "GAME_WONG", "text": "3x3"}
GANYMEDE = {"game": "GAME_GANYMEDE", "text": "3x3"}
EVALUATE = "/smallboard.v1.SolverService/Evaluate"

BAD_POSITIONS = [
    (None, "position.game: not set"),
    (WONG | {"game": 7}, "position.game: unknown value 7"),
    (WONG | {"text": ""}, "position.text: cannot read"),
    (WONG | {"text": "10x10"}, "position.text: a 10x10 board is not supported"),
    (WONG | {"text": "xx./.../... x"}, "position.text: placement cannot lead"),
    (WONG | {"text": "x" * 4097}, "position.text: at most 4096 characters"),
    (WONG | {"drops": 0}, "position.drops: drops must be"),
    (WONG | {"drops": 5}, "position.drops: drops is at most"),
    (WONG | {"slide": "SLIDE_OPTIONAL"}, "position.slide: slide is not an option"),
    (WONG | {"moves": ["a1", "a1"]}, "position.moves[1]: a1 is illegal"),
    (WONG | {"moves": ["\N{SNOWMAN}" * 9999]}, "position.moves[0]: cannot read"),
    (WONG | {"moves": ["a1"] * 257}, "position.moves: at most 256 moves"),
    (GANYMEDE | {"drops": 2}, "position.drops: drops is not an option"),
    (GANYMEDE | {"slide": 9}, "position.slide: unknown value 9"),
    (GANYMEDE | {"text": "xo/.. x"}, "position.text: opposite colours"),
]


def refusal(call):
    with pytest.raises(grpc.RpcError) as caught:
        call()
    return caught.value.code(), caught.value.details()


@pytest.mark.parametrize(("position", "start"), BAD_POSITIONS, ids=[s for _, s in BAD_POSITIONS])
def test_every_method_names_the_fault_in_a_position(server, position, start):
    stub = server.stub
    for call in (
        lambda: stub.Evaluate(pb.EvaluateRequest(position=position)),
        lambda: stub.BestMove(pb.BestMoveRequest(position=position)),
        lambda: next(stub.Analyze(pb.AnalyzeRequest(position=position))),
        lambda: next(stub.Review(pb.ReviewRequest(position=position))),
        lambda: stub.ListMoves(pb.ListMovesRequest(position=position)),
    ):
        code, details = refusal(call)
        assert code is grpc.StatusCode.INVALID_ARGUMENT
        assert details.startswith(start)


@pytest.mark.parametrize(
    "options",
    [{"komi": 0.3}, {"komi": math.nan}, {"komi": math.inf}, {"time_limit": {"seconds": -1}}],
)
def test_a_bad_option_is_named_even_if_the_answer_is_known(server, options):
    server.stub.Evaluate(pb.EvaluateRequest(position=WONG))
    request = pb.EvaluateRequest(position=WONG, options=options)
    code, details = refusal(lambda: server.stub.Evaluate(request))
    assert code is grpc.StatusCode.INVALID_ARGUMENT
    assert details.startswith(f"options.{next(iter(options))}: ")


@pytest.mark.parametrize(
    ("method", "fields", "start"),
    [
        ("BestMove", {"strength": 0}, "strength must be"),
        ("BestMove", {"strength": 6}, "strength must be"),
        ("BestMove", {"strength": 3, "slack": 1}, "slack is for strength 5"),
        ("ListMoves", {"record": "a1 ?"}, "record: cannot read"),
        ("ListMoves", {"record": "a1 a1"}, "record: move 2: a1 is illegal"),
    ],
)
def test_a_methods_own_field_is_named(server, method, fields, start):
    request = getattr(pb, f"{method}Request")(position=WONG, **fields)
    code, details = refusal(lambda: getattr(server.stub, method)(request))
    assert code is grpc.StatusCode.INVALID_ARGUMENT
    assert details.startswith(start)


@pytest.mark.parametrize("method", ["EvaluateMany", "AnalyzeMany"])
def test_a_bad_request_does_not_end_a_stream(server, method):
    request = getattr(pb, f"{method}Request")
    requests = [
        request(id="bad", position=WONG | {"text": "?"}),
        request(id="i" * 257, position=WONG),
        request(id="good", position=WONG),
    ]
    bad, long, good = getattr(server.stub, method)(iter(requests))
    assert (bad.id, bad.error.code, long.error.code) == ("bad", 3, 3)
    assert bad.error.message.startswith("position.text: ")
    assert long.error.message.startswith("id: at most 256")
    evaluation = good.evaluation if method == "EvaluateMany" else good.analysis.evaluation
    assert (good.id, evaluation.value.score) == ("good", 3)


def test_an_oversized_message_is_refused(server):
    position = WONG | {"text": "x" * MAX_REQUEST_BYTES}
    for call in (
        lambda: server.stub.Evaluate(pb.EvaluateRequest(position=position)),
        lambda: next(server.stub.EvaluateMany(iter([pb.EvaluateManyRequest(position=position)]))),
    ):
        assert refusal(call)[0] is grpc.StatusCode.RESOURCE_EXHAUSTED


def test_bytes_that_are_no_message_are_refused(server):
    for call in (
        lambda: server.channel.unary_unary(EVALUATE)(b"\xff"),
        lambda: next(server.channel.stream_stream(EVALUATE + "Many")(iter([b"\xff"]))),
    ):
        assert refusal(call)[0] is grpc.StatusCode.INVALID_ARGUMENT


def test_each_call_is_one_log_line_whatever_it_says(start_server):
    forged = "\nforged\r\N{LINE SEPARATOR}\x1b[2K\x85"
    with start_server() as server:
        server.stub.Evaluate(pb.EvaluateRequest(position=WONG))
        for position in (WONG | {"text": forged}, WONG | {"moves": [forged]}):
            with pytest.raises(grpc.RpcError):
                server.stub.Evaluate(pb.EvaluateRequest(position=position))
        assert refusal(lambda: server.channel.unary_unary("/a/b c")(b""))[0].name == "UNIMPLEMENTED"
        list(server.stub.EvaluateMany(iter([pb.EvaluateManyRequest(id=forged)] * 3)))
        server.await_log("\n", 5)
        lines = server.log().splitlines()
    assert all(line.isprintable() for line in lines)
    statuses = sorted(line.split("' ")[1].split()[0] for line in lines)
    assert statuses == ["INVALID_ARGUMENT", "INVALID_ARGUMENT", "OK", "OK", "UNIMPLEMENTED"]
