// The opponent, and whether scores show. They outlast a reload, and are no part of a link.

import { byId } from "./dom.js";

const STRONGEST = "5";
const { elements } = byId("settings");
const { solver, strength, slack, seed, scores } = elements;

export function restoreSettings() {
  const saved = JSON.parse(sessionStorage.getItem("settings")) ?? {};
  for (const field of elements) field[stateOf(field)] = saved[field.name] ?? field[stateOf(field)];
  return saveSettings();
}

/** Returns them as a Session takes them. */
export function saveSettings() {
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
