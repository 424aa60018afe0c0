// A frame that fits an SVG picture, with buttons to zoom in if its cells would be small.
function zoomable(svg, cellsAcross) {
  const LEAST_CELLS = 15; // fewer than these are large enough even on a phone
  const LARGEST_CELL = 60; // pixels
  const frame = document.createElement("div"), view = document.createElement("div");
  frame.className = "zoom";
  view.className = "view";
  view.append(svg);
  frame.append(view);
  if (cellsAcross < LEAST_CELLS) return frame;

  let fitted = 0; // the picture's width before any zoom
  function resize(wanted) {
    const before = svg.getBoundingClientRect();
    if (!frame.classList.contains("zoomed")) fitted = before.width;
    const width = Math.min(wanted(before.width), Math.max(LARGEST_CELL * cellsAcross, 2 * fitted));
    const across = (view.scrollLeft + Math.min(view.clientWidth, before.width) / 2) / before.width;
    const down = (view.scrollTop + view.clientHeight / 2) / before.height;
    const zoomed = frame.classList.toggle("zoomed", width > fitted + 1);
    view.tabIndex = zoomed ? 0 : -1; // with the focus, it takes the arrow keys
    svg.style.width = zoomed ? `${width}px` : "";
    const after = svg.getBoundingClientRect(); // what was in the middle stays there
    view.scrollTo(across * after.width - view.clientWidth / 2, down * after.height - view.clientHeight / 2);
  }

  const bar = document.createElement("div");
  bar.className = "zoom-buttons";
  for (const [text, label, wanted] of [
    ["−", "Zoom out", (width) => width / 2],
    ["+", "Zoom in", (width) => width * 2],
    ["Fit", "Fit the picture", () => 0],
  ]) {
    const button = Object.assign(document.createElement("button"), { textContent: text, ariaLabel: label });
    button.onclick = () => resize(wanted);
    bar.append(button);
  }
  frame.prepend(bar);
  return frame;
}
