// Joins the session to the page: the controls, the keys and the address bar.

import { setToken } from "./api.js";
import { Board, rowsOf } from "./board.js";
import { FINISH } from "./choices.js";
import { byId, setData, setText } from "./dom.js";
import { drawPanels, drawProblem } from "./panels.js";
import { newRecord, replaces, toFragment } from "./record.js";
import { Session } from "./session.js";

const NOTICE_MILLISECONDS = 2000;

const session = new Session(draw);
const board = new Board(byId("board"), (cell) => session.choose(cell));
const setup = byId("setup").elements;
const settings = byId("settings").elements;
let shown = {};

function draw() {
  drawProblem(session);
  const { record, position, choices, problem } = session;
  if (!position) return;
  board.draw(session, choices);
  drawPanels(session, choices);
  if (position === shown.position) return;
  fillControls(record, position);
  // A bad link stays in the address bar, to be mended.
  if (problem?.what !== "link") writeAddress(record);
  shown = { record, position };
}

/** A game that is replaced stays in the browser's history. */
function writeAddress(record) {
  const isNew = shown.record && replaces(record, shown.record);
  history[isNew ? "pushState" : "replaceState"](null, "", toFragment(record));
}

function fillControls(record, position) {
  const rows = rowsOf(position);
  setData(document.body, { game: record.game });
  setup.game.value = record.game;
  setup.width.value = rows[0].length;
  setup.height.value = rows.length;
  setup.drops.value = position.position.drops ?? "";
  setup.slide.value = record.slide ?? "required";
  // A position that was refused stays too.
  if (session.problem?.what !== "position") byId("position").value = position.position.text;
}

function startGame(changed) {
  const { game, drops, slide } = session.record;
  const start = `${setup.width.value}x${setup.height.value}`;
  const fields = {
    game: { game: setup.game.value },
    width: { game, start, slide },
    height: { game, start, slide },
    drops: { game, start, drops: setup.drops.valueAsNumber || undefined },
    slide: { game, start, slide: setup.slide.value },
  };
  session.open(newRecord(fields[changed] ?? { game, start, drops, slide }));
}

async function copy(text, what) {
  let notice = `${what} copied`;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Browsers keep the clipboard from pages that are neither local nor served over TLS.
    notice = "Select it and copy by hand";
  }
  setText(byId("notice"), notice);
  setTimeout(() => setText(byId("notice"), ""), NOTICE_MILLISECONDS);
}

const clicks = {
  "new-game": () => startGame(),
  pass: () => session.choose("pass"),
  [FINISH]: () => session.choose(FINISH),
  "undo-step": () => session.undoStep(),
  first: () => session.goTo(0),
  back: () => session.step(-1),
  forward: () => session.step(1),
  last: () => session.goTo(Infinity),
  search: () => (session.activity === "idle" ? session.searchLonger() : session.stop()),
  retry: () => session.retry(),
  dismiss: () => session.dismiss(),
  "copy-position": () => copy(session.position.position.text, "Position"),
  "copy-link": () => copy(new URL(toFragment(session.record), location).href, "Link"),
};
for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", action);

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
  if (target.reportValidity()) startGame(target.name);
});
byId("settings").addEventListener("change", () => {
  session.configure({ solverSide: settings.solver.value, showsScores: settings.scores.checked });
});
byId("position").addEventListener("focus", (event) => event.target.select());
// The box is a textarea, as an input would drop the line ends of a pasted board.
byId("position").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});
byId("position-form").addEventListener("submit", () => {
  const start = byId("position").value.trim();
  session.open(newRecord({ ...session.record, start }), { what: "position" });
});
byId("token-form").addEventListener("submit", () => {
  setToken(byId("token").value.trim());
  session.retry();
});

addEventListener("hashchange", () => {
  shown.record = undefined; // the history has this link already
  session.openLink(location.hash);
});
session.openLink(location.hash);
