// Small helpers over the DOM. Text only ever enters the page as text.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Leaves equal text alone, so that a selection survives and a screen reader stays quiet. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Sets data attributes, and removes those with no value. */
export function setData(node, data) {
  for (const [name, value] of Object.entries(data)) {
    if (value) node.dataset[name] = value;
    else delete node.dataset[name];
  }
}

/** Tells `listener` whether the pointer or the focus is on `node`, each time that changes. */
export function onPoint(node, listener) {
  for (const type of ["pointerenter", "focus"]) node.addEventListener(type, () => listener(true));
  for (const type of ["pointerleave", "blur"]) node.addEventListener(type, () => listener(false));
}

/** A click, but not the second of a double click or a held key's: those would move again. */
export function onPress(button, listener) {
  button.addEventListener("click", ({ detail }) => detail < 2 && listener());
  button.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
}
