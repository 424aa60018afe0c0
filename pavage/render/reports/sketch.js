// Draws a job from its sketch, which sketch.py describes. One unit is one cell.
const DIGITS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+- #.";
const [OUTSIDE, HOLE, EMPTY] = [64, 65, 66];
const [DOWN, UP, RIGHT, LEFT, NEXT, PREVIOUS] = [1, 2, 4, 8, 16, 32];
const STACK = ["cell", "grid", "wall", "mark"]; // the kinds of path, from the bottom up
const STUB = [[0, 0.12], [0.55, 0.2], [0.55, 0.8], [0, 0.88]]; // corners: off the edge, and along it
const SEAM_GAP = 0.85;
const MOST_ABREAST = 24; // columns of a box's layers in one row
const CELL_PIXELS = 44;

function svgNode(tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

// One layer of a board. Figures of one style share a path, which keeps a large board quick.
class LayerPicture {
  constructor(sketch, surface, colours, layer) {
    Object.assign(this, { sketch, surface, colours, layer, paths: new Map(), texts: [] });
    [this.rows, this.columns, this.layers = 1] = sketch.size;
  }
  add(attributes, data) {
    const style = JSON.stringify(attributes);
    this.paths.set(style, (this.paths.get(style) || "") + data);
  }
  box(x, y, width, height, fill) {
    this.add({ fill, "shape-rendering": "crispEdges", class: "cell" }, `M${x} ${y}h${width}v${height}h${-width}z`);
  }
  polygon(points, fill) {
    this.add({ fill, class: "mark" }, `M${points.join("L")}z`);
  }
  line(from, to, stroke, width, kind = "mark") {
    this.add({ stroke, "stroke-width": width, class: kind }, `M${from}L${to}`);
  }
  label([x, y], text, size, fill = this.colours.INK, anchor = "middle", bold = false) {
    const font = { "font-size": size, "text-anchor": anchor, "font-weight": bold ? 700 : 400 };
    this.texts.push(svgNode("text", { x, y: y + 0.35 * size, fill, ...font }, text));
  }

  index(row, column) {
    return (row * this.columns + column) * this.layers + this.layer;
  }
  code(row, column) {
    if (row < 0 || column < 0 || row >= this.rows || column >= this.columns) return OUTSIDE;
    return this.sketch.cells ? DIGITS.indexOf(this.sketch.cells[this.index(row, column)]) : EMPTY;
  }

  // The chessboard colour of a domino's first cell, which may lie across a seam.
  parity(row, column, code) {
    const twisted = (axis) => this.surface.twisted.includes(axis);
    if (code & UP && row === 0) [row, column] = [this.rows, twisted(0) ? this.columns - 1 - column : column];
    else if (code & LEFT && column === 0) [row, column] = [twisted(1) ? this.rows - 1 - row : row, this.columns];
    return (row + column + this.layer + (code & (UP | LEFT | PREVIOUS) ? 1 : 0)) % 2;
  }
  fill(row, column, code) {
    const { paint, pale, marks = {} } = this.sketch, { colours } = this, cell = this.index(row, column);
    if (marks.fills && marks.fills[cell] !== ".") return marks.palette[DIGITS.indexOf(marks.fills[cell])];
    if (code >= OUTSIDE) return code === HOLE ? colours.HOLE_COLOUR : colours.FREE;
    if (pale) return colours.PALE;
    if (paint) return colours.PIECE_COLOURS[DIGITS.indexOf(paint[cell])];
    const axis = code & (DOWN | UP) ? 0 : code & (RIGHT | LEFT) ? 1 : 2;
    return colours.DOMINO_COLOURS[2 * colours.DOMINO_ORDER.indexOf(axis) + 1 - this.parity(row, column, code)];
  }

  drawCell(y, x) {
    const code = this.code(y, x), { INK, GRID } = this.colours;
    const text = this.sketch.marks?.labels?.[this.index(y, x)];
    if (text) this.label([x + 0.5, y + 0.5], text, Math.min(0.52, 1.25 / text.length));
    if (code === OUTSIDE) return;
    this.box(x, y, 1, 1, this.fill(y, x, code));
    for (const [bit, beyond, from, to] of [
      [UP, this.code(y - 1, x), [x, y], [x + 1, y]],
      [DOWN, this.code(y + 1, x), [x, y + 1], [x + 1, y + 1]],
      [LEFT, this.code(y, x - 1), [x, y], [x, y + 1]],
      [RIGHT, this.code(y, x + 1), [x + 1, y], [x + 1, y + 1]],
    ]) {
      if (code < OUTSIDE ? !(code & bit) : beyond !== code) this.line(from, to, INK, 0.07, "wall");
      else if (code === EMPTY) this.line(from, to, GRID, 0.03, "grid");
    }
    for (const [bit, way] of code < OUTSIDE ? [[NEXT, 1], [PREVIOUS, -1]] : []) {
      const [tip, base] = [x + 0.5 + 0.42 * way, x + 0.5 + 0.27 * way];
      if (code & bit) this.polygon([[tip, y + 0.5], [base, y + 0.38], [base, y + 0.62]], INK);
    }
  }

  // Arrows along glued edges. Both halves of a wrapped tile get a stub with the same number.
  drawSeams() {
    let number = 0;
    for (const axis of [...this.surface.glued].reverse()) {
      const at = (along, across) => (axis ? [along, across] : [across, along]);
      const colour = this.colours.SEAM_COLOURS[axis], twisted = this.surface.twisted.includes(axis);
      const [depth, length] = [this.sketch.size[axis], this.sketch.size[1 - axis]];
      const forward = axis ? -1 : 1;
      for (const [side, way] of [[-SEAM_GAP, forward], [depth + SEAM_GAP, twisted ? -forward : forward]]) {
        this.line(at(side, 0), at(side, length), colour, 0.05);
        for (const shift of axis ? [0] : [-0.15, 0.15]) { // one arrowhead, or two
          const [tip, base] = [0.2, -0.16].map((offset) => length / 2 + (shift + offset) * way);
          this.polygon([at(side, tip), at(side - 0.16, base), at(side + 0.16, base)], colour);
        }
      }
      for (let leaves = 0; leaves < length; leaves++) {
        const code = axis ? this.code(leaves, depth - 1) : this.code(depth - 1, leaves);
        if (code >= OUTSIDE || !(code & (axis ? RIGHT : DOWN))) continue;
        number++;
        for (const [edge, way, across] of [[depth, 1, leaves], [0, -1, twisted ? length - 1 - leaves : leaves]]) {
          this.polygon(STUB.map(([off, along]) => at(edge + off * way, across + along)), colour);
          this.label(at(edge + 0.28 * way, across + 0.5), number, 0.34, this.colours.PAPER, "middle", true);
        }
      }
    }
  }

  // A figure of scene.py: its kind, and then its fields.
  drawFigure([kind, ...fields]) {
    if (kind === "Label") {
      const [x, y, ...rest] = fields;
      return this.label([x, y], ...rest);
    }
    const [shapes, colour, size] = fields;
    for (const [x, y, ...end] of shapes) {
      if (kind === "Strokes") this.line([x, y], end, colour, size);
      else if (kind === "Boxes") this.box(x, y, ...end, colour);
      else this.line([x, y], [x, y], colour, 2 * size); // a disc is a line's round cap
    }
  }

  group(left, top) {
    for (let row = 0; row < this.rows && !this.sketch.large; row++) {
      for (let column = 0; column < this.columns; column++) this.drawCell(row, column);
    }
    this.drawSeams();
    for (const figure of this.sketch.borders?.[this.layer] ?? []) this.drawFigure(figure);
    for (const figure of this.sketch.figures?.[this.layer] ?? []) this.drawFigure(figure);
    if (this.layers > 1) this.label([this.columns / 2, 0.3 - marginOf(this.sketch, this.surface)], `layer ${this.layer + 1}`, 0.35);
    const paths = [...this.paths].map(([style, d]) => ({ ...JSON.parse(style), d }));
    paths.sort((one, other) => STACK.indexOf(one.class) - STACK.indexOf(other.class));
    const group = svgNode("g", { transform: `translate(${left} ${top})` });
    for (const node of [...paths.map((path) => svgNode("path", path)), ...this.texts]) group.append(node);
    return group;
  }
}

function marginOf(sketch, surface) {
  const forBorders = sketch.large || sketch.borders ? Math.max(...sketch.size) / 200 : 0;
  return Math.max(sketch.margin ?? 0, forBorders, surface.glued.length ? 1.3 : sketch.size.length > 2 ? 0.8 : 0.3);
}

// Whether there is more to see than an empty rectangle.
const showsSomething = ({ cells, marks = {}, figures }) => Boolean(cells || marks.fills || marks.labels || figures);

function drawSketch(sketch, surface, colours) {
  const [rows, columns, layers = 1] = sketch.size, margin = marginOf(sketch, surface);
  const square = Math.min(Math.ceil(Math.sqrt((layers * rows) / columns)), layers);
  const abreast = layers * columns <= MOST_ABREAST ? layers : square;
  const [wide, high] = [columns + 2 * margin, rows + 2 * margin];
  const [width, height] = [wide * abreast, high * Math.ceil(layers / abreast)];
  const svg = svgNode("svg", {
    viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The board", "stroke-linecap": "round",
    style: `--width:${CELL_PIXELS * width}px; --aspect:${width / height}`,
  });
  for (let layer = 0; layer < layers; layer++) {
    const [left, top] = [(layer % abreast) * wide + margin, Math.floor(layer / abreast) * high + margin];
    svg.append(new LayerPicture(sketch, surface, colours, layer).group(left, top));
  }
  return zoomable(svg, Math.max(width, height));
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
