// What one board's tables prove together, and what carries over along the moves of a game.
// docs/internals/method.md argues the rules, under "Bounds from tables".
//
// What is known of a position is `{lower, upper, plans}`: bounds on the mover's margin, infinite
// where there is none. A plan is `{margin, line, isStrategy}`, whose first move secures the margin.
// A line that goes on is best play by both sides, and its margin is exact.

import { unanswered } from "./errors.js";
import { after, isOver, leadOf, movesOf, PASS } from "./rules.js";

const NOTHING = { lower: -Infinity, upper: Infinity, plans: [] };
// A bound outlasts its table by the move that secures it and one reply. Only a line goes further.
const MOVES_THAT_CARRY = 2;

/** Of the last position of a game. `isListed` says that a table has that very position. */
export async function knownAfter(tables, { positions, moves }) {
  const lookBack = (position, ply) => {
    const isRecent = moves.slice(ply).filter((move) => move !== PASS).length <= MOVES_THAT_CARRY;
    return held(isRecent ? tables : tables.filter((table) => table.hasLines), position);
  };
  const entries = await Promise.all(positions.map(lookBack));
  let known = entries[0] ?? NOTHING;
  for (const [ply, move] of moves.entries()) {
    const isForced = movesOf(positions[ply]).length === 1;
    known = joined(entries[ply + 1] ?? NOTHING, carried(known, move, isForced));
  }
  return { ...known, isListed: Boolean(entries.at(-1)) };
}

/** Each `move` with bounds on the mover's margin after it, and `isListed`. The surest come first. */
export async function choicesIn(tables, position, known) {
  const moves = movesOf(position);
  const choose = async (move) => {
    const entry = await held(tables, after(position, move));
    const { lower, upper } = joined(entry ?? NOTHING, carried(known, move, moves.length === 1));
    return { move, lower: -upper, upper: -lower, isListed: Boolean(entry) };
  };
  const choices = await Promise.all(moves.map(choose));
  return choices.sort((one, other) => other.lower - one.lower || other.upper - one.upper || 0);
}

/** With what the choices prove: a position is worth as much as its best move. */
export function withChoices(known, choices) {
  const best = (bound) => Math.max(...choices.map((choice) => choice[bound]));
  return joined(known, { lower: best("lower"), upper: best("upper"), plans: [] });
}

/** The plans that secure all that the mover is sure of, the longest first. */
export function bestPlans({ lower, plans }) {
  const best = plans.filter(({ margin }) => margin === lower);
  return best.sort((one, other) => other.line.length - one.line.length);
}

/** Best play from a position with a score: a stored line, or a walk through a complete table. */
export async function lineFrom(tables, position, known) {
  if (known.lower !== known.upper || isOver(position)) return [];
  if (!tables.some((table) => table.isComplete)) return bestPlans(known)[0]?.line ?? [];
  const [{ move, lower }] = await choicesIn(tables, position, known);
  if (lower !== known.lower) return [];
  const next = { lower: -lower, upper: -lower, plans: [] };
  return [move, ...(await lineFrom(tables, after(position, move), next))];
}

/** What the tables, or the end of the game, say of this very position. */
async function held(tables, position) {
  if (isOver(position)) return { lower: leadOf(position), upper: leadOf(position), plans: [] };
  const entries = (await Promise.all(tables.map((table) => table.lookUp(position))))
    .filter(Boolean)
    .map((entry) => withoutTheObvious(entry, position.cells.length));
  const before = position.passes === 1 && (await held(tables, { ...position, passes: 0 }));
  if (before) entries.push(afterAPass(before, leadOf(position)));
  return entries.length ? entries.reduce(joined) : undefined;
}

/** No margin passes the number of cells, which is how a table writes that it has no bound. */
function withoutTheObvious({ lower, upper, plans }, area) {
  if (lower === upper) return { lower, upper, plans };
  return {
    lower: lower > -area ? lower : -Infinity,
    upper: upper < area ? upper : Infinity,
    plans: lower > -area ? plans : [],
  };
}

/** The mover may now end the game with their present `lead`. */
function afterAPass(before, lead) {
  const upper = Math.max(lead, before.upper);
  // With nothing to compare it to, ending the game is no plan.
  if (lead < before.lower || before.lower === -Infinity) return { ...before, upper };
  return { lower: lead, upper, plans: [{ margin: lead, line: [PASS] }] };
}

/** No move gives more than the position is worth, and a plan's move gives what it secures. */
function carried({ lower, upper, plans }, move, isForced) {
  const followed = plans.filter(({ line }) => line[0] === move);
  const secured = Math.max(isForced ? lower : -Infinity, ...followed.map(({ margin }) => margin));
  const rest = followed
    .filter(({ line }) => line.length > 1)
    .map(({ margin, line }) => ({ margin: -margin, line: line.slice(1) }));
  return { lower: -upper, upper: -secured, plans: rest };
}

function joined(one, other) {
  const [lower, upper] = [Math.max(one.lower, other.lower), Math.min(one.upper, other.upper)];
  if (lower > upper) throw unanswered("the site’s tables contradict each other, so one is wrong");
  return { lower, upper, plans: [...one.plans, ...other.plans] };
}
