// Reads positions and moves as smallboard writes them, and in no other way.

import { refused } from "./errors.js";
import { after, movesOf, objectionTo, PASS } from "./rules.js";

const SIDES = { x: 1, o: -1, ".": 0 };
const MARKS = ["o", ".", "x"];
const SIZE = /^([2-9])x([2-9])$/;
const POSITION = /^([.xo]{2,9}(?:\/[.xo]{2,9}){1,8}) ([xo])((?: pass){0,2})$/;
const MOVE = /^(pass|[a-i][1-9](,[a-i][1-9]-[a-i][1-9])?)$/;

/** The `moves` of a Position message and then `more`, with the `positions` from start to end. */
export function gameIn(message, more = []) {
  const [positions, moves] = [[startIn(message)], []];
  const add = (move) => {
    positions.push(after(positions.at(-1), move));
    moves.push(move);
  };
  for (const [index, move] of [...message.moves, ...more].entries()) {
    const refusal = (cause) => refused(`move ${index + 1}: ${cause}`);
    if (!MOVE.test(move)) {
      const form = "this site reads only moves like c3, c3,a1-a4 or pass, with spaces between";
      throw refusal(`cannot read “${move.slice(0, 40)}”: ${form}`);
    }
    let legal = movesOf(positions.at(-1));
    if (move === PASS && !legal.length) continue; // people close a record with passes
    if (move !== PASS && legal.join() === PASS) {
      add(PASS);
      legal = movesOf(positions.at(-1));
    }
    if (!legal.includes(move)) throw refusal(`${move} is illegal`);
    add(move);
  }
  return { positions, moves };
}

export function textOf({ width, height, cells, mover, passes }) {
  const marks = cells.map((side) => MARKS[side + 1]).join("");
  const rows = Array.from({ length: height }, (_, row) => marks.slice(row * width).slice(0, width));
  return `${rows.reverse().join("/")} ${MARKS[mover + 1]}${" pass".repeat(passes)}`;
}

export function usualDrops({ width, height }) {
  return Math.min(width, height) - 1;
}

function startIn({ game, text, drops, slide = "SLIDE_REQUIRED" }) {
  const board = boardIn(text.trim().toLowerCase());
  const isWong = game === "GAME_WONG";
  const rules = isWong
    ? { game: "wong", drops: Number(drops ?? usualDrops(board)) }
    : { game: "ganymede", slide: slide.slice("SLIDE_".length).toLowerCase().replace("_", "-") };
  const start = { ...rules, ...board };
  const objection = objectionTo(start);
  if (objection) throw refused(objection);
  return start;
}

function boardIn(text) {
  const empty = (_, width, height) =>
    `${Array(Number(height)).fill(".".repeat(width)).join("/")} x`;
  const [, board = "", side, passes] = text.replace(SIZE, empty).match(POSITION) ?? [];
  const rows = board.split("/").reverse();
  if (!side || rows.some((row) => row.length !== rows[0].length)) {
    const form = "this site reads only a size from 2x2 to 9x9, or rows such as x../.o./... x";
    throw refused(`cannot read “${text.slice(0, 40)}”: ${form}`);
  }
  return {
    width: rows[0].length,
    height: rows.length,
    cells: [...rows.join("")].map((mark) => SIDES[mark]),
    mover: SIDES[side],
    passes: passes.length / " pass".length,
  };
}
