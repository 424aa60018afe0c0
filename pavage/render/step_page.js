// Steps through an explanation. The address holds the step, as in #step=12.
const data = JSON.parse(document.querySelector("main").dataset.steps);
const placements = data.placements.map(([row, column, endRow, endColumn, axis, wraps, domino]) => ({
  row, column, endRow, endColumn, axis, wraps,
  needs: [`${row},${column}`, `${endRow},${endColumn}`, ...(domino < 0 ? [] : [domino])],
}));
const byId = (id) => document.getElementById(id);
const slider = byId("at");
const items = [...document.querySelectorAll("main li")];
const opening = [...byId("now").childNodes];
const svg = document.querySelector("main svg");
const layer = document.createElementNS(svg.namespaceURI, "g");
// One unit is one cell, and the cell [row, column] has its middle at (column, row).
const shift = data.margin - 0.5;
layer.setAttribute("transform", `scale(${data.scale}) translate(${shift} ${shift})`);
svg.insertBefore(layer, svg.querySelector("text"));

// How far a shape starts past its first cell's middle, half its width, and its corners' radius.
const TILE = [-0.44, 0.44, 0.12], THIN_LINK = [0.34, 0.04, 0.04], LINK = [0.3, 0.08, 0.06];
const PAST_SEAM = 0.62; // from a cell's middle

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

function draw(kind, placement, [near, half, radius]) {
  const { row, column, endRow, endColumn, axis, wraps } = placements[placement];
  box(kind, row, column, axis, near, wraps ? PAST_SEAM : 1 - near, half, radius);
  if (wraps) box(kind, endRow, endColumn, axis, -PAST_SEAM, -near, half, radius);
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

// Inside an assumption only the steps that matter are told, so their `removed` is not all that
// is dead: so is whatever needs a cell or a domino that a laid tile has taken.
function stillPossible(frames) {
  const laid = [...data.given, ...frames.flatMap((frame) => frame.placed)];
  const taken = new Set(laid.flatMap((placement) => placements[placement].needs));
  const removed = new Set(frames.flatMap((frame) => frame.removed));
  return [...placements.keys()].filter((at) => !removed.has(at) && !placements[at].needs.some((need) => taken.has(need)));
}

function drawBoard(frames) {
  const now = frames.at(-1) ?? { cells: [], using: [], removed: [] };
  const failed = now.rule === "contradiction";
  layer.replaceChildren();
  for (const placement of data.given) draw("laid", placement, TILE);
  for (const frame of frames) {
    const kind = frame.rule === "suppose" ? "supposed" : frame === now ? "new" : frame.depth ? "follows" : "laid";
    for (const placement of frame.placed) draw(kind, placement, TILE);
  }
  for (const [row, column] of now.cells) {
    const radius = failed ? 0.38 : 0.32;
    box(failed ? "contradiction" : "focus", row, column, 0, -radius, radius, radius, radius);
  }
  for (const placement of stillPossible(frames)) draw("open", placement, THIN_LINK);
  // A domino with no place left is shown at each place that it once had.
  for (const placement of now.using) draw(failed ? "contradiction" : "using", placement, failed ? [-0.33, 0.33, 0.33] : LINK);
  for (const placement of now.removed) draw("removed", placement, LINK);
  drawHidden(frames.flatMap((frame) => frame.numbers));
}

// A hidden number is a question mark until a step finds it.
function drawHidden(found) {
  for (const [row, column] of data.hidden) {
    const number = found.find((known) => known[0] === row && known[1] === column)?.[2];
    const text = document.createElementNS(svg.namespaceURI, "text");
    text.setAttribute("class", number === undefined ? "hidden" : "found");
    // Browsers have a least font size, so it is written large and scaled down.
    text.setAttribute("transform", `translate(${column} ${row + 0.18}) scale(0.01)`);
    text.textContent = number ?? "?";
    layer.append(text);
  }
}

// The current sentence, under the suppositions that it depends on.
function tell(frames, count) {
  const suppositions = frames.slice(0, -1).filter((frame) => frame.rule === "suppose");
  const context = document.createElement("small");
  context.textContent = suppositions.map((frame) => items[data.frames.indexOf(frame)].firstChild.textContent).join("");
  byId("now").replaceChildren(...(count ? [context, ...items[count - 1].cloneNode(true).childNodes] : opening));
}

// Shows the board after this many steps, and marks the last of them in the list.
function showStep(count) {
  const frames = inForce(count);
  drawBoard(frames);
  tell(frames, count);
  items.forEach((item, at) => (item.ariaCurrent = at === count - 1 ? "step" : null));
  slider.value = count;
  byId("count").value = `${count} of ${items.length}`;
  byId("back").disabled = count === 0;
  byId("next").disabled = count === items.length;
}

function render(wanted) {
  const count = Math.max(0, Math.min(wanted, items.length));
  showStep(count);
  items.forEach((item, at) => (item.hidden = at >= count)); // later steps would give the solution away
  byId("steps").scrollTop = byId("steps").scrollHeight;
}

const saveStep = () => replaceAddress(`#step=${slider.value}`);

function go(wanted) {
  render(wanted);
  saveStep();
}

// A step that is picked from the list leaves the list as it is, and where it is on the screen.
function pick(count) {
  const listTop = () => byId("steps").getBoundingClientRect().top, before = listTop();
  showStep(count);
  saveStep();
  scrollBy(0, listTop() - before);
}

// A double click selects a word, so it takes back what its first click did.
let beforeClick = 0;
function onStepClick(event, count) {
  if (endsDrag(event) || event.shiftKey) return;
  if (event.detail > 1 && !getSelection().isCollapsed) return pick(beforeClick);
  if (event.detail < 2) beforeClick = Number(slider.value);
  pick(count);
}

const { width, height } = svg.viewBox.baseVal;
svg.style.cssText = `--width:${1.6 * width}px; --aspect:${width / height}`;
byId("board").append(zoomable(svg, Math.max(width, height) / data.scale));

const move = (by) => go(Number(slider.value) + by);
byId("back").addEventListener("click", () => move(-1));
byId("next").addEventListener("click", () => move(1));
slider.addEventListener("input", () => move(0));
items.forEach((item, at) => item.addEventListener("click", (event) => onStepClick(event, at + 1)));
document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
  if (by && event.target !== slider && !hasModifier(event) && !event.target.closest(".zoomed .view")) {
    event.preventDefault();
    move(by);
  }
});
followAddress((fields) => render(parseInt(fields.get("step")) || 0));
