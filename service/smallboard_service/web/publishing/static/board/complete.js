// Looks positions up in a complete table, by the slots of docs/formats/tables.md.

import { blockOf } from "./files.js";
import { leastImage, turnsOnto } from "./images.js";

const BLOCK_SLOTS = 2 ** 18;

export class Complete {
  #table;
  #index;
  #turns;
  #symmetries;
  #firstSlots = new Map();

  /** For positions on `board`. */
  constructor(table, index, board) {
    this.#table = table;
    this.#index = index;
    this.#turns = turnsOnto(table, board);
    this.#symmetries = turnsOnto(table, table);
    this.isComplete = true;
  }

  /** As a Listing's. A position after a pass follows from the one without, and is left to that. */
  async lookUp(position) {
    if (position.passes) return undefined;
    const least = leastImage(position, this.#turns);
    const [mover, other] = [Number(least.mover), Number(least.other)];
    const within = this.#room(mover).reduce(
      (sum, cell, bit) => sum + (bitOf(other, cell) << bit),
      0,
    );
    const slot = this.#firstSlot(mover) + within;
    const block = await blockOf(this.#table, Math.floor(slot / BLOCK_SLOTS));
    const place = slot % BLOCK_SLOTS;
    if (!bitOf(block[place], position.mover > 0 ? 0 : 1)) return undefined;
    const margin = (block[block.length / 2 + place] << 24) >> 24;
    return { lower: margin, upper: margin, plans: [] };
  }

  /** Counts on from the nearest set of stones that the index has a slot for. */
  #firstSlot(mover) {
    if (!this.#firstSlots.has(mover)) {
      const { step, slots } = this.#index;
      let slot = slots[Math.floor(mover / step)];
      for (let stones = mover - (mover % step); stones < mover; stones++) {
        const isLeast = this.#symmetries.every((turn) => turned(stones, turn) >= stones);
        if (isLeast) slot += 2 ** this.#room(stones).length;
      }
      this.#firstSlots.set(mover, slot);
    }
    return this.#firstSlots.get(mover);
  }

  /** The cells where the other side's stones can be, in rising order. */
  #room(stones) {
    const { game, width, height } = this.#table;
    let taken = stones;
    if (game === "ganymede") {
      let inner = 0; // all but the first column
      for (let row = 0; row < height; row++) inner |= (2 ** width - 2) << (row * width);
      taken |= (stones << width) | (stones >> width);
      taken |= ((stones & inner) >> 1) | ((stones << 1) & inner);
    }
    return [...Array(width * height).keys()].filter((cell) => !bitOf(taken, cell));
  }
}

function bitOf(number, bit) {
  return (number >> bit) & 1;
}

function turned(stones, turn) {
  let image = 0;
  for (let cell = 0; stones >> cell; cell++) image |= bitOf(stones, cell) << turn[cell];
  return image;
}
