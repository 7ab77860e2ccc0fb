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
from smallboard.files.rows import BadRow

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

    def read(self, _size):
        return next(self._pieces, b"")


def read(stream, given=None):
    """For each row, its line, and its position or why it has none."""
    for row in read_rows(io.BytesIO(stream) if isinstance(stream, bytes) else stream):
        try:
            yield row if isinstance(row, BadRow) else (row.line, (given or Given()).position(row))
        except InputError as error:
            yield row.line, str(error)


@pytest.mark.parametrize("name", SAVED)
def test_a_table_however_it_was_saved(name):
    data = SAVED[name]
    rows = list(read(data))
    assert [position for _, position in rows] == POSITIONS
    assert list(read(Stream(bytes([byte]) for byte in data))) == rows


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
    count = sum(1 for _ in read_rows(Stream(itertools.chain(*pieces))))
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
