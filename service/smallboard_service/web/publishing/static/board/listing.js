// Looks positions up in a book or a strategy, of format 3 in docs/formats/tables.md.

import { blockOf } from "./files.js";
import { leastImage, turnsOnto } from "./images.js";
import { cellsOf, moveOf } from "./rules.js";

// In a move, these stand for a pass and for a part that is missing.
const [PASS, NONE] = [254, 255];

const hex = (number, bytes) => number.toString(16).padStart(2 * bytes, "0");
const signed = (byte) => (byte << 24) >> 24;

export class Listing {
  #table;
  #index;
  #turns;

  /** For positions on `board`. */
  constructor(table, index, board) {
    this.#table = table;
    this.#index = index;
    this.#turns = turnsOnto(table, board);
    this.hasLines = index.lines.length > 0;
  }

  /** What the table holds of a position, if anything, as knowledge.js describes. */
  async lookUp(position) {
    const { firsts, most_stones: mostStones } = this.#index;
    const stones = position.cells.filter(Boolean).length;
    if (stones > mostStones) return undefined;
    const { mover, other, turn } = leastImage(position, this.#turns);
    const bytes = Math.ceil(position.cells.length / 8);
    const key = hex(stones, 1) + hex(mover, bytes) + hex(other, bytes) + hex(position.passes, 1);
    const number = firsts.findLastIndex((first) => first <= key);
    const row = number >= 0 && rowIn(await blockOf(this.#table, number), key);
    if (!row) return undefined;

    const [lower, upper] = row.slice(-5, -3).map(signed);
    const move = row.slice(-3);
    if (move[0] === NONE) return { lower, upper, plans: [] };
    const stored = lower === upper ? await this.#lineFrom(key) : undefined;
    const back = (cell) => turn.indexOf(cell);
    const line = (stored ?? [move.filter((cell) => cell < PASS)]).map((cells) =>
      moveOf(position, cells.map(back)),
    );
    const isStrategy = this.#table.strategy === (position.mover > 0 ? "black" : "white");
    return { lower, upper, plans: [{ margin: lower, line, isStrategy }] };
  }

  /** The cells of each move, on the table's board. */
  async #lineFrom(key) {
    const { firsts, lines } = this.#index;
    const number = lines.findLastIndex((first) => first <= key);
    if (number < 0) return undefined;
    const text = new TextDecoder().decode(await blockOf(this.#table, firsts.length + number));
    const found = text.split("\n").find((line) => line.startsWith(key));
    const moves = found?.split(" ").slice(1);
    return moves?.map((move) => cellsOf(this.#table, move));
  }
}

/** A block has the first byte of all its rows, then the second, and so on. */
function rowIn(block, key) {
  const length = key.length / 2 + 6;
  const count = block.length / length;
  const rowAt = (place) => Array.from({ length }, (_, column) => block[column * count + place]);
  const textAt = (place) => rowAt(place).reduce((text, byte) => text + hex(byte, 1), "");
  let [low, high] = [0, count - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (textAt(middle) < key) low = middle + 1;
    else high = middle;
  }
  return textAt(low).startsWith(key) && rowAt(low);
}
