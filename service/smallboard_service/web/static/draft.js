// A box that shows part of the game, until someone types in it. Their text then stays.

import { setData } from "./dom.js";

export class Draft {
  #box;
  #shown = "";
  #isTyped = false;

  constructor(box) {
    this.#box = box;
    box.addEventListener("input", ({ inputType }) => {
      this.#isTyped ||= inputType !== "insertFromPaste";
      setData(box, { edited: "true" });
    });
    // A paste takes the place of the text, unless someone is writing there or has selected a part.
    box.addEventListener("paste", () => {
      if (!this.#isTyped && box.selectionStart === box.selectionEnd) box.select();
    });
    box.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.discard();
    });
  }

  get isEdited() {
    return Boolean(this.#box.dataset.edited);
  }

  get text() {
    return this.#box.value.trim();
  }

  show(text) {
    this.#shown = text;
    if (!this.isEdited && this.#box.value !== text) this.#box.value = text;
  }

  discard = () => {
    this.#isTyped = false;
    setData(this.#box, { edited: undefined });
    this.show(this.#shown);
  };
}
