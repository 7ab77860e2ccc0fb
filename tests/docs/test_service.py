"""The examples of the service in the docs. .ci/service runs the example programs."""

import re
from pathlib import Path

import grpc
import pytest
from google.protobuf import json_format

from smallboard_service.v1 import solver_pb2 as pb
from support.servers import GrpcServer

DOCS = Path(__file__).parents[2] / "docs"
PAGE, GUIDE = (
    (DOCS / each).read_text("utf-8") for each in ("reference/service.md", "guide/query.md")
)
ADDRESS = "127.0.0.1:50051"


@pytest.fixture(scope="module")
def server():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("SMALLBOARD_TOKEN", raising=False)
        with GrpcServer("--no-tables") as started:
            yield started


def test_the_python_example(server, capsys):
    (code,) = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)
    assert code.count(ADDRESS) == 1
    exec(code.replace(ADDRESS, server.address), {})
    assert re.fullmatch(r"1 [a-e][1-5]\n", capsys.readouterr().out)


def test_the_request_that_grpcurl_sends(server):
    ((body, method),) = re.findall(r"grpcurl -plaintext -d '(.+)' \\\n +\S+ (\S+)", PAGE)
    call = server.channel.unary_unary(
        f"/{method}", pb.EvaluateRequest.SerializeToString, pb.EvaluateResponse.FromString
    )
    assert call(json_format.Parse(body, pb.EvaluateRequest())).evaluation.value.score == 1


def test_the_error_that_is_quoted(server):
    position = {"game": "GAME_WONG", "text": "3x3", "moves": ["a1", "a1"]}
    with pytest.raises(grpc.RpcError) as caught:
        server.stub.Evaluate(pb.EvaluateRequest(position=position))
    assert f"`{caught.value.details()}`" in PAGE
