// Joins the session to the page: the controls, the keys and the address bar.

import { setToken } from "./api.js";
import { Board } from "./board.js";
import { FINISH } from "./choices.js";
import { byId, onPoint, onPress, setData, setText } from "./dom.js";
import { Draft } from "./draft.js";
import { drawMoves } from "./moves.js";
import { drawPanels, drawProblem } from "./panels.js";
import {
  forkOf,
  fragmentIn,
  fromFragment,
  newRecord,
  replaces,
  rowsOf,
  startsEmpty,
  toFragment,
} from "./record.js";
import { drawReview, plyAt } from "./review.js";
import { Session } from "./session.js";
import { restoreSettings, watchSettings } from "./settings.js";
import { site } from "./source.js";
import { startOf } from "./words.js";

const NOTICE_MILLISECONDS = 2000;

const solverInLink = new URLSearchParams(location.hash.slice(1)).get("solver");
const session = new Session(restoreSettings(solverInLink), draw);
const pointAtStep = (step) => session.pointAtNext(session.choices.get(step)?.lead);
const board = new Board(byId("board"), {
  onChoose: (cell) => session.choose(cell),
  onPoint: pointAtStep,
});
const setup = byId("setup").elements;
const drafts = {
  drops: new Draft(setup.drops),
  komi: new Draft(setup.komi),
  position: new Draft(byId("position")),
  moves: new Draft(byId("record")),
};
let shown = {};

function draw() {
  const focused = document.querySelector(":focus-visible");
  drawProblem(session);
  const { record, position, choices, problem, activity } = session;
  if (!position) return;
  board.draw(session, choices);
  drawPanels(session, choices);
  drawMoves(session);
  drawReview(session);
  if (focused?.isConnected && !focused.checkVisibility()) board.focus();
  // Until the server has judged them, the controls show what was asked for.
  if (activity === "opening") return;
  if (problem !== shown.problem && problem && !problem.what) discardOptions();
  if (position === shown.position && problem === shown.problem) return;
  fillControls(record, position);
  // A bad link stays in the address bar, to be mended.
  if (problem?.what !== "link") writeAddress(record);
  shown = { position, problem };
}

/** Whatever the address holds that `record` does not stays in the browser's history. */
function writeAddress(record) {
  const { isPlayed } = record;
  let isNew = true;
  try {
    isNew = replaces(record, fromFragment(location.hash));
  } catch {
    // A link that cannot be read stays too.
  }
  history[isNew ? "pushState" : "replaceState"]({ isPlayed }, "", toFragment(record));
}

function fillControls(record, position) {
  const rows = rowsOf(position);
  setData(document.body, { game: record.game });
  setup.game.value = record.game;
  setup.width.value = rows[0].length;
  setup.height.value = rows.length;
  setup.slide.value = record.slide ?? "required";
  drafts.drops.show(String(position.position.drops ?? ""));
  drafts.komi.show(String(record.komi));
  drafts.position.show(position.position.text);
  drafts.moves.show(record.moves.join(" "));
  setText(byId("start"), `Moves are played from ${startOf(record, position)}.`);
}

function discardDrafts() {
  for (const draft of Object.values(drafts)) draft.discard();
}

function discardOptions() {
  drafts.drops.discard();
  drafts.komi.discard();
}

/** Starts again after a control has `changed`, and keeps all that the others say. */
function startGame(changed) {
  const { wanted } = session;
  const game = setup.game.value;
  let start = `${setup.width.value}x${setup.height.value}`;
  if (["game", "drops", "slide"].includes(changed) && !startsEmpty(wanted)) start = wanted.start;
  // An option that nobody chose is left unset, so that it follows the size.
  const drops = drafts.drops.isEdited ? drafts.drops.text || undefined : wanted.drops;
  const slide = changed === "slide" ? setup.slide.value : wanted.slide;
  const option = game === "wong" ? { drops } : { slide };
  session.open(newRecord({ game, start, ...option, komi: wanted.komi }), {
    what: start === wanted.start && !startsEmpty(wanted) ? "position under those rules" : "game",
    mayResume: true,
    onOpen: changed ? drafts.drops.discard : discardDrafts,
  });
}

function workReview() {
  if (session.isReviewing) session.stopReview();
  else if (session.review) session.closeReview();
  else session.startReview();
}

async function copy(text, what, place = byId("notice")) {
  let notice = `${what} copied`;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Browsers keep the clipboard from pages that are neither local nor served over TLS.
    notice = "Select it and copy by hand";
  }
  setText(place, notice);
  setTimeout(() => setText(place, ""), NOTICE_MILLISECONDS);
}

const clicks = {
  "new-game": () => startGame(),
  "undo-step": () => session.undoStep(),
  first: () => session.goTo(0),
  back: () => session.step(-1),
  forward: () => session.step(1),
  last: () => session.goTo(Infinity),
  search: () => (session.activity === "idle" ? session.searchLonger() : session.stop()),
  retry: () => session.retry(),
  dismiss: () => {
    discardOptions();
    session.dismiss();
  },
  "review-action": workReview,
  "finish-review": () => session.startReview(),
  "to-rules": () => {
    byId("rules").open = true;
    byId("rules").querySelector("summary").focus();
    byId("rules").scrollIntoView({ block: "nearest" });
  },
  graph: (event) => session.goToGame(plyAt(event, session.review)),
  "losing-move": ({ target }) => session.goToGame(Number(target.value)),
  "biggest-mistake": ({ target }) => session.goToGame(Number(target.value)),
  "leave-variation": () => session.goToGame(forkOf(session.record)),
  "adopt-variation": () => session.adoptVariation(),
  "copy-moves": () => copy(session.record.moves.join(" "), "Moves"),
  "copy-position": () => copy(session.position.position.text, "Position"),
  "copy-command": () => copy(session.edge.command, "Command", byId("edge-notice")),
  "copy-link": () => copy(new URL(toFragment(session.record), location).href, "Link"),
};
for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", action);
for (const step of ["pass", FINISH]) {
  onPress(byId(step), () => session.choose(step));
  onPoint(byId(step), (isOn) => pointAtStep(isOn && step));
}
onPress(byId("solver-move"), () => session.letSolverMove());

const keys = {
  ArrowLeft: clicks.back,
  ArrowRight: clicks.forward,
  Home: clicks.first,
  End: clicks.last,
  Escape: clicks["undo-step"],
};
addEventListener("keydown", (event) => {
  const isTaken = event.defaultPrevented || event.target.matches("input, select, textarea");
  if (isTaken || event.altKey || event.ctrlKey || event.metaKey || !(event.key in keys)) return;
  event.preventDefault();
  keys[event.key]();
});

addEventListener("submit", (event) => event.preventDefault());
byId("setup").addEventListener("change", ({ target }) => {
  if (target === setup.komi) session.openKomi(drafts.komi.text, drafts.komi.discard);
  else startGame(target.name);
});
watchSettings({
  onChange: (settings) => session.configure(settings),
  onSide: () => session.handOver(),
});
// The boxes are textareas, as an input would drop the line ends of a pasted board.
for (const box of document.querySelectorAll("textarea")) {
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    box.form.requestSubmit();
  });
}
for (const [form, draft, open] of [
  ["position-form", drafts.position, session.openPosition],
  ["record-form", drafts.moves, session.openMoves],
]) {
  byId(form).addEventListener("submit", () => {
    const fragment = fragmentIn(draft.text);
    if (fragment) session.openLink(fragment, { onOpen: discardDrafts });
    else open.call(session, draft.text, draft.discard);
  });
}
byId("token-form").addEventListener("submit", ({ target }) => {
  setToken(byId("token").value.trim());
  target.reset();
  session.retry();
});

// Not hashchange, which comes later: a reply that arrived first would write over the new address.
addEventListener("popstate", () => {
  discardDrafts();
  session.openLink(location.hash, { isPlayed: history.state?.isPlayed });
});

if (site) {
  setData(document.body, { site: "true" });
  document.title = `${site.title}: analysis board`;
  byId("home").href = "../";
  setText(byId("home-title"), site.title);
}
// A reload goes on with a game against the solver, and adds nothing to any other.
const isPlayed = history.state?.isPlayed;
session.openLink(location.hash || (site?.link ?? ""), {
  isPlayed,
  mayResume: isPlayed || solverInLink,
});
