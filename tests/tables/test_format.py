import doctest
import io
import os
import random
import re
import shutil
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pytest

from smallboard import Ganymede, Side, Solver, Table, TableError, Wong
from smallboard.building.verifying.verify import verify
from smallboard.tables import table as tables
from smallboard.tables.entry import TableKey
from smallboard.tables.formats import archive
from smallboard.tables.table import layout_of
from support import play_out, random_game, vector_rows

KEPT = Path(__file__).parent / "kept"
ROOT = Path(__file__).parents[2]


def refused(path, cause):
    return pytest.raises(TableError, match=f"{re.escape(str(path))} .*{cause}")


def with_members(table, path, **changes):
    """Copy the table's zip file, with these members in place of its own; None removes one."""
    with zipfile.ZipFile(table.path) as old:
        members = {name.removesuffix(".npy"): old.read(name) for name in old.namelist()} | changes
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name, data in members.items():
            if data is not None:
                new.writestr(f"{name}.npy", data)
    return path


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "position", "score"),
    [
        ("complete.npz", Ganymede(slide="if-able").position("4x3"), 3),
        ("opening.npz", Wong().position("3x3").play("b2"), 3),
    ],
)
def test_tables_written_by_the_first_release_still_open(name, position, score, searcher):
    """Never rebuild these files: they stand for those that users have."""
    table = Table.open(KEPT / name)
    assert table.info.made_by == "smallboard 0.1.0"
    assert Solver(tables=[table], memory="1M").solve(position, time_limit=0).score == score
    verify(table, searcher, sample=100)


def test_a_kept_table_of_format_2_opens_with_its_lines(searcher):
    table = Table.open(KEPT / "proof-format-2.npz")
    start = table.info.game.position("3x3")
    assert (layout_of(table).archive.version, table.lookup(start)) == (2, (2, 9))
    assert play_out(start, layout_of(table).entry(TableKey.of(start)).line).final_score >= 2
    assert Solver(tables=[table], memory="1M").solve(start).score == 3
    verify(table, searcher, sample=None)


def test_a_kept_table_of_format_3_opens_with_its_lines(searcher):
    table = Table.open(KEPT / "book-format-3.npz")
    start = Ganymede().position("4x4").play("b2")
    assert (layout_of(table).archive.version, table.info.moves) == (3, ("b2",))
    answer = Solver(tables=[table], memory="1M").solve(start, time_limit=0)
    assert play_out(start, answer.line).final_score == answer.score == 2
    verify(table, searcher, sample=None)


@pytest.mark.parametrize("has_repeat", [False, True])
def test_refuses_rows_that_are_out_of_order_or_repeated(has_repeat, built, rewritten, searcher):
    def change(_header, blocks):
        columns = np.frombuffer(blocks[0], np.uint8).reshape(12, -1).copy()
        columns[:, [1, 2]] = columns[:, [2, 2 if has_repeat else 1]]
        blocks[0] = columns.tobytes()

    path = rewritten(built(Wong(), "3x3", 1), change, reseal=True)
    with refused(path, "out of order"):
        verify(Table.open(path), searcher, sample=1)


def test_a_complete_table_keeps_the_checksum_of_the_first_release(built):
    table = built(Ganymede(slide="if-able"), "4x3")
    assert table.info.checksum == Table.open(KEPT / "complete.npz").info.checksum


def test_the_examples_in_the_docs(monkeypatch):
    monkeypatch.chdir(ROOT)
    text = (ROOT / "docs/formats/tables.md").read_text("utf-8")
    examples = doctest.DocTestParser().get_doctest(text, {}, "tables.md", None, 0)
    assert not doctest.DocTestRunner().run(examples, clear_globs=False).failed

    look_up = examples.globs["complete_score"]
    for name, game in (("wong-4x4", Wong()), ("ganymede-5x4-optional", Ganymede(slide="optional"))):
        with np.load(f"results/tables/{name}.npz") as file:
            size = name.split("-")[1]
            scores = [
                (look_up(file, str(position)), int(row["score"]))
                for position, row in vector_rows("positions")
                if position.game == game.position(size).game and str(position.size) == size
                if not position.passes
            ]
        assert len(scores) > 10
        assert all(ours == theirs for ours, theirs in scores)

    look_up = examples.globs["listed_bounds"]
    for name in ("ganymede-5x5-opening.npz", "wong-7x5-white.npz"):
        table, rng = Table.open(name), random.Random(1)
        start = table.info.game.position(str(table.info.size))
        positions = [play_out(start, ["pass"] * (start.game.name == "ganymede"))]
        positions += [each for _ in range(10) for each in random_game(start, rng)[:5]]
        with np.load(table.path) as file:
            found = [look_up(file, str(position)) for position in positions]
        assert found == [table.lookup(position) for position in positions]
        assert 10 < sum(map(bool, found)) < len(found)


@pytest.mark.parametrize("plies", [None, 1])
def test_no_truncation_or_changed_byte_gives_a_wrong_score(plies, built, tmp_path):
    table, path = built(Ganymede(), "3x3", plies), tmp_path / "changed.npz"
    whole, start = table.path.read_bytes(), Ganymede().position("3x3")
    for length in range(0, len(whole), 7):
        path.write_bytes(whole[:length])
        with refused(path, "truncated"):
            Table.open(path)
    refusals = []
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :])
        try:
            changed = Table.open(path)
        except TableError as error:
            refusals.append(str(error))
        else:  # a field of the zip file that says nothing of the content, such as a date
            assert (changed.info.checksum, changed.lookup(start)) == (table.info.checksum, (3, 3))
    assert len(refusals) > 0.8 * len(whole)
    assert all(str(path) in refusal for refusal in refusals)


def flip_a_margin(_header, blocks):
    blocks[0][len(blocks[0]) // 2] ^= 1


def setting(**fields):
    return lambda header, _blocks: header["content"].update(fields)


@pytest.mark.parametrize(
    ("change", "reseal", "cause"),
    [
        (flip_a_margin, False, "block 0 does not match"),
        (setting(options={"slide": "optional"}), False, "header does not match"),
        (lambda header, _: header.update(version=4, content=None), False, "format 4.*upgrade"),
        (lambda header, _: header.update(format="other"), False, "not a smallboard table"),
        (lambda header, _: header.pop("checksum"), False, "damaged"),
        (setting(game="chess"), True, "rules that are not known"),
        (setting(options=[1]), True, "damaged"),
        (setting(positions=1), True, "as many positions"),
        (setting(size="4x4"), True, "do not fit"),
        (setting(size="3"), True, "size is not written"),
        (setting(size="9x9"), True, "do not fit"),
        (setting(plies=1), True, "does not fit"),
        (lambda _, blocks: blocks.append(b""), True, "do not fit"),
        (lambda _, blocks: blocks.append(b""), False, "one too many"),
    ],
)
def test_refuses_an_altered_table_by_name(change, reseal, cause, built, rewritten):
    path = rewritten(built(Ganymede(), "3x3"), change, reseal=reseal)
    with refused(path, cause):
        look_up_the_start(path)


@pytest.mark.parametrize(
    "fields",
    [
        *(b"\tthree\t3\t\t", b"\t4\t3\t\t", b"\t3", b"\t3\t3\t?\t", b"\xff"),
        *(b"\t3\t3\tB2\t", b"\t3\t3\tb2\tb2,a2", b"\t3\t3\tb2\t1. b2"),
    ],
)
def test_refuses_an_unreadable_entry(fields, as_text, rewritten):
    def change(_header, blocks):
        blocks[0] = re.sub(rb"(?m)(?<=^\.\.\./\.\.\./\.\.\. x)\t.*", fields, blocks[0])

    path = rewritten(as_text(Wong(), "3x3", 1, Side.BLACK), change, reseal=True)
    with refused(path, "unreadable"):
        Solver(tables=[Table.open(path)], memory="1M").solve(Wong().position("3x3"))


@pytest.mark.parametrize("member", ["header", "block0"])
def test_refuses_an_oversized_member_without_unpacking_it(member, built, tmp_path):
    bomb = npy(np.frombuffer(b"[" + b"{}," * (5 << 20) + b"0]", np.uint8))
    path = with_members(built(Wong(), "3x3"), tmp_path / "bomb.npz", **{member: bomb})
    assert peak_of_refusal(path, "oversized") < 1 << 20


def peak_of_refusal(path, cause):
    tracemalloc.start()
    try:
        with refused(path, cause):
            look_up_the_start(path)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def look_up_the_start(path):
    table = Table.open(path)
    table.lookup(table.info.game.position(str(table.info.size)))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"\t" * 1_000_000, "oversized"),
        (b"\t" * 100_000, "unreadable"),
        (b"\t3\t3\t\t" + b"a1 " * 60_000 + b"a1", "unreadable"),
    ],
    ids=["deflated too well", "fields", "moves"],
)
def test_refuses_a_bloated_entry_before_parsing_it(line, cause, as_text, rewritten):
    def change(_header, blocks):
        blocks[0][:] = b".../.../... x" + line + b"\n"

    path = rewritten(as_text(Wong(), "3x3", 0), change, reseal=True)
    assert peak_of_refusal(path, cause) < 1 << 20


def test_a_small_file_cannot_make_the_slots_of_a_big_board_be_numbered(built, rewritten):
    path = rewritten(built(Ganymede(), "3x3"), setting(size="7x4"), reseal=True)
    with refused(path, "do not fit") as refusal:
        look_up_the_start(path)
    assert "more than" in str(refusal.value.__context__)  # it gave up before numbering them all


@pytest.mark.parametrize("is_big", [False, True])
@pytest.mark.parametrize("replace", [os.replace, shutil.copyfile, lambda _, path: path.unlink()])
def test_an_open_table_outlasts_its_file(replace, is_big, built, tmp_path, monkeypatch):
    if is_big:
        monkeypatch.setattr("smallboard.tables.formats.snapshot._MOST_BYTES_TO_COPY", 0)
    path = shutil.copy(built(Wong(), "3x3").path, tmp_path / "table.npz")
    table, start = Table.open(path), Wong().position("3x3")
    replace(shutil.copy(built(Ganymede(), "4x4").path, tmp_path / "new.npz"), path)
    if is_big and replace is shutil.copyfile:
        with refused(path, "was overwritten while in use"):
            table.lookup(start)
    else:
        assert table.lookup(start) == (3, 3)


def test_an_installed_table_is_read_only_when_its_board_is_asked_for(monkeypatch):
    opened, snapshot = [], archive.Snapshot
    monkeypatch.setattr(
        archive, "Snapshot", lambda *given: opened.append(given) or snapshot(*given)
    )
    monkeypatch.setattr(tables, "_installed", tables._installed.__wrapped__)
    solver = Solver(memory="1M")
    assert not opened
    assert solver.solve(Wong().position("5x7"), time_limit=0).score == 1
    assert [path.name for path, _ in opened] == ["wong-7x5-black.npz", "wong-7x5-white.npz"]


def test_an_installed_table_opens_by_name_unless_a_file_has_that_name(built, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert Table.open("wong-4x4.npz").path in [table.path for table in Table.installed()]
    shutil.copy(built(Ganymede(), "3x3").path, "wong-4x4.npz")
    assert Table.open("wong-4x4.npz").info.game == Ganymede()


@pytest.mark.parametrize("member", ["header", "block0"])
def test_unpickles_nothing(member, built, tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "sprung",)

    path = with_members(built(Wong(), "3x3"), tmp_path / "trap.npz", **{member: npy([Trap()])})
    with refused(path, "not an array of bytes"):
        Table.open(path)
    assert not (tmp_path / "sprung").exists()


def test_refuses_what_is_no_table(built, tmp_path):
    np.savez(tmp_path / "arrays.npz", numbers=[1, 2])
    with_members(built(Wong(), "3x3"), tmp_path / "short.npz", block0=None)
    causes = {
        "arrays.npz": "not a smallboard table",
        "short.npz": "lacks a block",
        "missing.npz": "No such file",
        "": "directory",
    }
    for name, cause in causes.items():
        with refused(tmp_path / name, cause):
            Table.open(tmp_path / name)


def test_a_big_table_is_read_and_checked_one_block_at_a_time(built, rewritten, monkeypatch):
    monkeypatch.setattr("smallboard.tables.table._MOST_BYTES_TO_CHECK_AT_ONCE", 0)
    path = rewritten(built(Wong(), "4x4"), flip_a_margin, reseal=False)
    table = Table.open(path)
    late = random_game(Wong().position("4x4"), random.Random(1))[-1]
    assert table.lookup(late) is not None
    with refused(path, "block 0 does not match"):
        table.lookup(Wong().position("4x4"))
