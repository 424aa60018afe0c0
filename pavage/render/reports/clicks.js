// Browsers also report the end of a drag as a click, such as of one that selects text.
const DRAG = 6; // pixels that a mouse may slip during a click
let pressed = null;
addEventListener("mousedown", (event) => (pressed = event), true);

function endsDrag(click) {
  if (!click.detail || !pressed) return false; // it came from the keyboard
  return Math.hypot(click.clientX - pressed.clientX, click.clientY - pressed.clientY) > DRAG;
}

// Whether a key was pressed for the browser's sake: to go back, say, or to select text.
const hasModifier = (event) => event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
