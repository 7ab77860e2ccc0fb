// A box that shows part of the game, until someone types in it. Their text then stays.

import { setData } from "./dom.js";

export class Draft {
  #box;
  #shown = "";

  constructor(box) {
    this.#box = box;
    box.addEventListener("input", () => setData(box, { edited: "true" }));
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
    setData(this.#box, { edited: undefined });
    this.show(this.#shown);
  };
}
