// Replays the figures of a scene as SVG, as svg.py does. sketch.py describes what this reads.
const CELL_PIXELS = 44;

function svgNode(tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

// For each kind of shape: its outline when moved by dx, dy, and the attributes of its path.
const SHAPES = {
  Boxes: [([x, y, width, height], dx, dy) => `M${x + dx} ${y + dy}h${width}v${height}h${-width}z`,
    (fill) => ({ fill, "shape-rendering": "crispEdges" })],
  Polygons: [(corners, dx, dy) => `M${corners.map(([x, y]) => [x + dx, y + dy]).join("L")}z`, (fill) => ({ fill })],
  Strokes: [([x, y, toX, toY], dx, dy) => `M${x + dx},${y + dy}L${toX + dx},${toY + dy}`,
    (stroke, width) => ({ stroke, "stroke-width": width })],
  Discs: [([x, y], dx, dy) => `M${x + dx},${y + dy}h0`, // a disc is a line's round cap
    (stroke, radius) => ({ stroke, "stroke-width": 2 * radius })],
};

function labelNode([x, y, text, size, fill, anchor, bold], [, dx, dy, variant = text]) {
  const font = { "font-size": size, "text-anchor": anchor, "font-weight": bold ? 700 : 400 };
  return svgNode("text", { x: x + dx, y: y + dy + 0.35 * size, fill, ...font }, variant);
}

// Each copy is [shape, dx, dy, variant]. Shapes of one colour share a path, which is quick to draw.
function figureNodes([kind, ...fields], copies) {
  if (kind === "Label") return copies.map((copy) => labelNode(fields, copy));
  const [shapes, ownColour, size] = fields, [outline, attributes] = SHAPES[kind], paths = new Map();
  for (const [shape, dx, dy, colour = ownColour] of copies) {
    paths.set(colour, (paths.get(colour) ?? "") + outline(shapes[shape], dx, dy));
  }
  return [...paths].map(([colour, d]) => svgNode("path", { d, ...attributes(colour, size) }));
}

const shapeCount = ([kind, shapes]) => (kind === "Label" ? 1 : shapes.length);

function stampCopies([, figure, [x, y], variants = [], [across, slant, down] = [1, 0, 1]], chosen) {
  const [rows, columns, data] = chosen.split(" "), bytes = atob(data), copies = [];
  const places = shapeCount(figure) * rows * columns;
  const bit = (at) => (bytes.charCodeAt(at >> 3) >> (7 - (at & 7))) & 1;
  for (let place = 0; place < places; place++) {
    let variant = 0;
    for (let digit = 0; 2 ** digit <= Math.max(variants.length, 1); digit++) variant += bit(digit * places + place) << digit;
    const [shape, row, column] = [Math.floor(place / columns / rows), Math.floor(place / columns) % rows, place % columns];
    if (variant) copies.push([shape, x + column * across + row * slant, y + row * down, variants[variant - 1]]);
  }
  return copies;
}

function sceneSvg({ box, figures, chosen }) {
  const [, , width, height] = box, unused = chosen.values();
  const svg = svgNode("svg", {
    viewBox: box.join(" "), role: "img", "aria-label": "The board", "stroke-linecap": "round",
    style: `--width:${CELL_PIXELS * width}px; --aspect:${width / height}`,
  });
  for (const part of figures) {
    const nodes = part[0] === "Stamps"
      ? figureNodes(part[1], stampCopies(part, unused.next().value))
      : figureNodes(part, Array.from({ length: shapeCount(part) }, (_, shape) => [shape, 0, 0]));
    for (const node of nodes) svg.append(node);
  }
  return svg;
}

// An entry of the key, as in drawing.py. report.css draws the symbols.
function keyEntry([symbol, text, colours]) {
  const entry = Object.assign(document.createElement("span"), { className: symbol === "note" ? "remark" : "" });
  for (const colour of colours) {
    const swatch = Object.assign(document.createElement("i"), { className: `${symbol}-symbol` });
    swatch.style.setProperty("--colour", colour);
    entry.append(swatch);
  }
  entry.append(text);
  return entry;
}
