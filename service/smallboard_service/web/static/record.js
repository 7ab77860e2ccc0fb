// The record of a game: its rules and komi, its `start` and its `moves`. The board shows the first
// `ply` moves of `line`, which is those moves or a variation of them.
// `isPlayed` says that it was played here against the solver, unlike one that was pasted.
// Records are never changed in place, and each can be written as a link.

import { refused } from "./errors.js";

const USUAL_SIZES = new Map([
  ["wong", "6x6"],
  ["ganymede", "5x5"],
]);
const MOST_KOMI = 1000;

export function newRecord({ game = "wong", start, drops, slide, komi = 0 } = {}) {
  start ??= USUAL_SIZES.get(game);
  return { game, start, drops, slide, komi, moves: [], line: [], ply: 0, isPlayed: false };
}

/** The komi in a link or a box. Empty text is none. */
export function readKomi(text) {
  const komi = Number(text.replace(/,(?=\d\d?$)/, "."));
  const test = () => Number.isInteger(2 * komi) && Math.abs(komi) <= MOST_KOMI;
  checked("komi", text, { test }, `a whole or half number from −${MOST_KOMI} to ${MOST_KOMI}`);
  return komi;
}

/** The fragment, if `text` is a link to a board. */
export function fragmentIn(text) {
  return text.match(/^(?:[a-z ]+:\s+)?[^\s#]*(#[a-z]+=[^\s>]*)>?$/i)?.[1];
}

export function startsEmpty({ start }) {
  return /^(\d+x\d+|[./]+ x)$/.test(start);
}

/** The rows of a position's text, top row first. */
export function rowsOf(position) {
  return position.position.text.split(" ")[0].split("/");
}

export function atPly(record, ply) {
  return { ...record, ply: Math.max(0, Math.min(ply, record.line.length)) };
}

/** With `moves` as the game, no variation, and all of them on the board. */
export function withGame(record, moves) {
  return { ...record, moves, line: moves, ply: moves.length };
}

export function hasVariation({ moves, line }) {
  return !begins(moves, line);
}

/** How many moves the line shares with the game. */
export function forkOf({ moves, line }) {
  const fork = line.findIndex((move, index) => move !== moves[index]);
  return fork < 0 ? line.length : fork;
}

/** Follows the line or the game if `move` is next in it, and otherwise makes a variation. */
export function withMove(record, move) {
  const { moves, line, ply } = record;
  const played = [...line.slice(0, ply), move];
  const next = [line, moves].find((known) => begins(known, played)) ?? played;
  return { ...record, line: next, ply: played.length };
}

export function isSameGame(one, other) {
  return holdsGame(one, other) && holdsGame(other, one);
}

/** Whether showing `next` would lose anything of `record`. */
export function replaces(next, record) {
  const holdsLine = begins(next.line, record.line) || begins(next.moves, record.line);
  return !holdsGame(next, record) || !holdsLine;
}

function holdsGame(next, record) {
  return (
    ["game", "start", "drops", "slide", "komi"].every((field) => next[field] === record[field]) &&
    begins(next.moves, record.moves)
  );
}

function begins(moves, opening) {
  return opening.every((move, index) => moves[index] === move);
}

/** The Position message for the board after `moves`, which by default is the one shown. */
export function positionOf({ game, start, drops, slide, line, ply }, moves = line.slice(0, ply)) {
  return {
    game: `GAME_${game.toUpperCase()}`,
    text: start,
    moves,
    drops: checked("drops", drops, /^\d{1,4}$/, "a small whole number"),
    slide: slide && `SLIDE_${slide.toUpperCase().replace("-", "_")}`,
  };
}

export function toFragment(record) {
  const { game, start, drops, slide, komi, moves, line, ply } = record;
  const fields = { game, position: start, drops, slide, komi, moves: moves.join(" ") };
  if (hasVariation(record)) {
    fields.fork = String(forkOf(record));
    fields.variation = line.slice(forkOf(record)).join(" ");
  }
  if (ply < line.length) fields.ply = String(ply);
  const query = new URLSearchParams(Object.entries(fields).filter(([, value]) => value));
  return `#${query}`.replaceAll("%2F", "/").replaceAll("%2C", ",");
}

/** Checks only the form of a link: the server judges its position and its moves. */
export function fromFragment(fragment) {
  const query = new URLSearchParams(fragment.slice(1));
  const field = (name, ...form) => checked(name, query.get(name) ?? undefined, ...form);
  const count = (name) => Number(field(name, /^\d+$/, "a whole number") ?? Infinity);
  // The page compares moves with the server's, which are in lower case.
  const list = (name) => query.get(name)?.toLowerCase().match(/\S+/g) ?? [];
  const record = newRecord({
    game: field("game", /^(wong|ganymede)$/, "wong or ganymede"),
    start: query.get("position") ?? undefined,
    drops: query.get("drops") ?? undefined,
    slide: field("slide", /^(required|if-able|optional)$/, "required, if-able or optional"),
    komi: readKomi(query.get("komi") ?? ""),
  });
  const moves = list("moves");
  const line = [...moves.slice(0, count("fork")), ...list("variation")];
  const varied = atPly({ ...record, moves, line }, count("ply"));
  return hasVariation(varied) ? varied : { ...varied, line: moves };
}

function checked(name, value, form, mend) {
  if (value === undefined || form.test(value)) return value;
  throw refused(`${name} must be ${mend}, not “${value.slice(0, 40)}”`);
}
