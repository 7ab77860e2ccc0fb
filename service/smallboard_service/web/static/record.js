// The record of a game: its rules, its start, its moves, and how many of them are on the board.
// Records are never changed in place, and each can be written as a link.

import { INVALID_ARGUMENT, ServiceError } from "./api.js";

const USUAL_SIZES = new Map([
  ["wong", "6x6"],
  ["ganymede", "5x5"],
]);

export function newRecord({ game = "wong", start = USUAL_SIZES.get(game), drops, slide } = {}) {
  return { game, start, drops, slide, moves: [], ply: 0 };
}

export function atPly(record, ply) {
  return { ...record, ply: Math.max(0, Math.min(ply, record.moves.length)) };
}

/** Follows the record if `move` is its next, and otherwise starts a new ending. */
export function withMove(record, move) {
  const { moves, ply } = record;
  if (moves[ply] === move) return atPly(record, ply + 1);
  return { ...record, moves: [...moves.slice(0, ply), move], ply: ply + 1 };
}

/** Whether showing `next` would lose anything of `record`. */
export function replaces(next, record) {
  return (
    ["game", "start", "drops", "slide"].some((field) => next[field] !== record[field]) ||
    record.moves.some((move, index) => next.moves[index] !== move)
  );
}

/** The Position message for the board after `ply` moves. */
export function positionOf({ game, start, drops, slide, moves, ply }) {
  return {
    game: `GAME_${game.toUpperCase()}`,
    text: start,
    moves: moves.slice(0, ply),
    drops,
    slide: slide && `SLIDE_${slide.toUpperCase().replace("-", "_")}`,
  };
}

export function toFragment({ game, start, drops, slide, moves, ply }) {
  const fields = { game, position: start, drops, slide, moves: moves.join(" ") };
  if (ply < moves.length) fields.ply = String(ply);
  const query = new URLSearchParams(Object.entries(fields).filter(([, value]) => value));
  return `#${query}`.replaceAll("%2F", "/").replaceAll("%2C", ",");
}

/** Checks only the form of a link: the server judges its position and its moves. */
export function fromFragment(fragment) {
  const query = new URLSearchParams(fragment.slice(1));
  const field = (name, form, mend) => {
    const value = query.get(name) ?? undefined;
    if (value === undefined || form.test(value)) return value;
    const message = `${name} must be ${mend}, not “${value.slice(0, 40)}”`;
    throw new ServiceError({ code: INVALID_ARGUMENT, message });
  };
  const record = newRecord({
    game: field("game", /^(wong|ganymede)$/, "wong or ganymede"),
    start: query.get("position") ?? undefined,
    drops: field("drops", /^\d{1,4}$/, "a small whole number"),
    slide: field("slide", /^(required|if-able|optional)$/, "required, if-able or optional"),
  });
  // The page compares moves with the server's, which are in lower case.
  const moves = query.get("moves")?.toLowerCase().match(/\S+/g) ?? [];
  return atPly({ ...record, moves }, Number(field("ply", /^\d+$/, "a whole number") ?? Infinity));
}
