// Scores and states in words and figures. Nothing unproven may read as proven.

import { leadOf, proofOf, signOf } from "./choices.js";
import { rowsOf, startsEmpty } from "./record.js";

const GAMES = { wong: "Wong’s Game", ganymede: "Ganymede" };

export function sideName(sign) {
  return sign > 0 ? "Black" : "White";
}

export function signed(number, decimals = 0) {
  const size = Math.abs(number).toFixed(decimals);
  return Number(size) === 0 ? size : (number > 0 ? "+" : "−") + size;
}

/** "+3" for a score, "≥+1" for a bound, such as a winner's least margin, "+2?" for an estimate. */
export function figure(value, decimals = 0) {
  const proof = proofOf(value);
  if (proof === "score") return signed(value.lower);
  if (proof === "nothing") return `${signed(value.estimate, decimals)}?`;
  const isLower = proof === "winner" ? value.lower > value.komi : Number.isFinite(value.lower);
  return isLower ? `≥${signed(value.lower)}` : `≤${signed(value.upper)}`;
}

export function range({ lower, upper }, between = " to ") {
  if (upper === Infinity) return `at least ${signed(lower)}`;
  if (lower === -Infinity) return `at most ${signed(upper)}`;
  return signed(lower) + between + signed(upper);
}

export function verdict(value) {
  const { lower, upper, komi } = value;
  const [leader, margin] = [sideName(leadOf(value)), Math.abs(leadOf(value))];
  switch (proofOf(value)) {
    case "score":
      return margin ? `${leader} wins by ${margin}` : "A draw";
    case "winner":
      return `${leader} wins by at least ${Math.max(lower - komi, komi - upper)}`;
    case "bounds":
      if (lower === komi) return "Black draws or wins";
      return upper === komi ? "White draws or wins" : "The winner is not known";
    case "unknown":
      return "Not in the tables";
    default:
      return margin >= 0.5 ? `${leader} seems ahead by ${Math.round(margin)}` : "It seems even";
  }
}

/** What the verdict rests on. */
export function grounds(value) {
  const proof = proofOf(value);
  if (proof === "score") return "Proven, with best play by both";
  if (proof === "unknown") return "Nothing is known of the score";
  const lead = { winner: "Winner proven", bounds: "Proven", nothing: "An estimate" }[proof];
  const from = Number.isFinite(value.upper - value.lower) ? "from " : "";
  return `${lead}: the score is ${from}${range(value)}`;
}

/** The verdict and, if there is one, the komi that it goes by. Together they are one sentence. */
export function verdictAfterKomi(value) {
  const komi = String(value.komi).replace("-", "−");
  const matters = value.komi && proofOf(value) !== "unknown";
  return matters ? [`${verdict(value)}, `, `after a komi of ${komi}`] : [verdict(value), ""];
}

/** What `figure` leaves out. */
export function note(value) {
  const proof = proofOf(value);
  if (proof === "score" || proof === "unknown") return verdict(value);
  const isEstimated = proof === "winner" && value.estimate !== undefined;
  return isEstimated ? `about ${signed(value.estimate, 1)}` : range(value);
}

export function spokenChoice({ value, best }) {
  if (!value) return "";
  const mark = { proven: "best, ", "so far": "best so far, " }[best] ?? "";
  return `, ${mark}${verdict(value)}. ${grounds(value)}`;
}

export function turn(position) {
  return position.isOver ? "Game over" : `${sideName(signOf(position.toMove))} to move`;
}

/** Where a record's moves are played from, and under which rules. */
export function startOf(record, position) {
  const rows = rowsOf(position);
  const size = `${rows[0].length}×${rows.length}`;
  const start = startsEmpty(record) ? `the empty ${size} board` : `the position ${record.start}`;
  const { drops } = position.position;
  const option = drops ? `drops ${drops}` : `slide ${record.slide ?? "required"}`;
  return `${start} (${GAMES[record.game]}, ${option})`;
}

export function effort({ source, nodes, seconds }) {
  if (source === "SOURCE_TABLE") return "From a table of solved positions";
  if (Number(nodes) === 0) return "Known without a search";
  const count = Number(nodes).toLocaleString("en", { notation: "compact" });
  return `${count} nodes in ${seconds.toFixed(1)} s`;
}

export function points({ blackPoints, whitePoints }) {
  return `Black has ${blackPoints.length}, White has ${whitePoints.length}`;
}

/** What a reviewed move gave away. */
export function cost(reviewed) {
  const { cost, costLower, costEstimate, betterMove } = reviewed;
  if (!(cost ?? costEstimate)) {
    return `${named(reviewed)} ${cost === 0 ? "cost" : "seems to cost"} nothing.`;
  }
  const better = betterMove ? `; ${betterMove} ${costLower ? "was" : "looks"} better` : "";
  return `${named(reviewed)} cost ${amount(reviewed)}${better}.`;
}

export function losingMove(reviewed, { losingMoveProven }) {
  return `${named(reviewed)} ${losingMoveProven ? "lost" : "seems to have lost"} the game`;
}

export function biggestMistake(reviewed, { moves }) {
  const isOutdone = (other) => other === reviewed || other.costUpper <= reviewed.costLower;
  const was = reviewed.costLower && moves.every(isOutdone) ? "was" : "seems";
  return `${named(reviewed)} ${was} the biggest mistake (${amount(reviewed)})`;
}

function named({ number, side, move }) {
  return `${number}. ${sideName(signOf(side))}’s ${move}`;
}

function amount({ cost, costEstimate }) {
  return cost ?? `about ${costEstimate.toFixed(1)}`;
}

/** The server's account of an error, with its field names put for people. */
export function cause(error) {
  return error.message
    .replace(/^position\.moves\[(\d+)\]/, (_, index) => `move ${Number(index) + 1}`)
    .replace(/^(position\.\w+|record): /, "");
}
