// The source of answers on a published site: the server's methods, from tables and with no search.

import { catalogue } from "./catalogue.js";
import { Complete } from "./complete.js";
import { edgeOf } from "./edge.js";
import { indexOf } from "./files.js";
import { bestPlans, choicesIn, knownAfter, lineFrom, withChoices } from "./knowledge.js";
import { Listing } from "./listing.js";
import { gameIn, textOf } from "./notation.js";
import { isOver, movesOf, nameOf, PASS, pointsOf } from "./rules.js";

export const site = catalogue;

const METHODS = { ListMoves: listMoves, Evaluate: evaluate, BestMove: bestMove, Analyze: analyze };

/** Yields the replies of a method. None follows once `signal` is aborted. */
export async function* replies(method, request, signal) {
  signal.throwIfAborted();
  for await (const reply of METHODS[method](request)) {
    signal.throwIfAborted();
    yield reply;
  }
}

function* listMoves({ position: message, record = "" }) {
  const { positions, moves } = gameIn(message, record.toLowerCase().match(/\S+/g) ?? []);
  const last = positions.at(-1);
  const points = (side) => (isOver(last) ? pointsOf(last, side).map((at) => nameOf(last, at)) : []);
  yield {
    position: { text: textOf(last), drops: last.drops },
    toMove: last.mover > 0 ? "SIDE_BLACK" : "SIDE_WHITE",
    isOver: isOver(last),
    moves: movesOf(last),
    recorded: moves.slice(message.moves.length),
    blackPoints: points(1),
    whitePoints: points(-1),
  };
}

async function* evaluate(request) {
  const { tables, position, known, asValue } = await consulted(request);
  const line = await lineFrom(tables, position, known);
  const bestMove = bestPlans(known)[0]?.line[0];
  yield { evaluation: { value: asValue(known), isOver: isOver(position), bestMove, line } };
}

/** Of equal moves it plays a strategy's, as only the strategy knows how to go on from its own. */
async function* bestMove(request) {
  const { known, move, edge } = await weighed(request);
  yield { move: bestPlans(known).find((plan) => plan.isStrategy)?.line[0] ?? move, edge };
}

/** The scores come before the line, which may need more blocks. */
async function* analyze(request) {
  const { tables, position, known, asValue, choices, move, edge } = await weighed(request);
  const moves = choices
    .toSorted((one, other) => (other.move === move) - (one.move === move))
    .map((choice) => ({ move: choice.move, value: asValue(choice) }));
  const evaluation = { value: asValue(known), bestMove: move, source: "SOURCE_TABLE", line: [] };
  yield { evaluation, moves, edge };
  const line = await lineFrom(tables, position, known);
  yield { evaluation: { ...evaluation, line }, moves, edge };
}

/** The tables for a request's board, and what they know of its position. */
async function consulted({ position: message, options: { komi } }) {
  const game = gameIn(message);
  const position = game.positions.at(-1);
  const entries = catalogue.tables.filter((entry) => serves(entry, position));
  const open = async (entry) =>
    new (entry.kind === "complete" ? Complete : Listing)(entry, await indexOf(entry), position);
  const tables = await Promise.all(entries.map(open));
  const asValue = ({ lower, upper }) =>
    position.mover > 0 ? { lower, upper, komi } : { lower: -upper, upper: -lower, komi };
  return { game, entries, tables, position, known: await knownAfter(tables, game), asValue };
}

/** As `consulted`, with the choices, the move to play if there is one, and any edge. */
async function weighed(request) {
  const found = await consulted(request);
  const { game, entries, tables, position, known: given } = found;
  if (isOver(position)) return { ...found, choices: [] };
  const choices = await choicesIn(tables, position, given);
  const known = withChoices(given, choices);
  // A move that merely happens to have a score may be the worst, so it must keep a known bound.
  const [{ move: surest, lower }] = choices;
  const keeps = lower >= known.upper || (lower >= given.lower && given.lower > -Infinity);
  const [plan] = bestPlans(known);
  const move = plan?.line[0] ?? (keeps || choices.length === 1 ? surest : undefined);
  const goesOn = Boolean(plan) || choices.some((each) => each.isListed && each.move !== PASS);
  const state = { isListed: given.isListed, goesOn, hasLine: Boolean(plan) };
  const isSettled = choices.every((choice) => choice.lower === choice.upper);
  const edge = isSettled ? undefined : edgeOf(game, request.options.komi, entries, state);
  return { ...found, known, choices, move, edge };
}

function serves(entry, position) {
  const sides = ({ width, height }) => String([width, height].sort());
  const isSame = (field) => entry[field] === position[field];
  return ["game", "drops", "slide"].every(isSame) && sides(entry) === sides(position);
}
