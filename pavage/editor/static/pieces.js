// The cards of the spec's pieces, and the tray of named ones.

import { button, element, figures, named, one, press, refill, stepper } from "./dom.js";
import { drawPiece } from "./piece_dialog.js";
import { call } from "./server.js";
import { edit, inTurn, watch } from "./store.js";

function settings(card, number) {
  const adjust = (key, value) => edit({ kind: "adjust", number, key, value });
  const count = stepper(`Copies of ${card.name}`, card.count, (typed) => adjust("count", typed));
  const isAny = card.count === "any";
  const any = button("∞", () => adjust("count", isAny ? "1" : "any"));
  count.append(press(named(any, `Any number of ${card.name}`), isAny));
  const check = (key, text) => {
    const box = element("input", { type: "checkbox", checked: card[key] });
    box.onchange = async () => {
      if (!(await adjust(key, box.checked))) box.checked = card[key];
    };
    return element("label", { className: "check" }, box, text);
  };
  const ways = [check("rotate", "turns"), check("reflect", "mirrors")];
  return [count, element("div", { className: "row" }, ...ways)];
}

function cardOf(card, number) {
  const remove = button("×", () => edit({ kind: "remove", number }), "corner");
  const redraw = button("✎", () => drawPiece(number), "corner left");
  return element(
    "li",
    { className: card.mistake ? "bad" : card.isSet ? "set" : "" },
    figures(card.figures, card.isSet ? 10 : 14),
    element("strong", {}, card.isSet ? `${card.name}, of each:` : card.name),
    card.mistake,
    ...(card.count ? settings(card, number) : []),
    card.canRedraw && named(redraw, `Redraw ${card.name}`),
    named(remove, `Remove ${card.name}`),
  );
}

function offer({ name, members, figures: shapes }) {
  const made = button(figures(shapes, 9), () => edit({ kind: "take", name }));
  made.append(members === null ? `all ${name}` : name + (members > 1 ? ` (${members})` : ""));
  made.dataset.piece = name;
  return made;
}

let trayGrid = null;

async function fillTray() {
  const tray = await call("tray", { grid: trayGrid });
  one("#tray").replaceChildren(...tray.pieces.map(offer));
  one("#sets").replaceChildren(...tray.sets.map(offer));
}

one("#draw-piece").onclick = () => drawPiece(null);

watch(({ view }) => {
  if (!view) return;
  const trayTop = () => one("#tray").getBoundingClientRect().top;
  const before = trayTop();
  refill(one("#cards"), view.cards, (cards) => cards.map(cardOf));
  one("#no-pieces").hidden = view.cards.length > 0;
  // A new card pushes the tray down, and the next piece must not slip from under the pointer.
  if (one(".tray:hover, .tray:focus-within")) scrollBy(0, trayTop() - before);
  if (trayGrid !== view.grid) {
    trayGrid = view.grid;
    inTurn(fillTray);
  }
});
