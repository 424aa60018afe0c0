// Small pieces of page. Text only ever becomes text nodes, and never markup.

const SVG = "http://www.w3.org/2000/svg";
const TOAST_MILLISECONDS = 5000;

export const one = (selector) => document.querySelector(selector);
export const all = (selector) => [...document.querySelectorAll(selector)];

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function named(made, name) {
  made.setAttribute("aria-label", name);
  made.title = name;
  return made;
}

export const button = (text, onclick, className = "") =>
  element("button", { onclick, className }, text);

export function press(made, isPressed) {
  made.setAttribute("aria-pressed", isPressed);
  return made;
}

/** Shows this text there, or hides the element if there is none. */
export function say(selector, text) {
  Object.assign(one(selector), { textContent: text || "", hidden: !text });
}

function svg(tag, attributes) {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/** A piece, from the server's paths, with cells of at most so many pixels. */
export function figure({ bounds: [left, top, width, height], paths }, pixels) {
  const scale = Math.min(pixels, (4 * pixels) / height, (7 * pixels) / width);
  const [wide, high] = [width + 0.2, height + 0.2];
  const made = svg("svg", {
    class: "figure",
    "aria-hidden": true,
    viewBox: [left - 0.1, top - 0.1, wide, high].join(" "),
    width: wide * scale,
    height: high * scale,
  });
  made.append(...paths.map((path) => svg("path", path)));
  return made;
}

export const figures = (some, pixels) =>
  element("span", { className: "figures" }, ...some.map((each) => figure(each, pixels)));

let toastTimer;

export function toast(text) {
  say("#toast", text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => say("#toast", ""), TOAST_MILLISECONDS);
}

export const sentence = (text) => text[0].toUpperCase() + text.slice(1);
export const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
