"""A file gives the same positions however it was saved, and an error names its line."""
# ruff: noqa: RUF001

import codecs
import io
import itertools
import tracemalloc

import pytest

from fuzzing import assert_is_one_short_line, cases, damaged
from smallboard import Ganymede, InputError, Wong
from smallboard.files.lines import LONGEST_LINE
from smallboard.files.questions import Given
from smallboard.files.reading import MOST_TITLE_LINES, read_rows

TABLE = "game,drops,slide,position\nwong,1,,.../.x./... o\nganymede,,if-able,.../.../x.. o pass\n"
POSITIONS = [Wong(1).position(".../.x./... o"), Ganymede("if-able").position(".../.../x.. o pass")]
JSON_LINES = (
    '{"game": "wong", "drops": 1, "slide": null, "position": ".../.x./... o"}\n'
    '{"Position": "3/3/x2 o pass", "game": "Ganymede", "drops": NaN, "slide": "if-able"}\n'
)
SAVED = {
    "clean": TABLE.encode(),
    **{
        encoding: TABLE.replace("\n", "\r\n").encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
    },
    "utf-16-be with a mark": codecs.BOM_UTF16_BE + TABLE.encode("utf-16-be"),
    "windows-1252": TABLE.replace("...", "…").encode("cp1252"),
    "returns": TABLE.replace("\n", "\r").rstrip().encode(),
    "semicolons": ("sep=;\n" + TABLE.replace(",", ";").replace(";1;", ";1,0;")).encode(),
    "tabs": TABLE.replace(",", "\t").encode("utf-16"),
    "quotes": ('"' + TABLE.replace(",", '", "').replace("\n", '"\n"')[:-1]).encode(),
    "title": ("My games, 2024,,\nPosition,,,\n,,,\n" + TABLE).encode(),
    "comments": ("# game, position\n" + TABLE.replace("\n", '\n\n"# a, b",,,\n,,,\n')).encode(),
    "joined": TABLE.replace("\ngany", "\n\ufeffgame,drops,slide,position\ngany").encode(),
    "columns": (
        b'#,Notes, POSITION ,Slide,Game,Drops\n1,position,"---\n-x-\n--- o",NA,Wong\'s Game,1.0,\n'
        b'2,"two\n\n# lines",\'---/---/x-- o pass,If able,GANYMEDE\n'
    ),
    "json": JSON_LINES.encode(),
    "json from a spreadsheet": "".join(
        '"' + line.replace('"', '""') + '"\r\n' for line in JSON_LINES.splitlines()
    ).encode("utf-8-sig"),
}


class Stream(io.RawIOBase):
    """Gives one piece for each read, as a pipe may."""

    def __init__(self, pieces):
        self._pieces = iter(pieces)

    def read(self, _size=-1):
        return next(self._pieces, b"")


def questions(stream, given=None, encoding=None):
    rows = read_rows(io.BytesIO(stream) if isinstance(stream, bytes) else stream, encoding)
    return map((given or Given()).question, rows)


def read(*arguments):
    """For each row, its line, and its position or why it has none."""
    return (row[:2] for row in questions(*arguments))


@pytest.mark.parametrize("name", SAVED)
def test_a_table_however_it_was_saved(name):
    data = SAVED[name]
    rows = list(read(data))
    assert [position for _, position in rows] == POSITIONS
    encoding = name if name in ("windows-1252", "utf-32") else None  # the first bytes cannot tell
    assert list(read(Stream(bytes([byte]) for byte in data), None, encoding)) == rows


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
@pytest.mark.parametrize(
    "text",
    [
        "3",
        "3×3",
        "3×3\r\n",
        "…/.../... x\n",
        "3x3\n\x1a",
        "# coding: cp1252\n3×3",
        "BM,position\n1,3",
    ],
)
def test_a_short_list_in_any_encoding(text, encoding):
    ((_, position),) = read(text.encode(encoding), Given("wong"))
    assert position == Wong().position("3x3")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_encoding_that_shows_only_late_in_a_file(encoding):
    data = (("#" * 999 + "\n") * 300 + "3×3\n").encode(encoding)
    assert list(read(data, Given("wong"))) == [(301, Wong().position("3x3"))]


def test_a_pipe_that_turns_out_not_to_be_utf_8_names_the_encoding_as_the_cause():
    pieces = [b"position,note\n", b"3,caf\xe9\n", b"3\xd73,\n"]
    start = Wong().position("3x3")
    good, (line, cause) = read(Stream(pieces), Given("wong"))
    assert (good, line) == ((2, start), 3)
    assert cause.startswith("the line's encoding is not utf-8: name it with --encoding")
    assert list(read(Stream(pieces), Given("wong"), "windows-1252")) == [(2, start), (3, start)]


def test_a_file_in_two_encodings_names_the_one_that_was_used():
    _, (_, cause) = read("3×3\n".encode("cp1252") + "3×3\n".encode(), Given("wong"))
    assert cause.startswith("the line was read as cp1252")


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("klingon", "unknown encoding"), ("hex", "unknown encoding"), ("utf-16", "as utf-16")],
)
def test_an_encoding_that_will_not_do(encoding, cause):
    with pytest.raises(InputError, match=cause):
        next(read(b"3x3\n", Given("wong"), encoding))


def test_a_list_from_a_forum():
    data = b"// position, side\n```text\n> 3x3\n>\n--------- X;\n```\n"
    assert list(read(data, Given("wong"))) == [(line, Wong().position("3x3")) for line in (3, 5)]


def test_two_slashes_start_a_comment_but_not_a_path():
    data = b"source,position\n// old,4x4\n//note\n//host/share,3x3\n"
    assert list(read(data, Given("wong"))) == [(4, Wong().position("3x3"))]


@pytest.mark.parametrize("rule", ["----", "-" * 16, "*" * 25])
def test_a_ruled_title_is_no_board(rule):
    rows = read(f"Games\n{rule}\n{TABLE}".encode())
    assert [position for _, position in rows] == POSITIONS


@pytest.mark.parametrize(
    "data",
    [
        b"position,Moves,komi\n4x4,b2 a4,0.5\n",
        b'komi;position;moves\n0,5;4x4;"1. b2 a4"\n',
        b'{"position": "4x4", "moves": ["b2", "a4"], "komi": 0.5}',
    ],
)
def test_moves_and_komi_are_applied_only_on_request(data):
    start = Wong().position("4x4")
    (plain,) = questions(data, Given("wong"))
    assert (plain.position, plain.komi) == (start, 0)
    assert [warning.split()[1] for warning in plain.warnings] == ["moves", "komi"]
    (applied,) = questions(data, Given("wong", moves="d1", columns=["moves", "komi"]))
    assert applied[1:] == (start.play("b2").play("a4").play("d1"), 0.5, [])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"position,moves\n3,b2 b2", "move 2 of the moves column"),
        (b"position,moves\n3,12", "cannot read the move '12'"),
        (b"position,moves,moves\n3,a1,b2", "two columns are named moves"),
        (b'{"position": 3, "moves": [{"move": "b2"}]}', "cannot read the move"),
        (b"position,komi\n3,0.3", "komi is 0.3 in this row and 1.5 on the command line"),
        (b"position,komi\n3,half", "cannot read the komi 'half'"),
    ],
)
def test_a_bad_column_spoils_its_row_only_if_it_is_applied(data, cause):
    ((_, position),) = read(data, Given("wong"))
    assert position == Wong().position("3x3")
    ((_, error),) = read(data, Given("wong", komi=1.5, columns=["moves", "komi"]))
    assert cause in error


@pytest.mark.parametrize("column", ["side", "to_move", "To move"])
def test_a_column_supplies_a_side_that_is_missing(column):
    data = f"position,{column}\nx./..,White\nx./..,x\nx./.. o,x\nx./..,NA\nx./..,1\n"
    white, black, settled, missing, number = questions(data.encode(), Given("ganymede"))
    sides = [(row.position.to_move, len(row.warnings)) for row in (white, black, settled)]
    assert sides == [("white", 0), ("black", 0), ("white", 1)]
    assert "side to move is missing" in missing.cause
    assert "unknown side to move '1'" in number.cause


def test_a_row_may_be_made_a_comment():
    data = b"id,position\n# 1,4x4\n#old,4x4\n#2 is next\n2,3x3\n"
    assert list(read(data, Given("wong"))) == [(5, Wong().position("3x3"))]


def test_one_position_a_line():
    data = '# mine\n\n3\n"3X3",,\n3×3  # again\n\'-x-/3/3\n'.encode()
    start = Wong().position("3x3")
    assert list(read(data, Given("wong"))) == [
        *((line, start) for line in (3, 4, 5)),
        (6, start.play("b3")),
    ]


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        ("My games\n3x3", 1, "cannot read the position 'My games'"),
        ("x...\n3x3", 1, "if this is a whole board"),
        ("wong,3x3\n3x3", 1, "a column headed 'position'"),
        ("game,position\nganymede,3x3\nwong,3x3", 2, "'ganymede' in this row and 'wong' on the"),
        ("drops,position\n1,3x3\n2,3x3", 2, "drops is 1 in this row and 2 on the command line"),
        ("drops,position\n2.5,3x3\n,3x3", 2, "drops is '2.5'"),
        ("slide,position\noptional,3x3\n,3x3", 2, "slide is not an option"),
        ("#NAME?\n3x3", 1, "a spreadsheet has put #NAME? in place of the position"),
        ('position,note\n"#VALUE!",a\n3x3,b', 2, "a spreadsheet has put #VALUE!"),
        ("drops,position\n#REF!,3x3\n#N/A,3x3", 2, "drops is '#ref!'"),
        ("id;position\n#1;4x4\n2;3x3", 2, "may be a comment or a row"),
        ("note,position\na,b,3x3\nc,3x3", 2, "3 cells and the header 2"),
        ("note,position\nonly a note\nc,3x3", 2, "no position"),
        ('note,position\n"open,4x4\nc,3x3', 2, "quote is opened and not closed"),
        ('note,position\n"open,4x4\n"c",3x3', 2, "quote is opened and not closed"),
        ('{"position": "4x4"\n{"position": 3}', 1, "cannot read the JSON"),
        ('{"position": "4", "position": "5"}\n3', 1, "two fields are named position"),
        ('{"position": ["4x4"]}\n3', 1, "must be text"),
        ('{"a": ' + "[" * 50_000 + "\n3", 1, "nested too deeply"),
        ('{"input_line": 7, "error": "x"}\n3', 1, "no position"),
        ("4x4" + " " * LONGEST_LINE + "\n3x3", 1, "longer than 65,536 characters"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_row_is_named_and_the_next_is_read(data, line, cause):
    bad, good = read(data.encode(), Given("wong", {"drops": 2}))
    assert bad[0] == line
    assert cause in bad[1]
    assert good == (line + 1, Wong().position("3x3"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"position,game,Position\n3,wong,4", "line 1: two columns are named position"),
        (b'[\n {"position": "3x3"}\n]', "not JSON Lines"),
        (b"PK\x03\x04\x14\0", "save or export it as CSV"),
        (bytes(100), "not text"),
    ],
)
def test_a_file_that_cannot_be_read_at_all(data, cause):
    with pytest.raises(InputError, match=cause):
        next(read(data))


def test_a_line_without_end_is_refused_at_once():
    line, cause = next(read(Stream(itertools.repeat(b"." * 1000))))
    assert (line, cause) == (1, "the line is longer than 65,536 characters")


def test_a_title_is_only_so_long():
    rows = list(read(b"words\n" * (MOST_TITLE_LINES + 1) + TABLE.encode()))
    assert [line for line, _ in rows[:-2]] == list(range(1, MOST_TITLE_LINES + 2))
    assert [position for _, position in rows[-2:]] == POSITIONS


def test_memory_does_not_grow_with_the_file():
    row = b"3x3," + b"n" * 2000 + b"\n"
    pieces = [[b"position,note\n"], itertools.repeat(row, 2000), itertools.repeat(row[:-1], 2000)]
    tracemalloc.start()
    # The encoding is named, as telling it has a fixed cost that is far larger.
    count = sum(1 for _ in read_rows(Stream(itertools.chain(*pieces)), "utf-8"))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (count, peak < 500_000) == (2001, True)


def test_fuzz():
    pieces = [*(bytes([byte]) for byte in b"\0\xff\x85\n\r\t,;|\"'#{}[]\\ 3x/"), b"position"]
    outcomes = set()
    for rng in cases(2500):
        data = damaged(rng.choice(list(SAVED.values())), pieces, rng)
        try:
            rows = list(read(data))
        except InputError as error:
            rows = [(1, str(error))]
        lines = [line for line, _ in rows]
        assert lines == sorted(set(lines)), data
        for _, result in rows:
            outcomes.add(isinstance(result, str))
            assert_is_one_short_line(str(result))
    assert outcomes == {True, False}
