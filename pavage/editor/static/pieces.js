// The cards of the spec's pieces, and the tray of named ones.

import { refill, stepper } from "./controls.js";
import { all, button, element, figures, named, one, press } from "./dom.js";
import { drawPiece } from "./piece_dialog.js";
import { call } from "./server.js";
import { edit, inTurn, watchAtRest } from "./store.js";

function settings(card, numberNow) {
  const adjust = (key, value) => edit({ kind: "adjust", number: numberNow(), key, value });
  const count = stepper(`Copies of ${card.name}`, card.count, (typed) => adjust("count", typed));
  const isAny = card.count === "any";
  const any = button("∞", () => adjust("count", isAny ? "1" : "any"));
  count.append(press(named(any, `Any number of ${card.name}`), isAny));
  const check = (key, text) => {
    const box = element("input", { type: "checkbox", checked: card[key] });
    box.onchange = () => adjust(key, box.checked);
    return element("label", { className: "check" }, box, text);
  };
  const ways = [check("rotate", "turns"), check("reflect", "mirrors")];
  return [card.count && count, element("div", { className: "row" }, ...ways)];
}

let removals = 0;

/** A card that is being removed stays in view until that is done, but no longer counts. */
function cardOf(card) {
  const numberNow = () => all("#cards > :not(.leaving)").indexOf(made);
  const leave = (click) => {
    if (click.detail === 2 || numberNow() < 0) return; // the next card may have slid here
    edit({ kind: "remove", number: numberNow() });
    made.classList.add("leaving");
    removals++;
  };
  const remove = button("×", leave, "corner");
  const redraw = button("✎", () => drawPiece(numberNow()), "corner left");
  const made = element(
    "li",
    { className: card.mistake ? "bad" : card.isSet ? "set" : "" },
    figures(card.figures, card.isSet ? 10 : 14),
    element("strong", {}, card.isSet && card.count ? `${card.name}, of each:` : card.name),
    card.mistake,
    ...("count" in card ? settings(card, numberNow) : []),
    card.canRedraw && named(redraw, `Redraw ${card.name}`),
    named(remove, `Remove ${card.name}`),
  );
  return made;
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

watchAtRest(({ view, refusals }) => {
  const trayTop = () => one("#tray").getBoundingClientRect().top;
  const before = trayTop();
  refill(one("#cards"), [view.cards, refusals, removals], () => view.cards.map(cardOf));
  one("#no-pieces").hidden = view.cards.length > 0;
  // A new card pushes the tray down, and the next piece must not slip from under the pointer.
  if (one(".tray:hover, .tray:focus-within")) scrollBy(0, trayTop() - before);
  if (trayGrid !== view.grid) {
    trayGrid = view.grid;
    inTurn(fillTray);
  }
});
