// Everything round the board that shows the session: verdict, prompt, best moves and line.

import { hasToken } from "./api.js";
import { FINISH, leadOf, lineOf, proofOf, securedBy, signOf } from "./choices.js";
import { byId, element, onPoint, onPress, setData, setText } from "./dom.js";
import { UNAUTHENTICATED } from "./errors.js";
import { drawScore } from "./score.js";
import * as words from "./words.js";

const STEPS = ["Choose a cell", "Pick up a disk", "Put it down"];
const BEST_MOVES = 4;
// The gauge is three quarters full at this score.
const GAUGE_SCALE = 8;

export function drawPanels(session, choices) {
  drawVerdict(session);
  drawPrompt(session, choices);
  drawBestMoves(session);
  drawLine(session);
  drawEdge(session);
  announce(session);
}

export function drawProblem({ problem }) {
  const needsToken = problem?.error.code === UNAUTHENTICATED;
  const wasHidden = byId("token-form").hidden;
  byId("problem").hidden = !problem;
  byId("token-form").hidden = !needsToken;
  byId("retry").hidden = needsToken || Boolean(problem?.what);
  byId("dismiss").hidden = !problem?.what;
  if (needsToken && wasHidden) byId("token").focus();
  setText(byId("problem-text"), problem ? problemText(problem) : "");
}

function problemText({ error, what }) {
  if (error.code === UNAUTHENTICATED) {
    return hasToken() ? "That token is wrong. Try another." : "This server needs its token.";
  }
  return `${what ? `Cannot open that ${what}` : "Cannot go on"}: ${words.cause(error)}.`;
}

function drawVerdict({ record, position, analysis, activity, edge, settings }) {
  const { showsScores } = settings;
  const value = analysis?.evaluation.value;
  const mover = words.sideName(signOf(position.toMove));
  setData(document.body, { mover: !position.isOver && mover.toLowerCase(), activity });
  setData(byId("status"), { proof: value && proofOf(value), komi: record.komi });
  setText(byId("turn"), words.turn(position));
  for (const node of document.querySelectorAll(".mover-name")) setText(node, mover);

  const quiet = showsScores ? "No score yet" : "Scores are hidden";
  const waiting = { choosing: "The solver is thinking…", idle: quiet }[activity] ?? "Analysing…";
  const [outcome, komi] = value ? words.verdictAfterKomi(value) : [showsScores ? waiting : quiet];
  setText(byId("outcome"), outcome);
  setText(byId("after-komi"), komi ?? "");
  const grounds = position.isOver ? words.points(position) : value && words.grounds(value);
  setText(byId("grounds"), grounds ?? "");

  const share = (lead) => `${50 + (50 * Math.sign(lead)) / (1 + GAUGE_SCALE / Math.abs(lead))}%`;
  const { style } = byId("gauge");
  style.setProperty("--lower", share((value?.lower ?? -Infinity) - record.komi));
  style.setProperty("--upper", share((value?.upper ?? Infinity) - record.komi));
  style.setProperty("--guess", share(value ? leadOf(value) : 0));

  const isSearching = activity === "analyzing" && Boolean(analysis?.evaluation.timedOut);
  const isUnfinished = activity === "idle" && Boolean(analysis?.evaluation.timedOut);
  const effort = analysis && !position.isOver ? words.effort(analysis.evaluation) : "";
  setText(byId("effort"), edge?.brief ?? effort);
  setText(byId("search"), isSearching ? "Stop" : "Search longer");
  byId("search").hidden = !isSearching && !isUnfinished;
}

/** The buttons stay where they are, so that none loses the focus or comes under the pointer. */
function drawPrompt(session, choices) {
  const { record, position, taken, activity, isSolversTurn, isSolverStuck, mayMove } = session;
  const sign = signOf(position.toMove);
  let prompt = STEPS[taken.length];
  if (choices.size === 1 && choices.has("pass")) prompt = "No move but to pass";
  if (activity === "choosing") prompt = "The solver is thinking…";
  if (position.isOver) prompt = "The game is over";
  const isWaiting = isSolversTurn && !taken.length && !["choosing", "opening"].includes(activity);
  if (isWaiting) prompt = isSolverStuck ? "The solver has no move here: choose for it" : "";
  const hasPassed = record.line[record.ply - 1] === "pass" && !taken.length;
  setText(byId("prompt"), hasPassed ? `${words.sideName(-sign)} passed. ${prompt}` : prompt);
  byId("solver-move").hidden = !isWaiting || isSolverStuck;
  byId("undo-step").ariaDisabled = !taken.length;
  byId(FINISH).hidden = (record.slide ?? "required") === "required";
  for (const step of ["pass", FINISH]) {
    const [button, choice] = [byId(step), choices.get(step)];
    button.ariaDisabled = !(choice && mayMove);
    button.ariaLabel = button.firstChild.textContent.trim() + words.spokenChoice(choice ?? {});
    drawScore(button.querySelector(".score"), choice, sign);
  }
}

/** Rows are reused, so that the focus survives each report. */
function drawBestMoves(session) {
  const { position, analysis } = session;
  const sign = signOf(position.toMove);
  const list = byId("best-moves");
  const advised = analysis?.evaluation.bestMove ? analysis.moves : [];
  const lack = position.isOver ? "No moves are left." : analysis && "The tables do not say.";
  setData(list, { lack: !advised.length && lack });
  while (list.children.length < BEST_MOVES) {
    const row = byId("best-move").content.firstElementChild.cloneNode(true);
    const button = row.querySelector("button");
    onPress(button, () => session.play(button.value));
    onPoint(button, (isOn) => session.pointAtNext(isOn && button.value));
    list.append(row);
  }
  for (const [index, button] of list.querySelectorAll("button").entries()) {
    const entry = advised[index];
    const isSure = entry && securedBy(sign, entry.value) > -Infinity;
    button.parentElement.hidden = !(isSure || (entry && index === 0));
    if (!entry) continue;
    const { move, value } = entry;
    button.value = move;
    button.ariaDisabled = !session.mayMove;
    button.ariaLabel = `Play ${move}${words.spokenChoice(entry)}`;
    setText(button.querySelector(".move"), move);
    setText(button.querySelector(".note"), words.note(value));
    drawScore(button.querySelector(".score"), entry, sign, 1);
  }
}

/** What follows the move that is pointed at, and otherwise the board. */
function drawLine({ analysis, pointed }) {
  const line = pointed ? lineOf(pointed.evaluation) : (analysis?.evaluation.line ?? []);
  let lead = line.length ? "Best line" : "";
  if (pointed) {
    const { isOver, value } = pointed.evaluation;
    const guess = proofOf(value) === "score" ? "" : ", perhaps";
    const ending = isOver ? " the game is over" : line.length ? guess : " no line is known";
    lead = `After ${pointed.moves.at(-1)}${ending}`;
  }
  const moves = line.flatMap((move) => [" ", element("span", {}, move)]);
  byId("line").replaceChildren(element("b", {}, lead), ...moves);
}

function drawEdge({ edge }) {
  byId("edge").hidden = !edge;
  setText(byId("edge-text"), edge?.text ?? "");
  setText(byId("command"), edge?.command ?? "");
}

/** Tells a screen reader of each move, and of the verdict once it has stopped changing. */
function announce({ record, position, analysis, activity }) {
  const move = record.line[record.ply - 1];
  const mover = words.sideName(-signOf(position.toMove));
  setText(byId("said-move"), `${move ? `${mover} played ${move}. ` : ""}${words.turn(position)}.`);
  const value = activity === "idle" && analysis?.evaluation.value;
  const verdict = value && words.verdictAfterKomi(value).join("");
  setText(byId("said-verdict"), value ? `${verdict}. ${words.grounds(value)}.` : "");
}
