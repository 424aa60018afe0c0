// The spec's text, with its line numbers and its mistake.

import { one, say } from "./dom.js";
import { type, watch } from "./store.js";

const [text, lines, mark] = ["#text", "#lines", "#marked-line"].map(one);
const rowHeight = () => parseFloat(getComputedStyle(text).lineHeight);

let markedLine = null;

function followScroll() {
  lines.scrollTop = text.scrollTop;
  mark.hidden = !markedLine;
  mark.style.top = `${(markedLine - 1) * rowHeight() - text.scrollTop}px`;
}

text.oninput = () => type(text.value);
text.onscroll = followScroll;

watch((state) => {
  if (text.value !== state.text) {
    const { scrollTop, selectionStart } = text;
    text.value = state.text;
    if (document.activeElement === text) text.setSelectionRange(selectionStart, selectionStart);
    text.scrollTop = scrollTop;
  }
  const rows = state.text.split("\n").length;
  lines.textContent = Array.from({ length: rows }, (_, row) => row + 1).join("\n");
  const { mistake, otherKeys = [] } = state.view ?? {};
  const isNewlyMarked = mistake?.line && mistake.line !== markedLine;
  markedLine = mistake?.line ?? null;
  if (isNewlyMarked && document.activeElement !== text) {
    text.scrollTop = (markedLine - 4) * rowHeight();
  }
  const message = mistake && (markedLine ? `Line ${markedLine}: ` : "") + mistake.message;
  say("#mistake", message);
  say("#board-mistake", message);
  text.setAttribute("aria-invalid", Boolean(mistake));
  const others = `Only the text can change these: ${otherKeys.join(", ")}. Drawing keeps them.`;
  say("#other-keys", otherKeys.length > 0 && !mistake ? others : "");
  followScroll();
});
