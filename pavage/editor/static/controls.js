// Controls that are rebuilt as the spec changes, without disturbing whoever is using them.

import { button, element, named } from "./dom.js";

let isButtonDown = false;
let isNumberHalfTyped = false;

export const isControlInUse = () => isButtonDown || isNumberHalfTyped;

/** It is called after the click or the change that the release brings about. */
export function onControlReleased(listener) {
  for (const type of ["pointerup", "pointercancel", "change", "focusout"]) {
    addEventListener(type, () => setTimeout(listener));
  }
}

addEventListener("pointerdown", (event) => {
  isButtonDown = event.button === 0 && Boolean(event.target.closest("button, .check"));
});
for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, () => {
    isButtonDown = false;
  });
}

const lastFilledFrom = new WeakMap();

/** Rebuilds the children if their data has changed. The focus and its selection keep their place. */
export function refill(parent, data, build) {
  const summary = JSON.stringify(data);
  if (lastFilledFrom.get(parent) === summary) return;
  lastFilledFrom.set(parent, summary);
  const controls = () => [...parent.querySelectorAll("button, input, select")];
  const focused = controls().indexOf(document.activeElement);
  const { selectionStart = null, selectionEnd } = document.activeElement;
  parent.replaceChildren(...build(data).filter(Boolean));
  const heir = focused >= 0 ? (controls()[focused] ?? controls().at(-1)) : null;
  heir?.focus({ preventScroll: true });
  if (heir?.type === "text" && selectionStart !== null) {
    heir.setSelectionRange(selectionStart, selectionEnd);
  }
}

/** A number between − and +. `change` gets the new text, and may return false to refuse it. */
export function stepper(name, value, change) {
  const input = named(element("input", { value, autocomplete: "off" }), name);
  input.oninput = input.onblur = (event) => {
    isNumberHalfTyped = event.type === "input";
  };
  input.onchange = () => {
    isNumberHalfTyped = false;
    if (change(input.value.trim()) === false) input.value = value;
  };
  const step = (by) => () => {
    input.value = Math.max(1, (parseInt(input.value, 10) || 0) + by);
    change(input.value);
  };
  const less = named(button("−", step(-1)), `${name}: fewer`);
  const more = named(button("+", step(1)), `${name}: more`);
  return element("div", { className: "stepper" }, less, input, more);
}
