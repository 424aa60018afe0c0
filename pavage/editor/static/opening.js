// Opening an example, a file, an earlier drawing or a puzz.link address.

import { button, element, one, say, sentence } from "./dom.js";
import { call } from "./server.js";
import { inTurn, open } from "./store.js";

const FIRST_EXAMPLES = ["calendar", "soma-cube", "pentominoes", "mutilated-chessboard"];
const GROUPS = {
  first: "Good ones to start with",
  "": "More boards",
  rules: "Puzzles with rules",
  grids: "Triangles, hexagons and graphs",
  puzzles: "Dominosa",
  plane: "The whole plane",
  counting: "Counting",
  proofs: "Proofs",
};

const [dialog, search] = ["#open-dialog", "#search"].map(one);
let groups = []; // each a title and its entries

async function choose(kind, name) {
  if (await open(kind, name, (text) => say("#open-mistake", sentence(text)))) dialog.close();
}

function exampleGroups(examples) {
  const groupOf = ({ name, group }) => (FIRST_EXAMPLES.includes(name) ? "first" : group);
  const rank = ({ name }) => FIRST_EXAMPLES.indexOf(name);
  examples.sort((a, b) => rank(a) - rank(b));
  return [...new Set([...Object.keys(GROUPS), ...examples.map(groupOf)])].map((group) => [
    GROUPS[group] ?? sentence(group),
    examples
      .filter((example) => groupOf(example) === group)
      .map(({ name, about }) => ({ kind: "example", name, title: name, about })),
  ]);
}

function draftEntry({ name, time, origin, start }) {
  const when = new Date(1000 * time).toLocaleString();
  return { kind: "draft", name, title: `${origin || "A drawing"}, ${when}`, about: start };
}

function showLibrary() {
  const words = search.value.toLowerCase().split(/[\s-]+/);
  const matches = ({ title, about = "" }) =>
    words.every((word) => `${title} ${about}`.toLowerCase().includes(word));
  const listed = groups.flatMap(([heading, entries]) => {
    const buttons = entries.filter(matches).map(({ kind, name, title, about }) => {
      const made = button(title, () => choose(kind, name));
      made.append(element("small", {}, about));
      made.dataset[kind] = name;
      return made;
    });
    return buttons.length ? [element("h3", {}, heading), ...buttons] : [];
  });
  const mayBeAnAddress = /[?:]/.test(search.value) && !listed.length;
  one("#open-address").hidden = !mayBeAnAddress;
  const nothing = mayBeAnAddress ? [] : ["Nothing has those words."];
  one("#library").replaceChildren(...(listed.length ? listed : nothing));
  say("#open-mistake", "");
}

one("#new").onclick = () => open("new", "");
one("#open").onclick = () =>
  inTurn(async () => {
    const { examples, files, drafts } = await call("library");
    const [first, ...others] = exampleGroups(examples);
    groups = [
      first,
      ["Your recent drawings", drafts.map(draftEntry)],
      ["In this folder", files.map((name) => ({ kind: "file", name, title: name }))],
      ...others,
    ];
    search.value = "";
    showLibrary();
    dialog.showModal();
    if (!navigator.maxTouchPoints) search.focus();
  });
search.oninput = showLibrary;
one("#search-form").onsubmit = (event) => {
  event.preventDefault();
  if (one("#open-address").hidden) one("#library button")?.click();
  else choose("address", search.value);
};
