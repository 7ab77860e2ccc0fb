"""`smallboard table publish`: the files of a site, its index, and what it may replace."""

import gzip
import hashlib
import io
import json
import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from smallboard import Bounds, Table, Wong
from smallboard.cli import main
from smallboard.saving.locks import locked
from smallboard.tables.coverage import Coverage
from smallboard.tables.entry import TableKey
from smallboard.tables.formats import compact

SMALL, OTHER = "wong-3x3.npz", "wong-5x5-opening.npz"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command of `table` in an empty folder. Returns its output, or else its refusal."""
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        assert main(["table", *words]) == status
        return capsys.readouterr()[bool(status)]

    return run


def build(run, name="own.npz", plies=1, *flags):
    return run("build", "wong", "4x3", "--plies", str(plies), "--threads", "1", "-o", name, *flags)


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def rows():
    """The text of each table's row of the index, by the table's name."""
    page = Path("site/index.html").read_text("utf-8")
    main = ElementTree.fromstring(
        page[page.index("<main>") : page.index('<section id="about">')] + "</main>"
    )
    return {row.findtext(".//dd"): "".join(row.itertext()) for row in main.iterfind(".//details")}


def test_the_index_says_what_each_table_proves_and_rests_on(run):
    names = [SMALL, OTHER, "wong-7x7-d4.npz", "ganymede-7x7-black.npz"]
    assert "4 tables in site; 3 with a check" in run("publish", *names, "-o", "site")
    complete, book, later, strategy = map(rows().get, names)
    assert "Complete table: the score is +3. no check on record" in complete
    assert "Book: the score is +1. checked" in book
    assert "after d4 the score is at" in later
    assert "Strategy for Black: the score is at least +1. checked" in strategy
    for name in names:
        table, copy = Table.open(name), Path("site/tables", name).read_bytes()
        assert copy == table.path.read_bytes()
        assert table.info.checksum in rows()[name]
        assert (
            f"{hashlib.sha256(copy).hexdigest()}  {name}"
            in Path("site/tables/SHA256SUMS").read_text()
        )


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED])
def test_a_block_is_the_tables_own(run, method):
    table = Table.open(OTHER)
    with zipfile.ZipFile(table.path) as old, zipfile.ZipFile("t.npz", "w", method) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name))
    run("publish", "t.npz", "-o", "site")
    block = Path("site/blocks", table.info.checksum[:16], "1.bin").read_bytes()
    with np.load(table.path) as file:
        assert np.array_equal(np.load(io.BytesIO(gzip.decompress(block))), file["block1"])


def test_a_name_stays_text_and_its_download_is_plain(run):
    shutil.copy(Table.open(SMALL).path, name := "<b>#1 & $(x).npz")
    run("publish", name, name, "-o", "site")
    assert list(rows()) == [name]
    assert Path("site/tables/b-1-x.npz").is_file()
    shutil.copy(Table.open(OTHER).path, "B 1 x.npz")
    assert "rename one" in run("publish", name, "B 1 x.npz", "-o", "site", status=2)


def test_only_a_report_of_that_very_table_marks_it_checked(run):
    build(run)
    build(run, "deeper.npz", 2)
    report = run("verify", "own.npz", "--check", "--json", "--threads", "1")
    Path("report").write_text(report, "utf-16")
    run("publish", "own.npz", "deeper.npz", "--checked", "report", "-o", "site")
    assert [". checked" in rows()[name] for name in ("own.npz", "deeper.npz")] == [True, False]
    assert not any(str(Path.cwd()).encode() in data for data in files_in("site").values())

    record = json.loads(report)
    other = record["checker"] | {"said": record["checker"]["said"].replace('"lower": ', '"l": ')}
    for text, cause in [
        (json.dumps(record | {"certified": False}), "does not certify any"),
        (json.dumps(record | {"checker": other}), "not own.npz's claim"),
        ("own.npz passed these checks:", "line 1 of report is not a report"),
    ]:
        Path("report").write_text(text)
        assert cause in run("publish", "own.npz", "--checked", "report", "-o", "new", status=2)
    assert not Path("new").exists()


def test_the_index_says_when_a_check_was_resumed(run):
    build(run)
    whole = json.loads(run("verify", "own.npz", "--check", "--json", "--threads", "1"))
    said = json.dumps(json.loads(whole["checker"]["said"]) | {"resumed": 7})
    by_the_checker = whole | {"checker": whole["checker"] | {"said": said}}
    marked = []
    for record in (whole, by_the_checker, whole | {"resumed": 1}):
        Path("report").write_text(json.dumps(record))
        run("publish", "own.npz", "--checked", "report", "-o", "site")
        marked.append("was resumed" in rows()["own.npz"])
    assert marked == [False, True, True]


def test_a_damaged_table_leaves_the_earlier_site(run):
    run("publish", SMALL, "-o", "site")
    before, data = (
        files_in("site"),
        bytearray(Table.open("ganymede-7x6-white.npz").path.read_bytes()),
    )
    data[1000] ^= 1
    Path("big.npz").write_bytes(data)
    for folder in ("site", "new"):
        assert "big.npz is" in run("publish", SMALL, "big.npz", "-o", folder, status=2)
    assert files_in("site") == before
    assert not Path("new").exists()


def test_tables_that_disagree_are_refused(run):
    start = Wong().position("3x3")
    rows = [(TableKey.of(start), Bounds(5, 9), None)]
    compact.write(Path("wrong.npz"), Coverage(start.game, start.size, 0), "", rows, {})
    assert "is wrong" in run("publish", SMALL, "wrong.npz", "-o", "site", status=2)
    assert not Path("site").exists()


def test_an_earlier_site_is_replaced_and_the_users_files_stay(run):
    run("publish", SMALL, "-o", "site")
    own = {Path("site", name): b"mine" for name in ("CNAME", "board/notes.txt", "tables/a.npz")}
    for path, data in own.items():
        path.write_bytes(data)
    run("publish", OTHER, "-o", "site")
    run("publish", OTHER, "-o", "new")
    fresh = {Path("site", *path.parts[1:]): data for path, data in files_in("new").items()}
    assert files_in("site") == fresh | own
    assert len(list(Path("site/blocks").iterdir())) == 1

    build(run, "a.npz")
    assert "not of the earlier site" in run("publish", "a.npz", "-o", "site", status=2)
    assert files_in("site") == fresh | own


def test_a_folder_of_the_users_needs_force_and_loses_nothing_else(run):
    Path("docs").mkdir()
    Path("docs/thesis.tex").write_text("mine")
    Path("docs/index.html").write_text("mine")
    assert "--force" in run("publish", SMALL, "-o", "docs", status=2)
    assert set(files_in("docs").values()) == {b"mine"}
    run("publish", SMALL, "-o", "docs", "--force")
    assert (
        Path("docs/thesis.tex").read_text() == "mine" != Path("docs/index.html").read_text("utf-8")
    )
    for output, cause in (("docs/thesis.tex", "is not a folder"), ("a/b", "there is no folder a")):
        assert cause in run("publish", SMALL, "-o", output, "--force", status=2)


def test_a_sites_copy_of_a_table_is_not_lost(run):
    build(run, plies=2)
    run("publish", "own.npz", "-o", "site")
    before = files_in("site")
    build(run, "own.npz", 1, "--force")
    for words, cause in [
        ([SMALL], "own.npz would be deleted"),
        (["own.npz"], "holds more than"),
        (["site/tables/own.npz", "--force"], "is also an input"),
    ]:
        assert cause in run("publish", *words, "-o", "site", status=2)
    assert files_in("site") == before
    run("publish", SMALL, "-o", "site", "--force")
    assert not Path("site/tables/own.npz").exists()


def test_a_draft_is_left_while_it_is_in_use_and_then_cleared(run):
    (work := Path("site/.smallboard.partial")).joinpath("site").mkdir(parents=True)
    (work / "site/stale").touch()
    with (work / "lock").open("wb") as lock, locked(lock):
        assert "another command" in run("publish", SMALL, "-o", "site", status=2)
    run("publish", SMALL, "-o", "site")
    assert not work.exists()
    assert not Path("site/stale").exists()
