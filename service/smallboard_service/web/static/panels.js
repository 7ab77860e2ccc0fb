// Everything round the board that shows the session: verdict, prompt, best moves, move list.

import { UNAUTHENTICATED } from "./api.js";
import { FINISH, guessOf, proofOf, signOf } from "./choices.js";
import { byId, element, setData, setText } from "./dom.js";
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
  drawMoveList(session);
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
  const lead = problem?.what ? `Cannot open that ${problem.what}` : "Cannot go on";
  const text = problem ? `${lead}: ${words.cause(problem.error)}.` : "";
  setText(byId("problem-text"), needsToken ? "This server needs its token." : text);
}

function drawVerdict({ position, analysis, activity, showsScores }) {
  const value = analysis?.evaluation.value;
  const mover = words.sideName(signOf(position.toMove));
  setData(document.body, { mover: !position.isOver && mover.toLowerCase(), activity });
  setData(byId("status"), { proof: value && proofOf(value) });
  setText(byId("turn"), words.turn(position));
  for (const node of document.querySelectorAll(".mover-name")) setText(node, mover);

  const quiet = showsScores ? "No score yet" : "Scores are hidden";
  const waiting = { choosing: "The solver is thinking…", idle: quiet }[activity] ?? "Analysing…";
  setText(byId("verdict"), value ? words.verdict(value) : showsScores ? waiting : quiet);
  const grounds = value && (position.isOver ? "The final score" : words.grounds(value));
  setText(byId("grounds"), grounds ?? "");

  const share = (score) => `${50 + (50 * score) / (Math.abs(score) + GAUGE_SCALE)}%`;
  const { style } = byId("gauge");
  style.setProperty("--lower", share(value?.lower ?? -1e6));
  style.setProperty("--upper", share(value?.upper ?? 1e6));
  style.setProperty("--guess", share(value ? guessOf(value) : 0));

  const isSearching = activity === "analyzing" && Boolean(analysis?.evaluation.timedOut);
  const isUnfinished = activity === "idle" && Boolean(analysis?.evaluation.timedOut);
  setText(byId("effort"), analysis && !position.isOver ? words.effort(analysis.evaluation) : "");
  setText(byId("search"), isSearching ? "Stop" : "Search longer");
  byId("search").hidden = !isSearching && !isUnfinished;
}

function drawPrompt({ position, taken, activity }, choices) {
  let prompt = STEPS[taken.length];
  if (choices.size === 1 && choices.has("pass")) prompt = "No move but to pass";
  if (activity === "choosing") prompt = "The solver is thinking…";
  setText(byId("prompt"), position.isOver ? "The game is over" : prompt);
  byId("undo-step").hidden = !taken.length;
  for (const step of ["pass", FINISH]) {
    const [button, choice] = [byId(step), choices.get(step)];
    button.hidden = !choice;
    button.ariaLabel = button.firstChild.textContent.trim() + words.spokenChoice(choice ?? {});
    drawScore(button.querySelector(".score"), choice, signOf(position.toMove));
  }
}

/** Rows are reused, so that the focus survives each report. */
function drawBestMoves(session) {
  const { position, analysis } = session;
  const list = byId("best-moves");
  while (list.children.length < BEST_MOVES) {
    const row = byId("best-move").content.firstElementChild.cloneNode(true);
    const button = row.querySelector("button");
    button.addEventListener("click", () => session.play(button.value));
    list.append(row);
  }
  for (const [index, button] of list.querySelectorAll("button").entries()) {
    const entry = analysis?.moves[index];
    button.parentElement.hidden = !entry;
    if (!entry) continue;
    const { move, value } = entry;
    button.value = move;
    button.ariaLabel = `Play ${move}${words.spokenChoice(entry)}`;
    setText(button.querySelector(".move"), move);
    const isProven = proofOf(value) === "score";
    setText(button.querySelector(".note"), isProven ? words.verdict(value) : words.range(value));
    drawScore(button.querySelector(".score"), entry, signOf(position.toMove), 1);
  }
  const line = analysis?.evaluation.line ?? [];
  byId("line").replaceChildren(...line.flatMap((move) => [element("span", {}, move), " "]));
}

let listed;

function drawMoveList(session) {
  const { record, position } = session;
  if (listed === record) return;
  listed = record;
  const list = byId("moves");
  const hadFocus = list.contains(document.activeElement);
  const buttons = record.moves.map((move, index) => {
    const side = words.sideName(signOf(position.toMove) * (-1) ** (record.ply - index));
    const button = element("button", { ariaLabel: `Move ${index + 1}, ${side}, ${move}` }, move);
    setData(button, { side: side.toLowerCase() });
    if (index + 1 === record.ply) button.ariaCurrent = "step";
    button.addEventListener("click", () => session.goTo(index + 1));
    return button;
  });
  list.replaceChildren(...buttons.map((button) => element("li", {}, button)));
  const current = buttons[record.ply - 1];
  list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
  if (hadFocus) current?.focus();
  for (const id of ["first", "back"]) byId(id).ariaDisabled = record.ply === 0;
  for (const id of ["forward", "last"]) byId(id).ariaDisabled = record.ply === record.moves.length;
}

/** Tells a screen reader of each move, and of the verdict once it has stopped changing. */
function announce({ record, position, analysis, activity }) {
  const move = record.moves[record.ply - 1];
  const mover = words.sideName(-signOf(position.toMove));
  setText(byId("said-move"), `${move ? `${mover} played ${move}. ` : ""}${words.turn(position)}.`);
  const value = activity === "idle" && analysis?.evaluation.value;
  setText(byId("said-verdict"), value ? `${words.verdict(value)}. ${words.grounds(value)}.` : "");
}
