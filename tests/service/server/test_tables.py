"""The server answers from tables, and lists them."""

import asyncio
from unittest.mock import Mock

import pytest

from smallboard import Solver, Table, TableError
from smallboard.cli import main
from smallboard.tables.formats.archive import Archive
from smallboard_service.server.limits import Limits
from smallboard_service.server.service import Service
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.wire.messages import read_position


def test_lists_and_uses_the_installed_tables_and_one_more(start_server, tmp_path):
    path = tmp_path / "mine.npz"
    build = ["table", "build", "wong", "4x3", "--plies", "2", "--strategy", "white"]
    assert main([*build, "--output", str(path)]) == 0
    with start_server("--table", path) as server:
        listed = server.stub.ListTables(pb.ListTablesRequest()).tables
        assert (listed[0].size, listed[0].plies, listed[0].strategy) == ("4x3", 2, pb.SIDE_WHITE)
        for message, table in zip(listed, [Table.open(path), *Table.installed()], strict=True):
            info = table.info
            assert (message.name, message.checksum) == (info.name, info.checksum)
            assert message.positions == info.positions
            assert message.HasField("plies") == (info.plies is not None)
            message.start.moves.extend(message.moves)
            request = pb.EvaluateRequest(position=message.start, options={"time_limit": {}})
            evaluation = server.stub.Evaluate(request).evaluation
            value, held = evaluation.value, table.lookup(read_position(message.start))
            assert held.lower <= value.lower <= value.upper <= held.upper
            if value.HasField("score"):
                assert evaluation.source == pb.SOURCE_TABLE
            if held.score is not None:  # otherwise the line needs a search
                assert (evaluation.timed_out, value.score) == (False, held.score)


def test_a_server_without_tables_lists_none_and_searches(server):
    assert not server.stub.ListTables(pb.ListTablesRequest()).tables
    request = pb.EvaluateRequest(position={"game": "GAME_WONG", "text": "3x3"})
    assert server.stub.Evaluate(request).evaluation.source == pb.SOURCE_SEARCH


def test_a_table_that_is_written_over_goes_on_answering(start_server, tmp_path):
    path = tmp_path / "mine.npz"
    assert main(["table", "build", "wong", "4x3", "--output", str(path)]) == 0
    with start_server("--table", path) as server:
        path.write_bytes(b"")
        request = pb.EvaluateRequest(position={"game": "GAME_WONG", "text": "4x3"})
        assert server.stub.Evaluate(request).evaluation.source == pb.SOURCE_TABLE


def test_a_damaged_table_is_not_blamed_on_the_caller(monkeypatch):
    monkeypatch.setattr(Archive, "block", Mock(side_effect=TableError("is damaged")))
    (path,) = (table.path for table in Table.installed() if table.path.name == "wong-4x4.npz")
    limits = Limits(default_time=10, max_time=10, max_searches=1, max_waiting=0)
    service = Service(Solver(threads=1, tables=[Table(path)]), limits)
    game = {"position": {"game": "GAME_WONG", "text": "4x4", "moves": ["a1"]}}
    for call in (
        lambda: service.evaluate_one_of_many(pb.EvaluateManyRequest(**game)),
        lambda: anext(service.analyze(pb.AnalyzeRequest(**game))),
        lambda: anext(service.review(pb.ReviewRequest(**game))),
    ):
        with pytest.raises(RuntimeError, match="is damaged"):
            asyncio.run(asyncio.wait_for(call(), None))
