// Laying tiles by hand. The server says how the piece in hand turns, and where it would land.

import { sheet } from "./board.js";
import { refill } from "./controls.js";
import { all, button, element, figures, named, one, press } from "./dom.js";
import { call } from "./server.js";
import { current, edit, inTurn, state } from "./store.js";

const MOVE_KEYS = { r: "turn", t: "tip", m: "mirror" };

let held = null; // a piece of the stock, by name and first form, and the form in which it lies
let reach = null; // the server's word on it
let reachView = null; // the view for which that was asked

const isHeld = (piece) => piece.name === held?.name && piece.form === held.firstForm;

function hold(piece) {
  held = piece && { name: piece.name, firstForm: piece.form, form: piece.form };
}

async function fetchReach() {
  const { stock } = state.view;
  if (!stock.some((piece) => isHeld(piece) && piece.left !== 0)) {
    hold(stock.find((piece) => piece.left !== 0));
  }
  reach = null;
  if (held) {
    const reply = await call("in_hand", { ...current(), form: held.form });
    const landings = new Map(reply.landings.map(([cell, tile]) => [String(cell), tile]));
    reach = { ...reply, landings };
  }
  showHand();
}

function showHand() {
  const { stock, laid } = state.view;
  refill(one("#stock"), [stock, held, reach?.figure], () => stock.map(stockButton));
  for (const each of all("[data-move]")) {
    each.hidden = each.dataset.move === "tip" && state.view.grid !== "cubic";
    each.disabled = (reach?.moves[each.dataset.move] ?? null) === null;
  }
  one("#lift-all").disabled = !laid;
  sheet.paintCursor();
}

function stockButton(piece) {
  const pick = () => {
    if (isHeld(piece)) return move("turn");
    return inTurn(() => {
      hold(piece);
      return fetchReach();
    });
  };
  const shape = isHeld(piece) && reach ? reach.figure : piece.figure;
  const left = piece.left === null ? "any number" : `${piece.left} left`;
  const made = button(figures([shape], 10), pick, piece.left === 0 ? "used-up" : "");
  made.append(element("span", {}, left));
  made.disabled = piece.left === 0;
  return press(named(made, `${piece.name}, ${left}`), isHeld(piece));
}

function move(how) {
  return inTurn(() => {
    if (!held) return null;
    held.form = reach?.moves[how] ?? held.form;
    return fetchReach();
  });
}

export const layingTool = {
  hint: "Pick a piece, turn it, and click the board to lay it. Click a tile to lift it.",

  refresh() {
    if (reachView === state.view) return;
    reachView = state.view;
    inTurn(fetchReach, () => {}); // a mistake in the text is shown beside the text
  },

  ghost(cell) {
    const tile = reach?.tiles[reach.landings.get(String(sheet.picture.paper.cells[cell]))];
    if (!tile) return null;
    const cells = tile.map((each) => sheet.numberOf(each)).filter((each) => each >= 0);
    return { cells, colour: reach.colour };
  },

  /** A finger may slide the piece into place before it lets go. */
  begin(first) {
    const { paper, states } = sheet.picture;
    if (states[first] === "tile") {
      edit({ kind: "lift", cell: paper.cells[first] });
      return null;
    }
    return {
      touch: () => null,
      async end(last) {
        await inTurn(() => null); // a turn may still be on its way
        if (held && last >= 0) await edit({ kind: "lay", form: held.form, cell: paper.cells[last] });
      },
    };
  },
};

for (const each of all("[data-move]")) each.onclick = () => move(each.dataset.move);
one("#lift-all").onclick = () => edit({ kind: "lift" });
addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("input, textarea, select, dialog");
  const how = MOVE_KEYS[event.key.toLowerCase()];
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
  if (how && isPlain && !isTyping && sheet.tool === layingTool) move(how);
});
