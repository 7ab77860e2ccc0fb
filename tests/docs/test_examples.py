"""The examples in the docs do what they say."""

import doctest
import re
from pathlib import Path

import pytest

from support.commands import EXAMPLE, assert_parses

ROOT = Path(__file__).parents[2]
PAGES = {
    str(page.relative_to(ROOT)): page.read_text("utf-8")
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*/*.md")])
}
# These need more than an empty folder, or more than `smallboard`, and have tests of their own.
RUN_ELSEWHERE = {
    "docs/formats/tables.md",
    "docs/guide/certificates.md",
    "docs/guide/samples.md",
    "docs/reference/openspiel.md",
}
CONSOLE = re.compile(r"^\$ smallboard (.+?)(?: > (\S+))?\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", PAGES[page])


def pages_with(language):
    return [page for page in PAGES if blocks(page, language) and page not in RUN_ELSEWHERE]


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    monkeypatch.chdir(tmp_path)


def without_what_varies(output):
    """Costs differ from run to run, as does the choice among equally good moves."""
    output = re.sub(r"(?m)^(Searched|From a table|Line:|Best move:).*", r"\1", output)
    output = re.sub(r"best move [a-i0-9,-]+", "best move", output)
    return re.sub(r'"(nodes|seconds|line)": (\[.*?\]|[0-9.e-]+)', r"\1", output)


def is_shown_by(shown, output):
    """A line of `...` stands for any lines."""
    parts = re.split(r"(?m)^\.\.\.\n", without_what_varies(shown))
    return re.fullmatch(r"(?:.*\n)*".join(map(re.escape, parts)), without_what_varies(output))


def test_an_omission_hides_only_whole_lines():
    assert is_shown_by("a\n...\nd\n", "a\nb\nc\nd\n")
    assert not is_shown_by("...\nwins by 1\n", "White wins by 1\n")
    assert not is_shown_by("a\n", "a\nb\n")


@pytest.mark.parametrize("page", pages_with("console"))
def test_the_commands_print_what_is_shown(run, page):
    examples = [example for block in blocks(page, "console") for example in CONSOLE.findall(block)]
    assert examples
    for command, file, shown in examples:
        status, out, err = run(command)
        assert status == (2 if "Error" in shown else 0), command
        if file:
            Path(file).write_text(out, "utf-8")
        assert is_shown_by(shown, err if file else out + err), f"{command}\n{out}{err}"


@pytest.mark.parametrize("page", pages_with("pycon"))
def test_the_python_sessions(page):
    failed, attempted = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 5) == (0, True)


def test_the_python_of_the_readme(capsys):
    (code,) = blocks("README.md", "python")
    exec(code, {})
    assert capsys.readouterr().out.startswith("-1 ")


@pytest.mark.parametrize("page", pages_with("python"))
def test_the_other_python_parses(page):
    for code in blocks(page, "python"):
        compile(code, page, "exec")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search("".join(blocks(page, r"\w*")))]
)
def test_the_other_commands_parse(page):
    for example in EXAMPLE.findall("".join(blocks(page, r"\w*"))):
        assert_parses(example)
