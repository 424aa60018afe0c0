// Painting cells on a canvas. Every polygon and wall comes from the server, in units of a cell.

export const INK = "#22303c";
const GRID = "#cfc9bb";
const REGION_WALL = "#7a5fb8";
const LEAST_PIXELS_FOR_TEXT = 11;
const CELLS_IN_A_PATH = 200; // browsers fill many short paths far faster than one long one

function trace(pen, paper, cell) {
  const [x, y] = paper.middles[cell];
  const corners = paper.polygons[paper.kinds[cell]];
  pen.moveTo(x + corners.at(-1)[0], y + corners.at(-1)[1]);
  for (const [across, down] of corners) pen.lineTo(x + across, y + down);
}

/** Either of `fill` and `line` may be null. */
export function paintCells(pen, paper, cells, fill, line = GRID, width = 0.03) {
  Object.assign(pen, { fillStyle: fill, strokeStyle: line, lineWidth: width, lineCap: "round" });
  for (let first = 0; first < cells.length; first += CELLS_IN_A_PATH) {
    pen.beginPath();
    for (const cell of cells.slice(first, first + CELLS_IN_A_PATH)) trace(pen, paper, cell);
    if (fill) pen.fill();
    if (line) pen.stroke();
  }
}

export function isInside(pen, paper, cell, [x, y]) {
  pen.save();
  pen.resetTransform();
  pen.beginPath();
  trace(pen, paper, cell);
  const found = pen.isPointInPath(x, y);
  pen.restore();
  return found;
}

function paintWalls(pen, walls, colour, width) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.beginPath();
  for (const [x1, y1, x2, y2] of walls) {
    pen.moveTo(x1, y1);
    pen.lineTo(x2, y2);
  }
  pen.stroke();
}

/** Browsers will not set type that is a fraction of a unit high, so this works in pixels. */
export function paintText(pen, text, [x, y], { size = 0.4, colour = INK, align = "center" } = {}) {
  const { a: scale, e: left, f: top } = pen.getTransform();
  if (!text || scale < LEAST_PIXELS_FOR_TEXT) return;
  pen.save();
  pen.resetTransform();
  pen.font = `${Math.min(size * scale, 20 * devicePixelRatio)}px system-ui, sans-serif`;
  Object.assign(pen, { fillStyle: colour, textAlign: align, textBaseline: "middle" });
  pen.fillText(text, left + x * scale, top + y * scale, align === "center" ? 0.86 * scale : 1e4);
  pen.restore();
}

function paintRim(pen, { paths, labels }) {
  for (const { d, fill, stroke, "stroke-width": lineWidth } of paths) {
    Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth });
    if (fill !== "none") pen.fill(new Path2D(d));
    if (stroke !== "none") pen.stroke(new Path2D(d));
  }
  for (const [text, place] of labels) paintText(pen, text, place);
}

/** `picture` has a colour for each cell of its paper, and may have texts, walls and a rim. */
export function paintPicture(pen, picture) {
  const { paper, colours, texts = [], states = [], walls = [], regionWalls = [] } = picture;
  const byColour = new Map(colours.map((colour) => [colour, []]));
  colours.forEach((colour, cell) => byColour.get(colour).push(cell));
  for (const [colour, cells] of byColour) paintCells(pen, paper, cells, colour);
  paintWalls(pen, regionWalls, REGION_WALL, 0.1);
  paintWalls(pen, walls, INK, 0.06);
  if (picture.rim) paintRim(pen, picture.rim);
  texts.forEach((text, cell) => {
    const colour = { hole: "white", tile: `${INK}70` }[states[cell]];
    if (text) paintText(pen, text, paper.middles[cell], { colour });
  });
  paper.layerCorners.forEach(([x, y], layer) => {
    paintText(pen, `Layer ${layer + 1}`, [x, y - 0.27], { size: 0.3, align: "left" });
  });
}
