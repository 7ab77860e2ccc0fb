// Draws one score, wherever it stands: a figure, a colour, and how much of it is proven.

import { guessOf, proofOf } from "./choices.js";
import { setData, setText } from "./dom.js";
import { figure } from "./words.js";

// Margins from this size up get the strongest colour.
const WIDE_MARGIN = 10;

const shown = (value, decimals) => Number(guessOf(value).toFixed(decimals));

/** `sign` is the mover's: the colour says what the score means for that side. Without it, none. */
export function drawScore(node, { value, best } = {}, sign, decimals = 0) {
  const proof = value && proofOf(value);
  if (proof === "unknown") return drawScore(node);
  const hasColour = value && sign && proof !== "bounds";
  const margin = hasColour ? sign * (shown(value, decimals) - value.komi) : 0;
  const result = ["loss", "draw", "win"][Math.sign(margin) + 1];
  setData(node, { proof, result: hasColour && result, best });
  node.style.setProperty("--strength", Math.min(Math.abs(margin) / WIDE_MARGIN, 1));
  setText(node.querySelector(".figure"), value ? figure(value, decimals) : "");
}
