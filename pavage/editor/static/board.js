// The board's grid, its size, and its sheet.

import { refill, stepper } from "./controls.js";
import { all, counted, element, one, press, say, toast } from "./dom.js";
import { Sheet } from "./sheet.js";
import { edit, state, watch, watchAtRest } from "./store.js";

const AXES = ["Rows", "Columns", "Layers"];
const OUTLINES = { parallelogram: [6, 6], triangle: [6], hexagon: [3, 3, 3] };

export const sheet = new Sheet(one("#sheet"));

function steppers(names, captions, sides, change) {
  return sides.map((side, axis) => {
    const made = stepper(names[axis], side, (typed) => {
      if (!/^0*[1-9]\d{0,8}$/.test(typed)) {
        toast("A side is a whole number, from 1.");
        return false;
      }
      sides[axis] = Number(typed);
      return change([...sides]);
    });
    made.prepend(element("span", {}, captions[axis]));
    return made;
  });
}

function outlineControls(outline) {
  const [name, typed] = Object.entries(outline ?? { "as drawn": [] })[0];
  const names = new Set([name, ...Object.keys(OUTLINES)]);
  const select = element("select", {}, ...[...names].map((each) => new Option(each)));
  const reshape = (name, sides) => edit({ kind: "outline", name, sides });
  select.onchange = () => reshape(select.value, OUTLINES[select.value]);
  const sides = name in OUTLINES ? [typed].flat() : [];
  const titles = sides.map((_, axis) => `Side ${axis + 1}`);
  const chooser = element("label", {}, "Shape ", select);
  return [chooser, ...steppers(titles, ["Sides"], sides, (changed) => reshape(name, changed))];
}

watchAtRest(({ view: { board }, refusals }) => {
  refill(one("#size"), [board?.size, board?.outline, Boolean(board), refusals], () => {
    if (!board) return [];
    if (!board.size) return outlineControls(board.outline);
    return steppers(AXES, AXES, [...board.size], (sides) => edit({ kind: "resize", sides }));
  });
});

for (const choice of all("[data-grid]")) {
  choice.onclick = () => {
    const { grid } = choice.dataset;
    if (grid !== state.view?.grid || state.view.whyNotDrawn) edit({ kind: "regrid", grid });
  };
}

watch(({ view }) => {
  if (!view) return;
  const { board, balance } = view;
  for (const choice of all("[data-grid]")) press(choice, choice.dataset.grid === view.grid);
  one("#drawing").hidden = !board;
  one("#drawing").inert = one("#size").inert = Boolean(view.whyNotDrawn);
  say("#not-drawn", !board && view.whyNotDrawn);
  const toCover = ["", "all"].includes(view.rules.cover) ? " to cover" : "";
  say("#area", board && `The board has ${counted(board.area, "cell")}${toCover}.`);
  one("#seams").hidden = !board?.rim?.paths.length;
  say("#balance", balance?.text);
  one("#balance").classList.toggle("bad", !balance?.fits);
  if (board && board !== sheet.picture) sheet.show(board);
});
