// The page's header and shortcuts. Each module below wires up its own part as it loads.

import "./board.js";
import "./opening.js";
import "./pieces.js";
import "./questions.js";
import "./rules.js";
import "./text.js";
import "./tools.js";
import { all, one } from "./dom.js";
import { offerToSave } from "./saving.js";
import { canRedo, canUndo, open, redo, start, undo, watch } from "./store.js";

one("#undo").onclick = undo;
one("#redo").onclick = redo;
one("#original").onclick = () => open("original", "");
for (const close of all("[data-close]")) close.onclick = () => close.closest("dialog").close();
for (const each of all("#new, #open, #original")) {
  each.addEventListener("click", () => {
    one("#restored").hidden = true;
  });
}

addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || one("dialog[open]")) return;
  const shortcuts = { z: event.shiftKey ? redo : undo, y: redo, s: offerToSave };
  const action = shortcuts[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});

watch(({ place: { home } }) => {
  one("#undo").disabled = !canUndo();
  one("#redo").disabled = !canRedo();
  one("#where").textContent = home.origin || "Draw a puzzle, and let Pavage solve it";
  document.title = home.origin ? `${home.origin} – Pavage` : "Pavage";
});

start(() => {
  one("#restored").hidden = false;
});
