// Drawing a piece of one's own, or changing one.

import { one, say, sentence } from "./dom.js";
import { call } from "./server.js";
import { Sheet } from "./sheet.js";
import { current, edit, inTurn, state } from "./store.js";

const [FILLED, BLANK] = ["#8dc0e6", "#ffffff"];
const MOST_ROOM = 20;
const HINTS = {
  flat: "Click or drag over the cells of one piece.",
  solid: "Click the cubes of one piece. Layer 2 lies on top of layer 1; a flat piece needs only one.",
};

const dialog = one("#piece-dialog");
export const sheet = new Sheet(one("#piece-sheet"));
const cells = new Map(); // the coordinates of those that are drawn, by their names
let number = null; // of the entry that is being changed
let room = 0;
let paper = null;

function show() {
  const states = paper.cells.map((cell) => (cells.has(String(cell)) ? "cell" : "erase"));
  sheet.show({ paper, states, colours: states.map((each) => (each === "cell" ? FILLED : BLANK)) });
  one("#piece-done").disabled = one("#piece-another").disabled = !cells.size;
}

sheet.tool = {
  begin(first) {
    const adds = !cells.has(String(paper.cells[first]));
    return {
      touch(cell) {
        const coordinates = paper.cells[cell];
        if (adds) cells.set(String(coordinates), coordinates);
        else cells.delete(String(coordinates));
        return { colour: adds ? FILLED : BLANK };
      },
      end() {
        say("#piece-mistake", "");
        show();
      },
    };
  },
};

const fetchPaper = () => call("piece_paper", { ...current(), number, room });

export function drawPiece(entry) {
  return inTurn(async () => {
    [number, room] = [entry, 0];
    const reply = await fetchPaper();
    paper = reply.paper;
    cells.clear();
    for (const cell of reply.cells) cells.set(String(cell), cell);
    say("#piece-hint", HINTS[state.view.grid === "cubic" ? "solid" : "flat"]);
    say("#piece-title", number === null ? "Draw a piece" : "Change this piece");
    say("#piece-mistake", "");
    one("#piece-another").hidden = number !== null;
    dialog.showModal();
    show();
  });
}

function add() {
  const change = { kind: "shape", cells: [...cells.values()], number };
  one("#piece-done").disabled = one("#piece-another").disabled = true; // against a double click
  return edit(change, (text) => {
    say("#piece-mistake", sentence(text));
    show();
  });
}

one("#piece-done").onclick = async () => (await add()) && dialog.close();
one("#piece-another").onclick = async () => {
  if (!(await add())) return;
  cells.clear();
  show();
  say("#piece-title", `Added. Draw piece ${state.view.cards.length + 1}`);
};
one("#piece-room").onclick = () =>
  inTurn(async () => {
    room = Math.min(room + 1, MOST_ROOM);
    ({ paper } = await fetchPaper());
    show();
  });
