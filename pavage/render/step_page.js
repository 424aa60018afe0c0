"use strict";
const data = JSON.parse(document.querySelector("main").dataset.steps);
const slider = document.getElementById("at");
const items = [...document.querySelectorAll("main li")];
const svg = document.querySelector("main svg");
const layer = document.createElementNS(svg.namespaceURI, "g");
// One unit is one cell, and the cell [row, column] has its middle at (column, row).
const shift = data.margin - 0.5;
layer.setAttribute("transform", `scale(${data.scale}) translate(${shift} ${shift})`);
svg.insertBefore(layer, svg.querySelector("text"));

function box(kind, row, column, axis, from, to, half, radius) {
  const [x, y, width, height] = axis
    ? [column + from, row - half, to - from, 2 * half]
    : [column - half, row + from, 2 * half, to - from];
  const shape = document.createElementNS(svg.namespaceURI, "rect");
  for (const [name, value] of Object.entries({ class: kind, x, y, width, height, rx: radius })) {
    shape.setAttribute(name, value);
  }
  layer.append(shape);
}

// A placement from `near` past one cell's middle to the same short of the other's.
function draw(kind, placement, near, half, radius) {
  const [row, column, endRow, endColumn, axis, wraps] = data.placements[placement];
  box(kind, row, column, axis, near, wraps ? 0.62 : 1 - near, half, radius);
  if (wraps) box(kind, endRow, endColumn, axis, -0.62, -near, half, radius);
}

// The steps that hold at this point: a refuted assumption takes its consequences with it.
function inForce(count) {
  const frames = [];
  for (const frame of data.frames.slice(0, count)) {
    while (frames.length && frames.at(-1).depth > frame.depth) frames.pop();
    frames.push(frame);
  }
  return frames;
}

function show(wanted) {
  const count = Math.max(0, Math.min(wanted, items.length));
  const frames = inForce(count);
  const now = frames.at(-1) ?? { cells: [], using: [], removed: [] };
  const gone = new Set([...data.given, ...data.taken]);
  layer.replaceChildren();
  for (const placement of data.given) draw("laid", placement, -0.44, 0.44, 0.12);
  for (const frame of frames) {
    const kind = frame.depth ? "supposed" : frame === now ? "new" : "laid";
    for (const placement of frame.placed) draw(kind, placement, -0.44, 0.44, 0.12);
    for (const placement of [...frame.placed, ...frame.removed]) gone.add(placement);
  }
  for (const [row, column] of now.cells) box("focus", row, column, 0, -0.32, 0.32, 0.32, 0.32);
  data.placements.forEach((_, at) => gone.has(at) || draw("open", at, 0.34, 0.04, 0.04));
  for (const placement of now.using) draw("using", placement, 0.3, 0.08, 0.06);
  for (const placement of now.removed) draw("removed", placement, 0.3, 0.08, 0.06);

  items.forEach((item, at) => {
    item.hidden = at >= count; // later steps would give the solution away
    item.ariaCurrent = at === count - 1 ? "step" : null;
  });
  const list = document.querySelector("main > div");
  list.scrollTop = list.scrollHeight;
  slider.value = count;
  document.getElementById("count").value = `${count} of ${items.length}`;
  document.getElementById("start").hidden = count > 0;
  document.getElementById("back").disabled = count === 0;
  document.getElementById("next").disabled = count === items.length;
}

const move = (by) => show(Number(slider.value) + by);
document.getElementById("back").addEventListener("click", () => move(-1));
document.getElementById("next").addEventListener("click", () => move(1));
slider.addEventListener("input", () => move(0));
items.forEach((item, at) => item.addEventListener("click", () => show(at + 1)));
document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
  if (by && event.target !== slider && !event.altKey && !event.metaKey) {
    event.preventDefault();
    move(by);
  }
});
show(0);
