// Turns the server's list of moves into what can be clicked next, and what each click is worth.

/** The clicks that make a move: "c3,a1-a4" is c3, a1, a4. A pass is one click on "pass". */
export function stepsOf(move) {
  return move.split(/[,-]/);
}

/** The choice of ending the move with the steps taken so far. */
export const FINISH = "finish";

/**
 * An analysis as a person should see it. Until the outcome is proven, bounds say more of where the
 * search has been than of the moves, so the order and the best move go by estimate.
 */
export function asAdvice(analysis, toMove) {
  const { evaluation } = analysis;
  if (proofOf(evaluation.value) !== "nothing") return analysis;
  const merit = ({ value }) => signOf(toMove) * guessOf(value);
  const moves = analysis.moves.toSorted((one, other) => merit(other) - merit(one));
  return { evaluation: { ...evaluation, bestMove: moves[0].move }, moves };
}

/**
 * Maps each step that may follow the steps `taken` to its choice:
 *   move   the whole move, if this step leaves nothing more to choose
 *   lead   the best whole move that it can lead to, if that is known
 *   value  the best score still reachable, once there is an analysis
 *   best   "proven" if no other choice can do better; "so far" for the solver's present pick
 */
export function choicesAfter(taken, position, analysis) {
  const groups = new Map();
  for (const entry of analysis?.moves ?? position.moves.map((move) => ({ move }))) {
    const steps = stepsOf(entry.move);
    if (!taken.every((step, index) => steps[index] === step)) continue;
    const step = steps[taken.length] ?? FINISH;
    if (!groups.has(step)) groups.set(step, []);
    groups.get(step).push(entry);
  }
  const sign = signOf(position.toMove);
  const choices = new Map();
  for (const [step, entries] of groups) {
    const isLast = entries.length === 1 && stepsOf(entries[0].move).length <= taken.length + 1;
    const value =
      analysis &&
      bestOf(
        entries.map((entry) => entry.value),
        sign,
      );
    const move = isLast ? entries[0].move : undefined;
    choices.set(step, { move, lead: analysis ? entries[0].move : move, value });
  }
  if (analysis && choices.size) {
    const { bestMove } = analysis.evaluation;
    const [pick] = [...groups].find(([, all]) => all.some(({ move }) => move === bestMove)) ?? [];
    markBest([...choices.values()], sign, choices.get(pick));
  }
  return choices;
}

/** 1 for Black, who wants a high score, and -1 for White. */
export function signOf(side) {
  return side === "SIDE_BLACK" ? 1 : -1;
}

/**
 * How much is proven: the "score", only the "winner", or "nothing" but an estimate. A source that
 * cannot search has no estimates, and gives Infinity for a missing bound: it may have only "bounds"
 * that leave the winner open, or the score is "unknown".
 */
export function proofOf({ lower, upper, estimate, komi }) {
  if (lower === upper) return "score";
  if (lower > komi || upper < komi) return "winner";
  if (estimate !== undefined) return "nothing";
  return [lower, upper].some(Number.isFinite) ? "bounds" : "unknown";
}

/** The estimate if there is one, and otherwise the closest game that the bounds allow. */
export function guessOf({ lower, upper, estimate, komi }) {
  return estimate ?? Math.max(lower, Math.min(komi, upper));
}

/** The margin that the side with this sign is sure of. */
export function securedBy(sign, { lower, upper }) {
  return sign > 0 ? lower : -upper;
}

/** How far Black is ahead, or seems to be, after the komi. */
export function leadOf(value) {
  return guessOf(value) - value.komi;
}

/** Best play from a position or, until that is found, the move that the solver would begin with. */
export function lineOf({ line, bestMove }) {
  return line.length || !bestMove ? line : [bestMove];
}

function bestOf(values, sign) {
  const best = (read) => (sign > 0 ? Math.max : Math.min)(...values.map(read));
  const [lower, upper] = [best((value) => value.lower), best((value) => value.upper)];
  const estimate = lower < upper && values.some(hasEstimate) ? best(guessOf) : undefined;
  return { lower, upper, estimate, komi: values[0].komi };
}

function hasEstimate({ estimate }) {
  return estimate !== undefined;
}

/** The choices come best first, so the first stands in when the search's pick is not among them. */
function markBest(choices, sign, pick) {
  const worst = ({ value }) => securedBy(sign, value);
  const most = ({ value }) => -securedBy(-sign, value);
  const proven = choices.filter((choice) =>
    choices.every((other) => other === choice || worst(choice) >= most(other)),
  );
  for (const choice of proven) choice.best = "proven";
  if (choices.some(({ value }) => hasEstimate(value))) pick ??= choices[0];
  if (pick && !proven.length) pick.best = "so far";
}
