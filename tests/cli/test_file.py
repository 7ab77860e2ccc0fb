"""`--file`, and positions written in other ways."""

import csv
import io
import json
import shlex
import threading

import pytest

from smallboard import Ganymede, Wong
from smallboard.cli.options.output import Output
from smallboard.cli.text.play import turn_text
from smallboard.cli.text.rows import form_of
from smallboard.files.rows import BadRow
from smallboard.solving.core import SolverCore
from smallboard.solving.many import scheduler
from support import play_out, vector_rows


@pytest.fixture
def solve(run, tmp_path):
    """Solves a file with this text; on one thread, unless the flags say otherwise."""

    def solve_text(text, flags, command="solve"):
        (file := tmp_path / "positions").write_text(text, "utf-8")
        return run(f"{command} --threads 1 --file '{file}' {flags}")

    return solve_text


def records(result):
    return [json.loads(line) for line in result.out.splitlines()]


def test_a_bad_line_gets_an_error_in_its_place_and_the_rest_go_on(solve):
    result = solve("3x3\n\n1x1\n4x4\nxx./.../... o\n", "wong --json")
    first, bad, second, worse = records(result)
    assert (result.status, first["score"], second["score"], worse["input_line"]) == (2, 3, 0, 5)
    assert bad == {"input_line": 3, "error": bad["error"]}
    assert result.err == f"Error: line 3: {bad['error']} (2 of 4 rows have errors)\n"


def test_several_threads_give_the_known_scores_in_order(solve):
    known = [(p, int(row["score"])) for p, row in vector_rows("positions") if p.size.area <= 16]
    rows = [{"game": p.game.name, **p.game.options, "position": str(p)} for p, _ in known]
    result = solve("\n".join(map(json.dumps, rows)), "--json --threads 3 --no-tables")
    assert len(known) > 100
    assert [(each["position"], each["score"]) for each in records(result)] == [
        (str(position), score) for position, score in known
    ]


def test_a_position_too_hard_for_its_first_try_is_finished(solve, monkeypatch, small_jobs):
    monkeypatch.setattr(scheduler, "WORK_IN_A_STREAM", 0)
    for record in records(solve("5x4\n3x3\n", "wong --json --threads 2 --no-tables")):
        end = play_out(Wong().position(record["position"]), record["line"])
        assert (record["timed_out"], record["score"]) == (False, end.final_score)
        assert end.is_over


@pytest.mark.parametrize(("threads", "seconds"), [(1, 0.1), (2, 0.1), (2, 0.4)])
def test_the_time_limit_is_for_each_position(solve, monkeypatch, threads, seconds):
    monkeypatch.setattr(scheduler, "SHORT_LIMIT_SECONDS", 0.2)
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
    assert set(row) == {*record, "slide", "input_line", "error", "komi", "id"}
    assert (row["score"], row["estimate"], row["timed_out"]) == ("-5", "", "false")
    assert row["line"].split() == record["line"]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("text", ["=1+1", "@SUM(A1)", "-2+3", "a;=1+1", "a,+1", 'a\t "=1'])
def test_echoed_text_is_no_formula(text, delimiter):
    form = form_of(Output(as_json=False, as_csv=True, svg=None))
    cells = form.render(BadRow(1, text), None).split(delimiter)
    assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@"))]


@pytest.mark.parametrize(
    ("flags", "facts", "warned"),
    [
        ("", [(4, 4.5, "white"), (3, 0, "black")], 0),
        ("--columns moves,komi", [(4, 4.5, "white"), (3, 0, "black")], 0),
        ("--columns none", [(0, None, "draw"), (3, None, "black")], 0),
        ("--columns komi", [(0, 4.5, "white"), (3, 0, "black")], 1),
    ],
)
def test_the_columns_that_are_applied(solve, flags, facts, warned):
    result = solve("position,moves,komi\n4x4,b2 a4,4.5\n3x3,b2,\n", f"wong --json {flags}")
    assert [(each["score"], each.get("komi"), each["outcome"]) for each in records(result)] == facts
    assert result.err.count("Warning") == warned


def test_a_column_that_is_named_and_absent_is_warned_of(solve):
    assert "no such column" in solve("3x3\n", "wong --columns moves").err


def test_a_komi_of_zero_on_the_command_line_is_not_overridden(solve):
    assert "leave one out" in solve("position,komi\n3x3,3.5\n", "wong --komi 0").err


@pytest.mark.parametrize("command", ["solve", "analyze"])
def test_an_answer_that_is_read_back_keeps_its_komi(run, solve, command):
    answers = [
        run(f"{command} wong 3x3 --komi 3.5 --json").out,
        *(solve("3x3\n", f"wong --komi 3.5 {flag}", command).out for flag in ("--json", "--csv")),
    ]
    for answer in answers:
        again = records(solve(answer, "--json"))
        assert {(each["score"], each["komi"], each["outcome"]) for each in again} == {
            (3, 3.5, "white")
        }


def test_an_id_is_copied_to_its_answer_or_its_error(solve):
    table = 'ID,position\n007,3\nGame #2,bad\n"=a\nb",3\n,3\n'
    ids = [each.get("id") for each in records(solve(table, "wong --json"))]
    assert ids == ["007", "Game #2", "=a\nb", None]
    rows = csv.DictReader(io.StringIO(solve(table, "wong --csv").out))
    assert [row["id"] for row in rows] == ["007", "Game #2", "'=a\nb", ""]
    lines = solve(table, "wong").out.splitlines()
    assert [line.split("  ")[0] for line in lines[:3]] == ["007", "Game #2", r"'=a\nb'"]
    objects = '{"id": 7, "position": 3}\n{"id": "8", "position": 3}\n'
    assert [each["id"] for each in records(solve(objects, "wong --json"))] == [7, "8"]


@pytest.mark.parametrize("threads", [1, 2])
def test_each_position_is_analyzed_as_it_is_alone(run, solve, threads):
    flags = "--json --lines --no-tables"
    result = solve("3x3\nbad\nx../.../... o\n", f"wong {flags} --threads {threads}", "analyze")
    first, bad, second = records(result)
    assert (result.status, bad["input_line"]) == (2, 2)
    for record in (first, second):
        alone = run(f"analyze wong '{record['position']}' {flags}").record
        scores = [{each["move"]: each["score"] for each in r["moves"]} for r in (record, alone)]
        assert scores[0] == scores[1]
        for each in record["moves"]:
            end = play_out(Wong().position(record["position"]), [each["move"], *each["line"]])
            assert end.final_score == each["score"]


def test_an_analysis_in_csv_has_a_row_for_each_move(solve):
    result = solve("3x3\nbad\nxx/xo x\n", "wong --csv", "analyze")
    *moves, bad, finished = csv.DictReader(io.StringIO(result.out))
    scores = {row["move"]: row["score"] for row in moves}
    assert (len(moves), scores["b2"], scores["a1"]) == (9, "3", "-5")
    assert {(row["input_line"], row["line"], row["best_move"]) for row in moves} == {
        ("1", "", "b2")
    }
    assert (bad["input_line"], bad["score"], bool(bad["error"])) == ("2", "", True)
    assert (finished["move"], finished["score"]) == ("", "2")


def test_an_analysis_in_text_has_one_line_or_one_more_for_each_line_of_play(solve):
    (text,) = solve("3x3\n", "wong", "analyze").out.splitlines()
    assert "Moves: b2 +3; " in text
    _, best, *others = solve("3x3\n", "wong --lines", "analyze").out.splitlines()
    move, score, *line = best.split()
    assert (len(others), score) == (8, "+3")
    assert play_out(Wong().position("3x3"), [move, *line]).final_score == 3


@pytest.mark.parametrize("command", ["solve", "analyze"])
@pytest.mark.parametrize("threads", [1, 2])
def test_the_line_may_be_skipped(run, solve, command, threads):
    flags = f"--json --no-line --threads {threads}"
    for result in (run(f"{command} wong 3x3 {flags}"), solve("3x3\n", f"wong {flags}", command)):
        assert [result.record[name] for name in ("score", "best_move", "line")] == [3, "b2", []]


@pytest.mark.parametrize("name", ["smallboard-reader", "smallboard-try"])
def test_a_thread_that_cannot_start_is_an_error(solve, monkeypatch, name):
    start = threading.Thread.start

    def start_or_refuse(thread):
        if thread.name.startswith(name):
            raise RuntimeError("can't start new thread")
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_or_refuse)
    status, out, err = solve("3x3\n", "wong --threads 2")
    assert (status, out) == (1, "")
    assert "try fewer --threads" in err


@pytest.mark.parametrize("threads", [1, 2])
def test_a_failure_says_which_line_was_reached(solve, monkeypatch, threads):
    solve_one = SolverCore.try_quickly

    def solve_small(core, request, deadline):
        if request.position.size.width > 3:
            raise MemoryError
        return solve_one(core, request, deadline)

    monkeypatch.setattr(SolverCore, "try_quickly", solve_small)
    status, out, err = solve("3\n2\n4\n3\n", f"wong --threads {threads}")
    assert (status, out.count("\n")) == (1, 2)
    assert err.endswith("(stopped after line 2)\n")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--columns side", "--columns takes moves and komi"),
        ("--columns none,komi", "or none alone"),
        ("--encoding nope", "unknown encoding 'nope'"),
        ("--svg board.svg", "--svg is for one position"),
    ],
)
def test_a_flag_that_spoils_the_whole_file(solve, flags, cause):
    status, out, err = solve("3x3\n", f"wong --csv {flags}")
    assert (status, out) == (2, "")
    assert cause in err


def test_a_file_without_positions_says_so(solve):
    status, out, err = solve("# none yet\n", "wong --csv")
    assert (status, out.count("\n"), err) == (0, 1, "Warning: the file holds no positions.\n")


@pytest.mark.parametrize("command", ["solve", "analyze", "perft --depth 1"])
@pytest.mark.parametrize(
    "text", ["-x-/---/--- o", "--------- X", "----X----", "---/---/--x", "--o\n---\nx--"]
)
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
