// The game's numbered moves with what a review says of each, and the variation being tried.

import { proofOf, signOf } from "./choices.js";
import { byId, element, onPoint, setData } from "./dom.js";
import { forkOf, hasVariation } from "./record.js";
import { mistakeOf } from "./review.js";
import { drawScore } from "./score.js";
import * as words from "./words.js";

let drawn = {};

export function drawMoves(session) {
  const { record, review } = session;
  if (record === drawn.record && review === drawn.review) return;
  const isNewRecord = record !== drawn.record;
  drawn = { record, review }; // first, as moving the focus can start another drawing
  if (isNewRecord) drawLists(session);
  for (const [index, row] of [...byId("moves").children].entries()) {
    const reviewed = review?.moves[index];
    setData(row, { mistake: reviewed && mistakeOf(reviewed) });
    const value = reviewed && likeliest(reviewed.after);
    drawScore(row.querySelector(".score"), { value }, undefined, 1);
    row.querySelector("button").title = reviewed ? words.cost(reviewed) : "";
  }
}

/** The score or else its estimate, but never a bound, so that the rows differ by their costs. */
function likeliest(value) {
  return proofOf(value) === "score" ? value : { ...value, lower: -Infinity, upper: Infinity };
}

function drawLists(session) {
  const { record, position } = session;
  const { moves, line, ply } = record;
  const fork = forkOf(record);
  const hadFocus = document.activeElement.matches(".moves button");

  const rowsOf = (list, from, go) =>
    list.slice(from).map((move, index) => {
      const number = from + index + 1;
      const side = words.sideName(signOf(position.toMove) * (-1) ** (ply - number + 1));
      const button = element("button", { ariaLabel: `Move ${number}, ${side}, ${move}` }, move);
      const isCurrent = number === ply && (list === line || ply <= fork);
      if (isCurrent) button.ariaCurrent = "step";
      button.addEventListener("click", () => go(number));
      if (!isCurrent) onPoint(button, (isOn) => session.point(isOn && list.slice(0, number)));
      const stone = element("span", { className: "number", ariaHidden: true }, number);
      setData(stone, { side: side.toLowerCase() });
      const figure = element("span", { className: "figure" });
      return element("li", {}, stone, button, element("span", { className: "score" }, figure));
    });
  byId("moves").replaceChildren(...rowsOf(moves, 0, (number) => session.goToGame(number)));
  byId("tried").replaceChildren(...rowsOf(line, fork, (number) => session.goTo(number)));
  byId("variation").hidden = !hasVariation(record);

  scrollToRow(byId("moves"), Math.min(ply, fork) - 1);
  scrollToRow(byId("tried"), ply - fork - 1);
  if (hadFocus) document.querySelector(".moves [aria-current]")?.focus({ preventScroll: true });
  for (const id of ["first", "back"]) byId(id).ariaDisabled = ply === 0;
  for (const id of ["forward", "last"]) byId(id).ariaDisabled = ply === line.length;
}

/** Only if it is out of sight, so that the list stays put under the pointer. */
function scrollToRow(list, index) {
  const { offsetTop = 0, offsetHeight = 0 } = list.children[index] ?? {};
  const least = offsetTop + offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, least), offsetTop);
}
