// The surface and the common rules, and what the clues mean.

import { all, one } from "./dom.js";
import { edit, watchAtRest } from "./store.js";

const DEFAULTS = { topology: "plane", cover: "all" };

const isCheckbox = (control) => control.type === "checkbox";

/** A value that the list does not offer is shown as such, and kept until another is chosen. */
function choose(select, value) {
  select.querySelector("option:disabled")?.remove();
  if (![...select.options].some((option) => option.value === value)) {
    select.append(Object.assign(new Option("as the text says", value), { disabled: true }));
  }
  select.value = value;
}

for (const control of all("[data-rule]")) {
  control.onchange = () => {
    const value = isCheckbox(control) ? control.checked && "true" : control.value;
    edit({ kind: "rule", key: control.dataset.rule, value: value || null });
  };
}
for (const select of all("[data-clue-rule]")) {
  select.onchange = () =>
    edit({ kind: "cluerule", key: select.dataset.clueRule, value: select.value || null });
}

function show({ view }) {
  const inForce = [];
  for (const control of all("[data-rule]")) {
    const key = control.dataset.rule;
    const value = view.rules[key] === DEFAULTS[key] ? "" : (view.rules[key] ?? "");
    if (isCheckbox(control)) control.checked = Boolean(value);
    else choose(control, value);
    if (value) inForce.push(key === "topology" ? value : key.replace("_", "-"));
  }
  one("#rules-in-force").textContent = inForce.join(", ") || "flat, with no special rules";
  choose(one('[data-clue-rule="mean"]'), view.rules.mean || "area");
  choose(one('[data-clue-rule="per_tile"]'), view.rules.per_tile ?? "");
}

watchAtRest(show);
