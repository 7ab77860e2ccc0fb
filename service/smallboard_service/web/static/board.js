// The board: a grid of buttons that the mouse, a finger or the arrow keys can work.

import { lineOf, signOf, stepsOf } from "./choices.js";
import { element, onPoint, onPress, setData, setText } from "./dom.js";
import { rowsOf } from "./record.js";
import { drawScore } from "./score.js";
import { range, sideName, spokenChoice } from "./words.js";

const COLUMNS = "abcdefghi";
const STONES = { x: "black", o: "white" };
const ACTIONS = ["place here", "pick up", "put down here"];
const TAKEN = ["placed", "lifted"];
const LAST = ["arrived", "left", "arrived"];
const NUMBERED_MOVES = 9;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** If a move from this board is pointed at, the turn on which it and its line first fill a cell. */
function numbersOf(pointed, { line, ply }) {
  const numbers = new Map();
  if (pointed?.moves.slice(0, -1).join(" ") !== line.slice(0, ply).join(" ")) return numbers;
  const moves = [pointed.moves.at(-1), ...lineOf(pointed.evaluation)].slice(0, NUMBERED_MOVES);
  for (const [index, move] of moves.entries()) {
    const [place, , slideTo] = stepsOf(move);
    for (const cell of [place, slideTo]) if (!numbers.has(cell)) numbers.set(cell, index + 1);
  }
  return numbers;
}

export class Board {
  #root;
  #onChoose;
  #onPoint;
  #cells = [];

  /** `onPoint` gets the name of the cell pointed at, or nothing. */
  constructor(root, { onChoose, onPoint }) {
    this.#root = root;
    this.#onChoose = onChoose;
    this.#onPoint = onPoint;
    // A click leaves the focus off the board, so that the arrow keys go on stepping through moves.
    root.addEventListener("mousedown", (event) => {
      event.preventDefault();
      document.activeElement.blur();
    });
  }

  focus() {
    this.#root.querySelector("[tabindex='0']").focus();
  }

  draw({ position, record, taken, activity, pointed, mayMove }, choices) {
    const rows = rowsOf(position);
    if (rows.length !== this.#cells.length || rows[0].length !== this.#cells[0].length) {
      this.#build(rows[0].length, rows.length);
    }
    const sign = signOf(position.toMove);
    const mover = sideName(sign).toLowerCase();
    const lastMoves = record.line.slice(0, record.ply).slice(-2);
    const lastSteps = stepsOf(lastMoves.findLast((move) => move !== "pass") ?? "");
    const numbers = numbersOf(pointed, record);
    const points = [...position.blackPoints, ...position.whitePoints];
    this.#root.ariaBusy = activity === "opening";
    for (const [y, row] of this.#cells.entries()) {
      for (const [x, cell] of row.entries()) {
        const name = cell.dataset.cell;
        const choice = choices.get(name);
        const pending = TAKEN[taken.indexOf(name)];
        const stone = pending ? mover : STONES[rows[y][x]];
        const value = choice?.value;
        const counts = position.isOver && stone && (points.includes(name) ? "yes" : "no");
        setData(cell, { stone, pending, counts, last: LAST[lastSteps.indexOf(name)] });
        const number = numbers.get(name);
        const side = number && sideName(number % 2 ? sign : -sign).toLowerCase();
        setText(cell.querySelector(".number"), String(number ?? ""));
        setData(cell.querySelector(".number"), { side });
        drawScore(cell.querySelector(".score"), choice, sign);
        const isOpen =
          value && value.lower < value.upper && Number.isFinite(value.upper - value.lower);
        setText(cell.querySelector(".range"), isOpen ? range(value, "…") : "");
        cell.ariaDisabled = !(choice && mayMove) && !pending;
        cell.ariaLabel = cell.title = [
          `${name}, ${stone ?? "empty"}`,
          counts === "no" ? ", does not count" : "",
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
    const parts = [span("stone"), score, span("number")];
    const cell = element("button", { className: "cell", tabIndex: -1 }, ...parts);
    cell.dataset.cell = name;
    onPress(cell, () => this.#onChoose(name));
    onPoint(cell, (isOn) => this.#onPoint(isOn ? name : undefined));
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
