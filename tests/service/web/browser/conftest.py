"""The page in real Chromium, which is found on PATH."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from support import play_out

expect.set_options(timeout=15_000)


class Board:
    """The page, as someone looking at it would describe it."""

    def __init__(self, page):
        self.page = page
        self.verdict = page.locator("#verdict")
        self.alert = page.get_by_role("alert")
        self.moves = page.locator("#moves button")
        self.variation = page.locator("#tried button")

    def open(self, server, fragment):
        self.page.goto(f"{server.url}#{fragment}")

    def cell(self, name):
        return self.page.locator(f"[data-cell={name}]")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def give_solver(self, side):
        self.page.get_by_label("Solver plays").select_option(side)

    def played(self, start, count):
        """Wait until the game has so many moves, all on the board. Returns where they lead."""
        expect(self.moves).to_have_count(count)
        self.shows(position := play_out(start, self.moves.all_inner_texts()))
        return position

    def shows(self, position, activity="idle"):
        """Wait until the page has settled on `position`, and check its stones."""
        self.page.wait_for_function(
            """([text, activity]) => document.querySelector("#position").value === text
                && document.body.dataset.activity === activity""",
            arg=[str(position), activity],
        )
        assert self._each("[data-stone]", "cell.dataset.stone") == {
            **{str(cell): "black" for cell in position.black},
            **{str(cell): "white" for cell in position.white},
        }

    def figures(self, only="[data-proof]"):
        """The text on each scored cell."""
        return self._each(f":has({only})", "cell.querySelector('.figure').innerText")

    def numbers(self):
        """The cells of the line that is shown, each with its turn."""
        return self._each(":has(.number:not(:empty))", "Number(cell.lastChild.textContent)")

    def _each(self, selector, reading):
        script = f"cells => cells.map(cell => [cell.dataset.cell, {reading}])"
        return dict(self.page.locator(f".cell{selector}").evaluate_all(script))


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def new_board(browser):
    """Opens a window with nothing remembered. A script error or a breach of policy fails a test."""
    contexts, faults = [], []

    def note(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def opened(**options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", note)
        return Board(page)

    yield opened
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def board(new_board):
    return new_board()
