// The tools that draw on the board. A stroke shows at once, and becomes one edit when it ends.

import { sheet } from "./board.js";
import { refill } from "./controls.js";
import { all, button, element, one, press } from "./dom.js";
import { layingTool } from "./hand.js";
import { edit, state, watch } from "./store.js";

const SERIES = [
  "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec 1".split(" "),
  "Mon Tue Wed Thu Fri Sat Sun Mon".split(" "),
];

let chosen = "cell";
let region = null; // a region's name, "" to rub out, or null for a new one with each stroke

const board = () => state.view.board;
const isOnBoard = (cell) => board().states[cell] !== "erase";

/** `look(cell)` gives a cell's new colour and word, or nothing to pass it by. */
function stroke(tool, look) {
  const change = { kind: "paint", tool, cells: [], words: [], mean: one("#mean").value };
  return {
    touch(cell) {
      const found = look(cell);
      if (found) {
        change.cells.push(board().paper.cells[cell]);
        change.words.push(found.word ?? "");
      }
      return found;
    },
    end: () => change.cells.length && edit(change),
  };
}

function plainStroke(tool, applies) {
  return stroke(tool, (cell) => applies(cell) && { colour: board().toolColours[tool] });
}

function writingStroke(tool, nextWord) {
  return stroke(tool, (cell) => {
    if (!isOnBoard(cell)) return null;
    const word = nextWord();
    return { word, text: word, colour: board().colours[cell] };
  });
}

const typedIn = (input) => input.value.replace(/\s+/g, "");

/** Takes the label in the box, and puts the one that follows it there. */
function nextLabel() {
  const label = typedIn(one("#label"));
  const series = SERIES.find((words) => words.slice(0, -1).includes(label));
  const counted = label.replace(/\d+$/, (number) => Number(number) + 1);
  one("#label").value = series ? series[series.indexOf(label) + 1] : counted;
  return label;
}

const newRegions = new Set(); // names given to strokes that may still be on their way

function newRegionName() {
  if (document.body.getAttribute("aria-busy") !== "true") newRegions.clear();
  const taken = new Set([...board().regions.map(([name]) => name), ...newRegions]);
  let name = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].find((letter) => !taken.has(letter));
  for (let number = 27; !name || taken.has(name); number++) name = `R${number}`;
  newRegions.add(name);
  return name;
}

const TOOLS = {
  cell: {
    hint: "Click or drag to take cells away, and to put them back.",
    begin: (first) =>
      isOnBoard(first)
        ? plainStroke("erase", isOnBoard)
        : plainStroke("cell", (cell) => !isOnBoard(cell)),
  },
  hole: {
    hint: "Click the cells that must stay uncovered, such as today's date. Click again to undo it.",
    begin: (first) =>
      board().states[first] === "hole"
        ? plainStroke("cell", (cell) => board().states[cell] === "hole")
        : plainStroke("hole", isOnBoard),
  },
  labels: {
    hint: "Drag along the cells to name them. Months, weekdays and numbers go on by themselves.",
    begin: () => writingStroke("labels", nextLabel),
  },
  regions: {
    hint: "Drag to draw a new region, or start inside one to make it larger. Rules can then use them.",
    begin(first) {
      const word = region ?? (board().regionOf[first] || newRegionName());
      const { regions, toolColours } = board();
      const colour = word ? (new Map(regions).get(word) ?? toolColours.regions) : toolColours.cell;
      return stroke("regions", (cell) => isOnBoard(cell) && { word, colour });
    },
  },
  clues: {
    hint: "Type a clue, and click its cell. Click the same clue again to rub it out.",
    begin(first) {
      const clue = typedIn(one("#clue"));
      const word = board().texts[first] === clue ? "" : clue;
      return writingStroke("clues", () => word);
    },
  },
  lay: layingTool,
};

function showRegions() {
  refill(one("#regions"), [board().regions, region], () => {
    const choice = (text, value) => {
      const choose = () => {
        region = value;
        showRegions();
      };
      return press(button(text, choose), region === value);
    };
    const named = board().regions.map(([name, colour]) => {
      const [made, swatch] = [choice(name, name), element("i")];
      swatch.style.background = colour;
      made.prepend(swatch);
      return made;
    });
    return [choice("Draw", null), choice("Rub out", ""), ...named];
  });
}

function showTools() {
  if (!state.view?.board) return;
  const hasLabels = state.view.grid === "square";
  one('[data-tool="labels"]').hidden = !hasLabels;
  if (chosen === "labels" && !hasLabels) chosen = "cell";
  sheet.tool = TOOLS[chosen];
  one("#hint").textContent = sheet.tool.hint;
  for (const each of all("[data-tool]")) press(each, each.dataset.tool === chosen);
  for (const options of all("[data-for]")) options.hidden = options.dataset.for !== chosen;
  showRegions();
  sheet.tool.refresh?.();
}

for (const each of all("[data-tool]")) {
  each.onclick = () => {
    chosen = each.dataset.tool;
    showTools();
  };
}
for (const each of all("[data-label]")) {
  each.onclick = () => {
    one("#label").value = each.dataset.label;
  };
}
watch(showTools);
