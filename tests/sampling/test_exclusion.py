"""`--exclude`: nothing of an earlier sample gets through, and no file is passed over."""

import json
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from smallboard import Ganymede, Table, Wong
from smallboard.sampling import drawing
from support import images
from support.samples import arrays_of, positions_of

WONG = "wong 5x4 --plies 6-12 --seed 3"
GANYMEDE = "ganymede 4x3 --plies 3-9 --seed 1"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def drawn(sample):
    def positions(arguments):
        game = Wong() if arguments.startswith("wong") else Ganymede()
        return positions_of(game, arrays_of(sample(arguments)))

    return positions


@pytest.mark.parametrize("flag", ["", "--every-move"])
@pytest.mark.parametrize("suffix", ["npz", "csv", "jsonl", "parquet", "NPZ"])
def test_every_format_is_excluded(suffix, flag, sample, drawn):
    whole = drawn(f"{GANYMEDE} --count 50")
    assert any(position.passes for position in whole[:30])
    sample(f"{GANYMEDE} --count 30 {flag}", f"test.{suffix}")
    assert drawn(f"{GANYMEDE} --count 20 --exclude test.{suffix}") == whole[30:]


def test_a_sample_of_a_release_is_excluded(drawn):
    kept = shlex.quote(str(Path(__file__).parent / "kept/wong.npz"))
    assert drawn(f"{WONG} --count 5 --exclude {kept}") == drawn(f"{WONG} --count 65")[60:]


@pytest.mark.parametrize("board", [WONG, "wong 4x4 --plies 6-9", "wong 9x9 --drops 40 --plies 76"])
def test_turns_and_reflections_are_excluded(board, sample):
    game = Wong(40) if "--drops" in board else Wong()
    whole = positions_of(game, arrays_of(sample(f"{board} --count 20")))
    turned = [images(position)[n % len(images(position))] for n, position in enumerate(whole)]
    Path("a").write_text("\n".join(map(str, turned[:8])))
    Path("b c").write_text("\n".join(map(str, turned[4:16])))
    rest = arrays_of(sample(f"{board} --count 4 --exclude a --exclude 'b c'"))
    assert positions_of(game, rest) == whole[16:]
    assert str(rest["command"]).endswith("--exclude a --exclude 'b c'")


def test_the_side_and_the_passes_tell_positions_apart(drawn):
    (first,) = drawn(f"{GANYMEDE} --count 1")
    swapped = replace(first, black=first.white, white=first.black, to_move=first.to_move.opponent)
    others = replace(first, to_move=first.to_move.opponent), replace(first, passes=1 - first.passes)
    Path("test").write_text("\n".join(map(str, [swapped, *others])))
    assert drawn(f"{GANYMEDE} --count 1 --exclude test") == [first]


def test_a_board_on_its_side_is_excluded(drawn):
    whole = drawn(f"{WONG} --count 12")
    boards, sides = [np.rot90(p.board) for p in whole], [p.to_move.sign for p in whole]
    np.savez("own.npz", boards=boards[:5], sides=sides[:5], passes=0)
    texts = (str(Wong().position(boards[n], to_move=sides[n])) for n in range(5, 10))
    Path("own.txt").write_text("\n".join(texts))
    assert drawn(f"{WONG} --count 2 --exclude own.npz --exclude own.txt") == whole[10:]


@pytest.mark.parametrize("name", ["test.npz", "test.csv"])
def test_other_rule_options_exclude_the_same_boards(name, sample, capsys):
    sample("wong 4x4 --drops 2 --plies 2 --count 5", name)
    sample("wong 4x4 --drops 2 --plies 7-12 --count 40", f"late-{name}")
    whole = arrays_of(sample("wong 4x4 --drops 7 --plies 2 --count 6"))["boards"]
    capsys.readouterr()
    excluded = f"--exclude {name} --exclude late-{name}"
    rest = arrays_of(sample(f"wong 4x4 --drops 7 --plies 2 --count 1 {excluded} --json"))
    assert np.array_equal(rest["boards"], whole[5:])
    assert json.loads(capsys.readouterr().out)["excluded"] == 45


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace(",", "\t").encode("utf-16"),
        lambda text: ("My test set,,\n" + text.replace("wong,3,", "Wong,3.0,") + ",,\n").encode(),
        lambda text: text.replace("...", "\N{HORIZONTAL ELLIPSIS}").encode(),
        lambda text: "\n".join(line.split(",", 3)[3] for line in text.splitlines()).encode(),
    ],
    ids=["semicolons", "utf-16", "title", "autocorrected", "columns-deleted"],
)
def test_a_file_that_a_spreadsheet_saved(saved, sample, drawn):
    path = sample(f"{WONG} --count 20", "test.csv")
    path.write_bytes(saved(path.read_text()))
    assert drawn(f"{WONG} --count 5 --exclude test.csv") == drawn(f"{WONG} --count 25")[20:]


def test_a_long_run_of_excluded_games_is_no_reason_to_give_up(sample, drawn, monkeypatch):
    monkeypatch.setattr(drawing, "LEAST_PATIENCE", 512)
    late = "wong 6x6 --plies 26"
    sample(f"{late} --count 2000", "test.npz")
    assert len(drawn(f"{late} --count 1 --exclude test.npz")) == 1


@pytest.mark.parametrize(
    ("excluded", "message"), [(3, "no position at"), (2, "only 1 distinct position at")]
)
def test_too_few_are_left(excluded, message, sample, capsys, monkeypatch):
    monkeypatch.setattr(drawing, "LEAST_PATIENCE", 1000)
    sample(f"wong 3x3 --plies 1 --count {excluded}", "test.npz")
    sample("wong 3x3 --plies 1 --count 2 --exclude test.npz", status=2)
    assert f"{message} --plies 1 that --exclude allows" in capsys.readouterr().err


@pytest.mark.parametrize("suffix", ["npz", "csv", "jsonl", "parquet"])
@pytest.mark.parametrize("other", ["ganymede 5x4", "wong 4x4"])
def test_another_game_or_size_is_refused(other, suffix, sample, capsys):
    sample(f"{other} --plies 8 --count 2", f"test.{suffix}")
    assert not sample(f"{WONG} --count 2 --exclude test.{suffix}", status=2).exists()
    assert f"is of {other}, and this sample of wong 5x4" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("gone.csv", None, "No such file"),
        (".", None, "directory"),
        ("test.csv", b"", "holds no position"),
        ("test.csv", b"game,position\nwong,5x4\nwong,#NAME?\n", "line 3: a spreadsheet"),
        ("test.csv", b"game,position\nwong,5x4\nwong,x..../..", "line 3: "),
        ("test.xlsx", b"PK\x03\x04", "save or export it as CSV"),
        ("test.pkl", bytes(range(256)), "the file is not text\n"),
        ("test.npz", b"PK\x03\x04", "damaged"),
        ("test.npz", Table.open("wong-3x3.npz").path.read_bytes(), "no array named boards"),
        ("test.parquet", b"PAR1", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_whole_is_refused(name, content, message, sample, capsys):
    if content is not None:
        Path(name).write_bytes(content)
    assert not sample(f"{WONG} --count 2 --exclude {name}", status=2).exists()
    error = capsys.readouterr().err
    assert f"--exclude {name}: " in error
    assert message in error


def test_the_output_does_not_replace_an_excluded_file(sample, capsys):
    before = sample(f"{WONG} --count 2").read_bytes()
    assert sample(f"{WONG} --count 3 --exclude sample.npz --force", status=2).read_bytes() == before
    assert "also an input" in capsys.readouterr().err
