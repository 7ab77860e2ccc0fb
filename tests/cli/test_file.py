"""`solve --file`, and positions written in other ways."""

import csv
import io
import json
import shlex

import pytest

from smallboard import Ganymede, Wong
from smallboard.cli.play_text import turn_text
from smallboard.cli.rows_output import result_csv
from smallboard.files import solving
from smallboard.files.rows import BadRow
from support import play_out, vector_rows


@pytest.fixture
def solve(run, tmp_path):
    """Solves a file with this text; on one thread, unless the flags say otherwise."""

    def solve_text(text, flags):
        (file := tmp_path / "positions").write_text(text, "utf-8")
        return run(f"solve --threads 1 --file '{file}' {flags}")

    return solve_text


def records(result):
    return [json.loads(line) for line in result.out.splitlines()]


def test_a_bad_line_gets_an_error_in_its_place_and_the_rest_go_on(solve):
    result = solve("3x3\n\n1x1\n4x4\nxx./.../... o\n", "wong --json")
    first, bad, second, worse = records(result)
    assert (result.status, first["score"], second["score"], worse["input_line"]) == (2, 3, 0, 5)
    assert bad == {"input_line": 3, "error": bad["error"]}
    assert result.err == f"Error: line 3: {bad['error']} (2 of 4 rows have errors)\n"


def test_several_processes_give_the_known_scores_in_order(solve):
    known = [(p, int(row["score"])) for p, row in vector_rows("positions") if p.size.area <= 16]
    rows = [{"game": p.game.name, **p.game.options, "position": str(p)} for p, _ in known]
    result = solve("\n".join(map(json.dumps, rows)), "--json --threads 3 --no-tables")
    assert len(known) > 100
    assert [(each["position"], each["score"]) for each in records(result)] == [
        (str(position), score) for position, score in known
    ]


def test_a_position_too_hard_for_its_first_try_is_finished(solve, monkeypatch):
    monkeypatch.setattr(solving, "FIRST_TRY_SECONDS", 0)
    for record in records(solve("5x4\n3x3\n", "wong --json --threads 2 --no-tables")):
        end = play_out(Wong().position(record["position"]), record["line"])
        assert (record["timed_out"], record["score"]) == (False, end.final_score)
        assert end.is_over


@pytest.mark.parametrize(("threads", "seconds"), [(1, 0.1), (2, 0.1), (2, 0.4)])
def test_the_time_limit_is_for_each_position(solve, monkeypatch, threads, seconds):
    monkeypatch.setattr(solving, "SHORT_LIMIT_SECONDS", 0.2)
    result = solve("9\n9\n3\n", f"wong --json --time {seconds} --threads {threads}")
    *hard, easy = records(result)
    assert (result.status, easy["score"], len(hard)) == (0, 3, 2)
    assert all(record["timed_out"] and record["seconds"] >= seconds * 0.99 for record in hard)


@pytest.mark.parametrize("threads", [1, 2])
def test_the_options_apply_to_each_position(solve, threads):
    flags = "--komi -20.5 --outcome-only --no-tables --moves c3 --drops 3"
    (record,) = records(solve("5\n", f"wong --json --threads {threads} {flags}"))
    assert (record["position"], record["drops"]) == ("...../...../..x../...../..... o", 3)
    assert (record["outcome"], record["score"], record["source"]) == ("black", None, "search")


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_an_export_is_read_back(run, solve, tmp_path, suffix):
    table, file = tmp_path / "table.npz", tmp_path / f"rows.{suffix}"
    run(f"table build ganymede 3x2 --slide if-able --output '{table}'")
    run(f"table export '{table}' --output '{file}'")
    lines = file.read_text().splitlines()
    exported = list(csv.DictReader(lines) if suffix == "csv" else map(json.loads, lines))
    answers = records(solve(file.read_text(), "ganymede --json --no-tables"))
    assert len(exported) > 20
    assert [(each["slide"], each["position"], each["score"]) for each in answers] == [
        ("if-able", row["position"], int(row["score"])) for row in exported
    ]


@pytest.mark.parametrize("flag", ["--csv", "--json"])
def test_its_own_output_is_read_back_with_errors_in_their_places(solve, flag):
    text = "game,drops,position\nwong,1,3\nwong,,bad\nganymede,,.../.o./.o. x pass pass\n"
    first, again = solve(text, "--json"), solve(solve(text, flag).out, "--json")
    for result in (first, again):
        facts = [(each.get("drops"), each.get("score")) for each in records(result)]
        assert (result.status, facts) == (2, [(1, 0), (None, None), (None, -2)])


def test_csv_has_the_fields_of_json_and_scores_stay_numbers(solve):
    text = "xx./.o./... o\n"
    (row,) = csv.DictReader(io.StringIO(solve(text, "wong --csv").out))
    (record,) = records(solve(text, "wong --json"))
    assert set(row) == {*record, "slide", "input_line", "error"}
    assert (row["score"], row["estimate"], row["timed_out"]) == ("-5", "", "false")
    assert row["line"].split() == record["line"]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("text", ["=1+1", "@SUM(A1)", "-2+3", "a;=1+1", "a,+1", 'a\t "=1'])
def test_echoed_text_is_no_formula(text, delimiter):
    cells = result_csv(BadRow(1, text)).split(delimiter)
    assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@"))]


def test_a_file_without_positions_says_so(solve):
    status, out, err = solve("# none yet\n", "wong --csv")
    assert (status, out.count("\n"), err) == (0, 1, "Warning: the file holds no positions.\n")


@pytest.mark.parametrize("command", ["solve", "analyze", "perft --depth 1"])
@pytest.mark.parametrize("text", ["-x-/---/--- o", "---/---/--x", "--o\n---\nx--"])
def test_a_position_may_start_with_a_dash(run, command, text):
    record = run(f"{command} wong '{text}' --json").record
    assert record["position"] == str(Wong().position(text.replace("-", ".")))


@pytest.mark.parametrize("command", ["solve", "analyze"])
@pytest.mark.parametrize(
    "question",
    [
        "wong 4x4 --moves b2",
        "wong 9x9 --moves 'e5 a9' --time 0",
        "wong 3x3 --drops 1 --moves 'a1 b2'",
        "ganymede 4x3 --slide optional --moves 'a1 d3 pass'",
        "ganymede 3x3 --moves 'b2 a1 pass pass'",
    ],
)
def test_what_a_command_draws_is_read_back(run, command, question):
    drawn = run(f"{command} {question}").out
    game, _, rules = question.partition("--moves")[0].split(" ", 2)
    again = run(f"perft {game} {shlex.quote(drawn)} {rules} --depth 0 --json").record
    assert again["position"] == run(f"solve {question} --json").record["position"]


def test_what_play_draws_is_read_back():
    position = play_out(Ganymede().position("4x4"), ["a1", "d4", "pass"])
    assert Ganymede().position(turn_text(position) + "\nwhite") == position
