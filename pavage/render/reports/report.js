"use strict";
// Lists a batch's jobs, and draws one from its sketch (see sketch.py) when it is opened.
const byId = (id) => document.getElementById(id);
const jobs = JSON.parse(byId("data").textContent);
const style = JSON.parse(byId("style").textContent);
const place = new Map(jobs.map((job, index) => [job.job, index]));
const DIGITS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+- #.";
const [OUTSIDE, HOLE, EMPTY] = [64, 65, 66];
const [DOWN, UP, RIGHT, LEFT, NEXT, PREVIOUS] = [1, 2, 4, 8, 16, 32];
const INK = "#22303c";
const PAGE = 50;

class Picture {
  constructor() {
    this.paths = new Map(); // one path for each colour and width, in the order of first use
    this.texts = [];
  }
  add(attributes, data) {
    const key = JSON.stringify(attributes);
    this.paths.set(key, (this.paths.get(key) || "") + data);
  }
  box(x, y, fill) {
    this.add({ fill, "shape-rendering": "crispEdges" }, `M${x} ${y}h1v1h-1z`);
  }
  polygon(points, fill) {
    this.add({ fill }, `M${points.join("L")}z`);
  }
  line(from, to, stroke, width, kind = "mark") {
    this.add({ stroke, "stroke-width": width, class: kind }, `M${from}L${to}`);
  }
  label([x, y], text, size, fill = INK) {
    this.texts.push([{ x, y: y + 0.35 * size, "font-size": size, fill }, text]);
  }
  svg(width, height) {
    const make = (tag, attributes, text = "") => {
      const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
      for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
      node.textContent = text;
      return node;
    };
    const svg = make("svg", {
      viewBox: `0 0 ${width} ${height}`, width: 44 * width, role: "img",
      "stroke-linecap": "round", "text-anchor": "middle",
    });
    const order = (key) => ["crispEdges", "grid", "wall", ""].findIndex((kind) => key.includes(kind));
    for (const [key, d] of [...this.paths].sort(([a], [b]) => order(a) - order(b))) {
      svg.append(make("path", { ...JSON.parse(key), d }));
    }
    for (const [attributes, text] of this.texts) svg.append(make("text", attributes, text));
    return svg;
  }
}

function fillOf(job, code, cell, parity) {
  const { paint, marks = {} } = job.sketch;
  if (marks.fills && marks.fills[cell] !== ".") return marks.palette[marks.fills.charCodeAt(cell) - 97];
  if (code >= OUTSIDE) return code === HOLE ? style.HOLE_COLOUR : style.FREE;
  if (job.numbers) return style.PALE;
  if (paint) return style.PIECE_COLOURS[DIGITS.indexOf(paint[cell])];
  if (code & (NEXT | PREVIOUS)) return style.DOMINO_COLOURS[4];
  const first = code & (DOWN | RIGHT) ? parity : 1 - parity;
  return style.DOMINO_COLOURS[(code & (DOWN | UP) ? 2 : 0) + 1 - first];
}

function drawLayer(picture, job, layer, left, top) {
  const { size, cells, marks = {} } = job.sketch;
  const [rows, columns, layers = 1] = size;
  const index = (r, c) => (r * columns + c) * layers + layer;
  const codeAt = (r, c) => {
    if (r < 0 || c < 0 || r >= rows || c >= columns) return OUTSIDE;
    return cells ? DIGITS.indexOf(cells[index(r, c)]) : EMPTY;
  };
  // The point so far along an axis of the board, and so far across it.
  const at = (axis, along, across) => (axis ? [left + along, top + across] : [left + across, top + along]);
  for (let r = 0; r < rows; r++) {
    for (let c = 0; c < columns; c++) {
      const code = codeAt(r, c), x = left + c, y = top + r;
      if (code === OUTSIDE) continue;
      picture.box(x, y, fillOf(job, code, index(r, c), (r + c + layer) % 2));
      const sides = [
        [UP, codeAt(r - 1, c), [x, y], [x + 1, y]], [DOWN, codeAt(r + 1, c), [x, y + 1], [x + 1, y + 1]],
        [LEFT, codeAt(r, c - 1), [x, y], [x, y + 1]], [RIGHT, codeAt(r, c + 1), [x + 1, y], [x + 1, y + 1]],
      ];
      for (const [bit, beyond, from, to] of sides) {
        if (code < OUTSIDE ? !(code & bit) : beyond !== code) picture.line(from, to, INK, 0.07, "wall");
        else if (code === EMPTY) picture.line(from, to, style.GRID, 0.03, "grid");
      }
      for (const [bit, way] of code < OUTSIDE ? [[NEXT, 1], [PREVIOUS, -1]] : []) {
        const [tip, base] = [x + 0.5 + 0.42 * way, x + 0.5 + 0.27 * way];
        if (code & bit) picture.polygon([[tip, y + 0.5], [base, y + 0.38], [base, y + 0.62]], INK);
      }
      const text = String(marks.labels?.[index(r, c)] || (job.numbers?.[r][c] ?? ""));
      if (text) picture.label([x + 0.5, y + 0.5], text, Math.min(0.52, 1.25 / text.length));
    }
  }
  const surface = style.SURFACES[job.spec.topology];
  let number = 0;
  for (const axis of [...surface.glued].reverse()) {
    const colour = style.SEAM_COLOURS[axis], depth = size[axis], length = size[1 - axis];
    const twisted = surface.twisted.includes(axis);
    for (const [side, way] of [[-0.85, 1], [depth + 0.85, twisted ? -1 : 1]]) {
      picture.line(at(axis, side, 0), at(axis, side, length), colour, 0.05);
      const [tip, base] = [length / 2 + 0.22 * way, length / 2 - 0.18 * way];
      picture.polygon([at(axis, side, tip), at(axis, side - 0.18, base), at(axis, side + 0.18, base)], colour);
    }
    for (let along = 0; along < length; along++) {
      const code = axis ? codeAt(along, depth - 1) : codeAt(depth - 1, along);
      if (code >= OUTSIDE || !(code & (axis ? RIGHT : DOWN))) continue;
      number++; // both halves of a wrapped tile get a stub with this number
      for (const [edge, way, across] of [[depth, 1, along], [0, -1, twisted ? length - 1 - along : along]]) {
        const ends = [[edge, 0.12], [edge + 0.55 * way, 0.2], [edge + 0.55 * way, 0.8], [edge, 0.88]];
        picture.polygon(ends.map(([a, b]) => at(axis, a, across + b)), colour);
        picture.label(at(axis, edge + 0.28 * way, across + 0.5), number, 0.36, "#fff");
      }
    }
  }
  for (const [axis, position, text, colour] of marks.lines || []) {
    picture.line(at(axis, position, 0), at(axis, position, size[1 - axis] + 0.15), colour, 0.09);
    if (text) picture.label(at(axis, position, size[1 - axis] + 0.45), text, 0.45, colour);
  }
}

function draw(job) {
  const [rows, columns, layers = 1] = job.sketch.size;
  const margin = job.spec.topology === "plane" ? 0.8 : 1.3;
  const abreast = layers * columns <= 24 ? layers : Math.ceil(Math.sqrt((layers * rows) / columns));
  const [wide, high] = [columns + 2 * margin, rows + 2 * margin];
  const picture = new Picture();
  for (let layer = 0; layer < layers; layer++) {
    const [left, top] = [(layer % abreast) * wide + margin, Math.floor(layer / abreast) * high + margin];
    drawLayer(picture, job, layer, left, top);
    if (layers > 1) picture.label([left + columns / 2, top - margin + 0.3], `layer ${layer + 1}`, 0.35);
  }
  return picture.svg(wide * abreast, high * Math.ceil(layers / abreast));
}

function answerOf(job, longest = Infinity) {
  const count = job.count?.length > longest ? `of ${job.count.length} digits` : job.count;
  return [
    job.status,
    job.objective && `objective ${job.objective}`,
    job.bound && job.status !== "optimal" && `bound ${job.bound}`,
    count && `count ${count}`,
    job.unique !== undefined && (job.unique ? "unique" : "not unique"),
  ].filter(Boolean).join(", ");
}

let opened = 0;
function show(index) {
  const job = jobs[index];
  if (!job) return;
  opened = index;
  byId("name").textContent = job.name;
  const how = [`job ${job.job}`, job.backend, job.seconds !== undefined && `${job.seconds} s`];
  const proof = job.certificate ? `; certificate: ${job.certificate}` : "";
  byId("answer").textContent = `${answerOf(job)}${proof} (${how.filter(Boolean).join(", ")})`;
  byId("reason").textContent = job.reason || "";
  byId("spec").textContent = job.spec ? JSON.stringify(job.spec) : "See results.jsonl.";
  const missing = "No picture here. `pavage draw` takes this job's line of results.jsonl.";
  byId("picture").replaceChildren(job.sketch ? draw(job) : job.mark === "!" ? "" : missing);
  if (!byId("detail").open) byId("detail").showModal();
}

let first = 0;
function list(start) {
  const phrase = byId("search").value.trim().toLowerCase(), status = byId("status").value;
  const text = (job) => `${job.name} ${answerOf(job)} ${job.certificate || ""} ${job.backend}`.toLowerCase();
  const found = jobs.filter((job) => (!status || job.status === status) && (!phrase || text(job).includes(phrase)));
  first = start;
  const body = byId("jobs").tBodies[0];
  body.replaceChildren();
  for (const job of found.slice(first, first + PAGE)) {
    const row = body.insertRow(), button = document.createElement("button");
    row.dataset.job = button.textContent = job.job;
    for (const value of [button, job.name, answerOf(job, 30), job.certificate, job.backend, job.seconds?.toFixed(4)]) {
      row.insertCell().append(value ?? "");
    }
    row.firstChild.className = row.lastChild.className = "n";
  }
  const last = Math.min(first + PAGE, found.length), unlisted = style.TOTAL - jobs.length;
  byId("shown").textContent = (last ? `${first + 1}–${last} of ${found.length}` : "no jobs match")
    + (unlisted ? `; ${unlisted} more are only in results.csv` : "");
  byId("earlier").disabled = !first;
  byId("later").disabled = last >= found.length;
}

for (const status of new Set(jobs.map((job) => job.status))) byId("status").add(new Option(status));
byId("search").oninput = byId("status").onchange = () => list(0);
byId("earlier").onclick = () => list(first - PAGE);
byId("later").onclick = () => list(first + PAGE);
byId("before").onclick = () => show(opened - 1);
byId("after").onclick = () => show(opened + 1);
byId("close").onclick = () => byId("detail").close();
document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-job]");
  if (target) show(place.get(Number(target.dataset.job)));
});
list(0);
