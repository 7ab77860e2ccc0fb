"""--nodes and --top, and a bound that no move is yet proven to secure."""

import json

import pytest

from smallboard import Wong


@pytest.mark.parametrize("threads", [1, 2])
def test_each_row_of_a_file_gets_the_node_limit_once(run, threads, tmp_path):
    (path := tmp_path / "rows").write_text("9x9\n8x8\n")
    out = run(f"solve wong --file {path} --nodes 10000 --threads {threads} --json").out
    assert [10_000 <= json.loads(row)["nodes"] < 16_000 for row in out.splitlines()] == [True] * 2


def test_top_scores_only_the_best_moves(run):
    moves = run("analyze wong 5x5 --moves 'c3 b2' --no-tables --top 1 --json").record["moves"]
    assert moves[0]["score"] == max(move["upper"] for move in moves)
    assert any(move["score"] is None for move in moves)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("solve wong 3x3 --nodes -1", "the node limit must be a whole number, 0 or more, not -1"),
        ("play wong 3x3 --nodes -1", "the node limit must be"),
        ("review wong 3x3 --moves b2 --nodes -1", "the node limit must be"),
        ("analyze wong 3x3 --nodes many", "not a valid integer"),
        ("analyze wong 3x3 --top 0", "top must be a whole number, 1 or more, not 0"),
    ],
)
def test_bad_values_are_refused(run, command, cause):
    status, out, err = run(command)
    assert (status, out) == (2, "")
    assert cause in err


def test_a_move_that_is_not_proven_is_not_called_best(run, vouch):
    vouch(Wong().position("5x5"), 1, 1)
    out = run("solve wong 5x5 --time 0").out
    assert "Score: +1" in out
    assert "Best move so far:" in out
    assert "A table proves +1, but this move is not yet proven to secure it." in out
    record = run("solve wong 5x5 --time 0 --json").record
    assert record["secured"] < record["score"] == 1
