// A table that is wider than the screen scrolls sideways. A number that an edge would cut, and so
// turn into another number, shows as "…" until it is scrolled into view. report.css draws that.
const SLACK = 2; // pixels; a cell has more padding than this

function markCutCells(frame) {
  for (const cell of frame.querySelectorAll("[data-cut]")) delete cell.dataset.cut;
  frame.style.setProperty("--table-pixels", frame.querySelector("table").scrollWidth);
  if (frame.scrollWidth <= frame.clientWidth) return;
  const { rows } = frame.querySelector("table");
  const [names, ...columns] = [...rows[0].cells].map((cell) => cell.getBoundingClientRect());
  const [left, right] = [names.right, frame.getBoundingClientRect().right]; // row names stay put
  columns.forEach((column, at) => {
    const crosses = (edge) => column.left < edge - SLACK && edge + SLACK < column.right;
    const side = crosses(right) ? "right" : crosses(left) ? "left" : null;
    for (const row of side ? rows : []) {
      const cell = row.cells[at + 1];
      if (/\d/.test(cell?.textContent)) cell.dataset.cut = side;
    }
  });
}

for (const frame of document.querySelectorAll(".wide")) {
  const mark = () => markCutCells(frame), sizes = new ResizeObserver(mark);
  frame.addEventListener("scroll", mark);
  sizes.observe(frame);
  sizes.observe(frame.querySelector("table"));
  new MutationObserver(mark).observe(frame, { childList: true, subtree: true });
}
