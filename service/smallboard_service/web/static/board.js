// The board: a grid of buttons that the mouse, a finger or the arrow keys can work.

import { proofOf, signOf, stepsOf } from "./choices.js";
import { element, setData, setText } from "./dom.js";
import { drawScore } from "./score.js";
import { range, sideName, spokenChoice } from "./words.js";

const COLUMNS = "abcdefghi";
const STONES = { x: "black", o: "white" };
const ACTIONS = ["place here", "pick up", "put down here"];
const TAKEN = ["placed", "lifted"];
const LAST = ["arrived", "left", "arrived"];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The rows of a position's text, top row first. */
export function rowsOf(position) {
  return position.position.text.split(" ")[0].split("/");
}

export class Board {
  #root;
  #onChoose;
  #cells = [];

  constructor(root, onChoose) {
    this.#root = root;
    this.#onChoose = onChoose;
    // A click leaves the focus off the board, so that the arrow keys go on stepping through moves.
    root.addEventListener("mousedown", (event) => {
      event.preventDefault();
      document.activeElement.blur();
    });
  }

  draw({ position, record, taken, activity }, choices) {
    const rows = rowsOf(position);
    if (rows.length !== this.#cells.length || rows[0].length !== this.#cells[0].length) {
      this.#build(rows[0].length, rows.length);
    }
    const sign = signOf(position.toMove);
    const mover = sideName(sign).toLowerCase();
    const lastSteps = stepsOf(record.moves[record.ply - 1] ?? "");
    this.#root.ariaBusy = activity === "opening";
    for (const [y, row] of this.#cells.entries()) {
      for (const [x, cell] of row.entries()) {
        const name = cell.dataset.cell;
        const choice = choices.get(name);
        const pending = TAKEN[taken.indexOf(name)];
        const stone = pending ? mover : STONES[rows[y][x]];
        const value = choice?.value;
        setData(cell, { stone, pending, last: LAST[lastSteps.indexOf(name)] });
        drawScore(cell.querySelector(".score"), choice, sign);
        const isOpen = value && proofOf(value) !== "score";
        setText(cell.querySelector(".range"), isOpen ? range(value, "…") : "");
        cell.ariaDisabled = !choice && !pending;
        cell.ariaLabel = cell.title = [
          `${name}, ${stone ?? "empty"}`,
          pending ? `, ${pending}, press to undo` : "",
          choice ? `, ${ACTIONS[taken.length]}${spokenChoice(choice)}` : "",
        ].join("");
      }
    }
  }

  #build(width, height) {
    this.#cells = Array.from({ length: height }, (_, y) =>
      Array.from({ length: width }, (_, x) => this.#cell(x, y, COLUMNS[x] + (height - y))),
    );
    this.#cells[0][0].tabIndex = 0;
    const label = (text) => element("span", { className: "coordinate", ariaHidden: true }, text);
    const inGrid = (cell) => element("div", { role: "gridcell" }, cell);
    this.#root.replaceChildren(
      ...this.#cells.map((row, y) =>
        element("div", { role: "row" }, label(height - y), ...row.map(inGrid)),
      ),
      ...["", ...COLUMNS.slice(0, width)].map(label),
    );
    this.#root.style.setProperty("--width", width);
    this.#root.style.setProperty("--height", height);
  }

  #cell(x, y, name) {
    const span = (className, ...children) => element("span", { className }, ...children);
    const score = span("score", span("figure"), span("range"));
    const cell = element("button", { className: "cell", tabIndex: -1 }, span("stone"), score);
    cell.dataset.cell = name;
    cell.addEventListener("click", () => this.#onChoose(name));
    cell.addEventListener("focus", () => {
      for (const other of this.#cells.flat()) other.tabIndex = other === cell ? 0 : -1;
    });
    cell.addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS) || event.altKey || event.metaKey) return;
      const [right, down] = ARROWS[event.key];
      this.#cells[y + down]?.[x + right]?.focus();
      event.preventDefault();
    });
    return cell;
  }
}
