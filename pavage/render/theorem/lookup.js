// Finds the lemma that decides the board that a reader types. lookup.py writes the data.
(() => {
  const theorem = JSON.parse(document.getElementById("lookup-data").textContent);
  const [form, size, holes, answer] = ["lookup", "size", "holes", "answer"].map(
    (id) => document.getElementById(id));
  const SLABS = ["rows", "columns", "layers"], AXES = theorem.every.length;
  const LARGEST = 1e15;  // below this, JavaScript's numbers are exact

  class Refusal extends Error {}
  const refuse = (why) => { throw new Refusal(why); };
  const has = ([first, step], n) => n >= first && (step ? (n - first) % step === 0 : n === first);
  const written = (sides) => sides.join("×");
  const byCell = (a, b) => a.map((at, axis) => at - b[axis]).find(Boolean) || 0;
  const distinct = (cells) => cells.slice().sort(byCell).filter(
    (cell, at, all) => !at || byCell(cell, all[at - 1]));

  function numbersIn(text, example) {
    const words = text.toLowerCase().replaceAll("\u2212", "-")
      .split(/(?:by|and|[\sx×*,;()[\]])+/).filter(Boolean);
    if (!words.every((word) => /^-?\d+$/.test(word))) refuse(`Use whole numbers, as in ${example}.`);
    if (words.some((word) => Math.abs(word) >= LARGEST)) refuse("Use at most 15 digits in a number.");
    return words.map(Number);
  }

  function readSize(text) {
    const example = written(theorem.example), sides = numbersIn(text, example);
    if (sides.length !== AXES) refuse(`Give ${AXES} sides, as in ${example}.`);
    const outside = (why) => refuse(
      `${written(sides)} is not among the theorem's ${theorem.shape} boards: ${why}.`);
    theorem.every.forEach(([first, step], axis) => {
      if (has([first, step], sides[axis])) return;
      const allowed = !step ? first : step === 1 ? `at least ${first}`
        : `one of ${first}, ${first + step}, ${first + 2 * step}, …`;
      outside(`the number of ${SLABS[axis]} must be ${allowed}`.replace(/…$/, "and so on"));
    });
    for (const [leader, ...others] of theorem.ties) {
      for (const axis of others) {
        const [[first, step], [own, ownStep]] = [theorem.every[leader], theorem.every[axis]];
        const tied = own + (sides[leader] - first) / step * ownStep;
        if (tied !== sides[axis]) {
          outside(`with ${sides[leader]} for the ${SLABS[leader]}, the ${SLABS[axis]} must be ${tied}`);
        }
      }
    }
    return sides;
  }

  // A negative coordinate counts from the far edge.
  const placed = (cells, sides) => distinct(cells.map(
    (cell) => cell.map((at, axis) => (at < 0 ? sides[axis] + 1 + at : at))));

  // As in a spec, a1 is the bottom left cell of a flat board.
  function withoutChessNames(text, [rows]) {
    return text.toLowerCase().replace(/\b([a-z]{1,4})([1-9]\d*)\b(?:[-–](?=[a-z]))?/g, (name, letters, rank) => {
      if (Number(rank) > rows) refuse(`${name} is not on a board with ${rows} rows.`);
      const column = [...letters].reduce((before, letter) => 26 * before + parseInt(letter, 36) - 9, 0);
      return ` ${rows + 1 - rank},${column} `;
    });
  }

  function readHoles(typed, sides) {
    const text = AXES === 2 ? withoutChessNames(typed, sides) : typed;
    const numbers = numbersIn(text, holes.placeholder), cells = [];
    if (numbers.length !== theorem.anywhere * AXES) {
      const which = theorem.anywhere > 1 ? `each of the ${theorem.anywhere} holes` : "the hole";
      const parts = AXES > 2 ? "row, column and layer" : "row and column";
      refuse(`Give the ${parts} of ${which}, as in ${holes.placeholder}.`);
    }
    while (numbers.length) cells.push(numbers.splice(0, AXES));
    for (const cell of cells) {
      if (cell.some((at, axis) => !at || Math.abs(at) > sides[axis])) {
        refuse(`[${cell.join(", ")}] is not on the ${written(sides)} board, whose cells count from 1.`);
      }
    }
    if (placed(cells, sides).length < cells.length) refuse("The holes must be different cells.");
    return placed(cells, sides);
  }

  // As the kernel's `Spacing.of`.
  function spacingOf({ sides, cells }) {
    const lines = sides.map(
      (_, axis) => [...new Set(cells.map((cell) => cell[axis]))].sort((a, b) => a - b));
    return {
      order: distinct(cells.map((cell) => cell.map((at, axis) => lines[axis].indexOf(at) + 1))),
      gaps: lines.map((at, axis) => [...at, sides[axis] + 1].map(
        (line, gap) => line - (at[gap - 1] || 0) - 1)),
    };
  }

  function moved({ sides, cells }, { axes, flips }) {
    const image = (cell) => axes.map((old, at) => (flips[at] ? sides[old] + 1 - cell[old] : cell[old]));
    return { sides: axes.map((old) => sides[old]), cells: distinct(cells.map(image)) };
  }

  function useFor(board) {
    const { order, gaps } = spacingOf(board);
    return theorem.uses.find((use) => (use.sizes
      ? use.sizes.every((lengths, axis) => has(lengths, board.sides[axis]))
      : String(use.order) === String(order) && use.gaps.every(
        (along, axis) => along.every((lengths, gap) => has(lengths, gaps[axis][gap])))));
  }

  function named({ sides, cells }) {
    const without = cells.map((cell) => `[${cell.join(", ")}]`).join(" and ");
    return written(sides) + (without && ` without ${without}`);
  }

  function recipe(bands, board) {
    const { gaps } = spacingOf(board);
    const counts = bands.map(([axis, gap, first, step, words]) => {
      const copies = (gaps[axis][gap] - first) / step;
      return `${copies || "no"} ${copies === 1 ? "copy" : "copies"} of ${words}`;
    });
    return counts.length ? ` In its picture, take ${counts.join("; ")}.` : "";
  }

  // Words and links.
  function verdictOn(board) {
    const use = useFor(board);
    if (!use) return [`The theorem leaves ${named(board)} open.`];
    const { status, bands = [] } = theorem.lemmas[use.lemma - 1];
    const link = Object.assign(document.createElement("a"),
      { href: `#lemma-${use.lemma}`, textContent: `Lemma ${use.lemma}` });
    const image = use.motion ? moved(board, use.motion) : board;
    return [
      `${named(board)} has ${status === "solved" ? "such a" : "no such"} tiling, by `, link,
      use.motion ? `: ${use.motion.words}, it is ${named(image)}.` : ".", recipe(bands, image),
    ];
  }

  function reply() {
    if (!size.value.trim()) return [];
    const sides = readSize(size.value);
    if (!theorem.anywhere) return verdictOn({ sides, cells: placed(theorem.cornerHoles, sides) });
    if (sides.reduce((a, b) => a * b) < theorem.anywhere) refuse("That board has too few cells.");
    const unplaced = { sides, cells: [] };
    if (!holes.value.trim() && useFor(unplaced)) {
      return ["Wherever the holes are, ", ...verdictOn(unplaced)];
    }
    return verdictOn({ sides, cells: readHoles(holes.value, sides) });
  }

  function show() {
    try {
      answer.replaceChildren(...reply());
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      answer.replaceChildren(error.message);
    }
  }

  size.placeholder = written(theorem.example);
  form.hidden = false;
  form.addEventListener("input", show);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("input")) answer.querySelector("a")?.click();
  });
  show();

  // Paper has no way to unfold.
  addEventListener("beforeprint", () => {
    for (const part of document.querySelectorAll("details")) part.open = true;
  });
})();
