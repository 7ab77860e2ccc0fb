// The review of the game: a graph of the score, and where the game was lost.

import { leadOf, proofOf } from "./choices.js";
import { byId, setText } from "./dom.js";
import { forkOf } from "./record.js";
import * as words from "./words.js";

// An estimated cost is the difference of two estimates, so a smaller one means little.
const LEAST_LIKELY_MISTAKE = 2;
// The graph reaches at least this far each way, so that a close game looks close.
const LEAST_REACH = 4;

/** "proven" or "likely", if a reviewed move was a mistake. */
export function mistakeOf({ costLower, costEstimate }) {
  if (costLower > 0) return "proven";
  return costEstimate >= LEAST_LIKELY_MISTAKE ? "likely" : undefined;
}

export function drawReview({ record, review, isReviewing }) {
  const action = isReviewing ? "Stop review" : review ? "Close review" : "Review";
  setText(byId("review-action"), action);
  byId("review-action").hidden = !record.moves.length;
  const left = review?.positionsLeft;
  setText(byId("review-progress"), left && isReviewing ? `${left} to search` : "");
  byId("unfinished").hidden = !left || isReviewing;
  const positions = `${left} position${left === 1 ? "" : "s"}`;
  setText(byId("unfinished-text"), `The review stopped with ${positions} to search.`);
  byId("review").hidden = byId("cost").hidden = !review;
  if (!review) return;

  const fork = forkOf(record);
  drawGraph(review, Math.min(record.ply, fork));
  const current = record.ply <= fork && review.moves[record.ply - 1];
  setText(byId("cost"), current ? words.cost(current) : "");
  for (const [id, number, describe] of [
    ["losing-move", review.losingMove, words.losingMove],
    ["biggest-mistake", review.biggestMistake, words.biggestMistake],
  ]) {
    Object.assign(byId(id), { hidden: !number, value: number });
    if (number) setText(byId(id), describe(review.moves[number - 1], review));
  }
}

/** How many moves into the game a click on the graph is. */
export function plyAt({ clientX }, { moves }) {
  const { left, width } = byId("graph").getBoundingClientRect();
  return Math.round(((clientX - left) / width) * moves.length);
}

/** The graph's box runs from 0 to 1 across, and from -1 to 1 down. */
function drawGraph({ moves }, ply) {
  const values = [moves[0].before, ...moves.map((move) => move.after)];
  const reach = Math.ceil(Math.max(LEAST_REACH, ...values.map((each) => Math.abs(leadOf(each)))));
  const at = (index) => `${index / moves.length} ${-leadOf(values[index]) / reach}`;
  const isProven = (index) => proofOf(values[index]) === "score";
  const through = values.map((_, index) => at(index)).join("L");
  const each = (keep, shape) => moves.filter(keep).map(shape).join("");
  const dot = ({ number }) => `M${at(number)}h0`;
  const paths = {
    lead: `M0 0L${through}V0Z`,
    estimated: `M${through}`,
    proven: each(
      ({ number }) => isProven(number - 1) && isProven(number),
      ({ number }) => `M${at(number - 1)}L${at(number)}`,
    ),
    mistakes: each(mistakeOf, dot),
    unproven: each((move) => mistakeOf(move) === "likely", dot),
    cursor: `M${ply / moves.length} -1V1`,
  };
  for (const [name, path] of Object.entries(paths)) {
    byId("graph").querySelector(`.${name}`).setAttribute("d", path);
  }
  setText(byId("graph-top"), `Black by ${reach}`);
  setText(byId("graph-bottom"), `White by ${reach}`);
}
