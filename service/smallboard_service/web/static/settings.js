// The opponent, and whether scores show. They outlast a reload, and the address omits them.

import { byId } from "./dom.js";

const STRONGEST = "5";
const SIDES = new Map([
  ["black", "SIDE_BLACK"],
  ["white", "SIDE_WHITE"],
  ["neither", ""],
]);
const { elements } = byId("settings");
const { solver, strength, slack, seed, scores } = elements;

/** `side` is the one that a link gives the solver, if any. */
export function restoreSettings(side) {
  const saved = JSON.parse(sessionStorage.getItem("settings")) ?? {};
  saved.solver = SIDES.get(side) ?? saved.solver;
  for (const field of elements) field[stateOf(field)] = saved[field.name] ?? field[stateOf(field)];
  return saveSettings();
}

/** `onChange` gets the settings, and `onSide` hears that the choice of the solver's side is made. */
export function watchSettings({ onChange, onSide }) {
  // Keys go through the sides one by one, so with them only Enter or Tab makes the choice.
  let [isByKey, isUnmade] = [false, false];
  const make = () => {
    isUnmade = false;
    onSide();
  };
  solver.addEventListener("keydown", (event) => {
    isByKey = true;
    setTimeout(() => (isByKey = false));
    if (!isUnmade || !["Enter", "Tab"].includes(event.key)) return;
    if (event.key === "Enter") event.preventDefault();
    make();
  });
  byId("settings").addEventListener("change", ({ target }) => {
    if (!target.reportValidity()) return;
    onChange(saveSettings());
    if (target === solver && isByKey) isUnmade = true;
    else if (target === solver) make();
  });
}

/** Returns them as a Session takes them. */
function saveSettings() {
  slack.disabled = strength.value !== STRONGEST;
  const usable = [...elements].filter((field) => field.validity.valid);
  const saved = Object.fromEntries(usable.map((field) => [field.name, field[stateOf(field)]]));
  sessionStorage.setItem("settings", JSON.stringify(saved));
  const numbers = [strength, slack, seed].filter((field) => saved[field.name] && !field.disabled);
  return {
    solverSide: solver.value,
    showsScores: scores.checked,
    opponent: Object.fromEntries(numbers.map(({ name, value }) => [name, Number(value)])),
  };
}

function stateOf(field) {
  return field.type === "checkbox" ? "checked" : "value";
}
