// What the page says where the tables leave a position in doubt, and the command that goes on.

import { textOf, usualDrops } from "./notation.js";

const CASES = {
  noTable: ["No table for this board", "This site has no table for this size and these rules."],
  past: ["Past the edge of the tables", "This position is past the edge of the tables."],
  onALine: [
    "Past the edge, on a stored line",
    "Past the edge of the tables, only one line is known.",
  ],
  atTheEdge: ["At the edge of the tables", "The tables end here, and have no move to give."],
  partly: ["From a table of solved positions", "The tables do not give every move an exact score."],
};

/** `tables` are the catalogue's entries for the game's board. */
export function edgeOf(game, komi, tables, { isListed, goesOn, hasLine }) {
  let reason = hasLine ? "onALine" : "past";
  if (isListed) reason = goesOn ? "partly" : "atTheEdge";
  const [brief, text] = CASES[tables.length ? reason : "noTable"];
  const files = tables.filter(({ isInstalled }) => !isInstalled).map(({ file }) => file);
  const needs = files.length ? "smallboard and this site’s downloads" : "smallboard";
  return {
    brief,
    text: `${text} With ${needs}, this command searches on:`,
    command: commandFor(game, komi, files),
  };
}

function commandFor({ positions: [start], moves }, komi, files) {
  const { game, drops, slide, width, height, cells, mover, passes } = start;
  const isEmpty = !cells.some(Boolean) && mover > 0 && !passes;
  const words = ["smallboard", "analyze", game, isEmpty ? `${width}x${height}` : textOf(start)];
  if (drops && drops !== usualDrops(start)) words.push("--drops", drops);
  if (slide && slide !== "required") words.push("--slide", slide);
  if (komi) words.push("--komi", komi);
  if (moves.length) words.push("--moves", moves.join(" "));
  words.push(...files.flatMap((file) => ["--table", file]));
  // No word can hold anything else that a shell would read.
  return words.map((word) => (String(word).includes(" ") ? `"${word}"` : word)).join(" ");
}
