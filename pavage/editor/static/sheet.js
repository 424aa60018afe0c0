// A sheet of cells to draw on, by mouse, touch or keyboard. It knows no grid: only polygons.
//
// Its `tool` has `begin(cell)`, which returns a stroke or nothing, and may have `ghost(cell)`.
// A stroke has `touch(cell)`, which returns how the cell now looks, and `end(lastCell)`.

import { button, element, press } from "./dom.js";
import { isInside, paintCells, paintPicture, paintText } from "./painting.js";

const MARGIN = 0.55; // in cells
const LARGEST_CELL = 58; // pixels
const SMALL_CELL = 22; // below this, the sheet offers to zoom
const LARGEST_CANVAS = 4000; // device pixels
const SHARE_OF_SCREEN = { small: 0.44, large: 0.7 };
const DRAG_STEP = 0.3; // in cells: a quick drag is followed in steps this long
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEYS = "Arrow keys move, Space draws, and Shift with an arrow goes on drawing.";

export class Sheet {
  tool = null;
  picture = null;
  #zoom = 1;
  #scale = 1;
  #cursor = -1;
  #stroke = null;
  #unsettled = new Set(); // strokes that the picture does not have yet

  constructor(parent) {
    this.base = element("canvas");
    this.top = element("canvas", { tabIndex: 0 });
    this.top.setAttribute("role", "application");
    this.top.setAttribute("aria-label", `${parent.dataset.name}. ${KEYS}`);
    this.frame = element("div", { className: "sheet" }, element("div", {}, this.base, this.top));
    this.spoken = element("p", { className: "spoken" });
    this.spoken.setAttribute("aria-live", "polite");
    this.zoomButtons = this.#zoomButtons();
    parent.append(this.frame, this.zoomButtons, this.spoken);
    this.#listen();
    let width = 0;
    new ResizeObserver(() => {
      if (width !== (width = parent.clientWidth)) requestAnimationFrame(() => this.#paint());
    }).observe(parent);
  }

  #zoomButtons() {
    const zoom = (by) => () => {
      this.#zoom = Math.min(Math.max(this.#zoom * by, 1), 16);
      this.#paint();
    };
    const move = button("Scroll by touch", () => press(move, this.frame.classList.toggle("moving")));
    const buttons = [button("Zoom out", zoom(0.5)), button("Zoom in", zoom(2))];
    if (navigator.maxTouchPoints) buttons.push(move);
    return element("div", { className: "row zoom quiet", hidden: true }, ...buttons);
  }

  show(picture) {
    const names = picture.paper.cells.map(String);
    const cursorName = String(this.picture?.paper.cells[this.#cursor]);
    this.picture = picture;
    this.numbers = new Map(names.map((name, cell) => [name, cell]));
    this.#cursor = this.numberOf(cursorName);
    this.#paint();
  }

  /** From a cell's coordinates. It is -1 for one that is off the paper. */
  numberOf(coordinates) {
    return this.numbers.get(String(coordinates)) ?? -1;
  }

  #paint() {
    if (!this.picture || !this.frame.offsetWidth) return;
    const [left, top, wide, high] = this.picture.paper.bounds;
    const [width, height] = [wide + 2 * MARGIN, high + 2 * MARGIN];
    const fit = (share) => Math.min(this.frame.offsetWidth / width, (share * innerHeight) / height);
    const roomy = Math.min(fit(SHARE_OF_SCREEN.large), 1.5 * SMALL_CELL);
    const fitted = Math.min(Math.max(fit(SHARE_OF_SCREEN.small), roomy), LARGEST_CELL);
    this.zoomButtons.hidden = fitted >= SMALL_CELL;
    if (this.zoomButtons.hidden) {
      this.#zoom = 1;
      this.frame.classList.remove("moving");
    }
    const largest = LARGEST_CANVAS / Math.max(width, height);
    this.#scale = Math.min(fitted * this.#zoom, LARGEST_CELL, largest);
    const sharp = Math.min(this.#scale * devicePixelRatio, largest);
    for (const canvas of [this.base, this.top]) {
      Object.assign(canvas, { width: width * sharp, height: height * sharp });
      canvas.style.width = `${Math.floor(width * this.#scale)}px`;
      canvas.style.height = `${Math.floor(height * this.#scale)}px`;
      const shift = [(MARGIN - left) * sharp, (MARGIN - top) * sharp];
      canvas.getContext("2d").setTransform(sharp, 0, 0, sharp, ...shift);
    }
    paintPicture(this.base.getContext("2d"), this.picture);
    for (const { looks } of this.#unsettled) {
      for (const [name, look] of looks) this.#paintCell(this.numberOf(name), look);
    }
    this.paintCursor();
  }

  #paintCell(cell, look) {
    if (cell < 0 || !look) return;
    const [pen, { paper }] = [this.base.getContext("2d"), this.picture];
    paintCells(pen, paper, [cell], look.colour);
    paintText(pen, look.text, paper.middles[cell]);
  }

  paintCursor() {
    if (!this.picture) return;
    const [pen, { paper }] = [this.top.getContext("2d"), this.picture];
    const [left, top, wide, high] = paper.bounds;
    pen.clearRect(left - 1, top - 1, wide + 2, high + 2);
    if (this.#cursor < 0) return;
    const ghost = this.tool?.ghost?.(this.#cursor);
    if (ghost) paintCells(pen, paper, ghost.cells, `${ghost.colour}c0`, "#22303c");
    paintCells(pen, paper, [this.#cursor], null, "#1f6fb5", Math.max(0.07, 2 / this.#scale));
  }

  /** The cell for which `distance(dx, dy)` from this point is least, or -1 if none is finite. */
  #nearest([x, y], distance) {
    let [best, least] = [-1, Infinity];
    this.picture.paper.middles.forEach((middle, cell) => {
      const found = distance(middle[0] - x, middle[1] - y);
      if (found < least) [best, least] = [cell, found];
    });
    return best;
  }

  #cellAt(point) {
    const cell = this.#nearest(point, (dx, dy) => dx * dx + dy * dy);
    return isInside(this.top.getContext("2d"), this.picture.paper, cell, point) ? cell : -1;
  }

  #pointOf(event) {
    const [corner, [left, top]] = [this.top.getBoundingClientRect(), this.picture.paper.bounds];
    const [x, y] = [event.clientX - corner.left, event.clientY - corner.top];
    return [x / this.#scale + left - MARGIN, y / this.#scale + top - MARGIN];
  }

  /** Where a cell's middle is, in pixels from the sheet's top left corner. */
  pixelsOf(cell) {
    const { middles, bounds } = this.picture.paper;
    return middles[cell].map((at, axis) => (at - bounds[axis] + MARGIN) * this.#scale);
  }

  #touch(cell) {
    if (cell < 0) return;
    if (!this.#stroke) {
      this.#stroke = { actions: this.tool.begin(cell), looks: new Map() };
      this.#unsettled.add(this.#stroke);
    }
    const [{ actions, looks }, name] = [this.#stroke, String(this.picture.paper.cells[cell])];
    if (looks.has(name)) return;
    looks.set(name, actions?.touch(cell));
    this.#paintCell(cell, looks.get(name));
  }

  async #endStroke() {
    const stroke = this.#stroke;
    this.#stroke = null;
    await stroke?.actions?.end(this.#cursor);
    if (this.#unsettled.delete(stroke)) this.#paint();
  }

  #listen() {
    let dragged = null; // the last point of a drag
    this.top.onpointerdown = (event) => {
      if (!event.isPrimary || event.button !== 0) return;
      this.top.setPointerCapture(event.pointerId);
      dragged = this.#pointOf(event);
      this.#moveCursor(this.#cellAt(dragged));
      this.#touch(this.#cursor);
    };
    this.top.onpointermove = (event) => {
      if (!event.isPrimary) return;
      const point = this.#pointOf(event);
      if (dragged) {
        const way = point.map((at, axis) => at - dragged[axis]);
        const steps = Math.ceil(Math.hypot(...way) / DRAG_STEP);
        for (let step = 1; step <= steps; step++) {
          this.#touch(this.#cellAt(dragged.map((at, axis) => at + (way[axis] * step) / steps)));
        }
        dragged = point;
      }
      if (this.#cursor !== (this.#cursor = this.#cellAt(point))) this.paintCursor();
    };
    this.top.onpointerup = this.top.onpointercancel = (event) => {
      if (!event.isPrimary) return;
      dragged = null;
      this.#endStroke();
    };
    // Or a quick drag would count as a fling, and the next tap would only end that.
    this.top.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
    this.top.onpointerleave = () => this.#moveCursor(-1);
    this.top.onfocus = () => {
      if (!this.picture || this.#cursor >= 0 || dragged) return;
      this.#moveCursor(Math.max(this.picture.states.indexOf("cell"), 0));
    };
    this.top.onblur = () => dragged || this.#endStroke();
    this.top.onkeydown = (event) => this.#onKey(event);
    this.top.onkeyup = (event) => {
      if (event.key === "Shift" && !dragged) this.#endStroke();
    };
  }

  #onKey(event) {
    const way = ARROWS[event.key];
    if (!way && event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    if (this.#cursor < 0) return this.top.onfocus();
    if (!way || event.shiftKey) this.#touch(this.#cursor);
    if (!way) return this.#endStroke();
    const next = this.#nearest(this.picture.paper.middles[this.#cursor], (dx, dy) => {
      const [ahead, aside] = [dx * way[0] + dy * way[1], Math.abs(dx * way[1] + dy * way[0])];
      return ahead > 0.1 && aside < 1.2 ? ahead + 1.5 * aside : Infinity;
    });
    if (next < 0) return;
    this.#moveCursor(next);
    const [x, y] = this.pixelsOf(next);
    this.frame.scrollTo(x - this.frame.clientWidth / 2, y - this.frame.clientHeight / 2);
    if (event.shiftKey) this.#touch(next);
  }

  #moveCursor(cell) {
    this.#cursor = cell;
    this.paintCursor();
    if (cell < 0) return;
    const { paper, states, texts } = this.picture;
    const what = states[cell] === "erase" ? "no cell" : states[cell];
    this.spoken.textContent = `${paper.cells[cell].join(", ")}: ${what} ${texts?.[cell] ?? ""}`;
  }
}
