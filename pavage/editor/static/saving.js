// Saving the problem, the result and the picture.

import { all, one, say, sentence } from "./dom.js";
import { answerInView } from "./questions.js";
import { call } from "./server.js";
import { current, inTurn, moveHome, state } from "./store.js";

const SUFFIXES = { spec: ".yaml", result: ".json", picture: ".svg" };

const forms = all("[data-save]");
const [specForm, ...others] = forms;
const specName = specForm.querySelector("input");

function report(text, isBad) {
  say("#saved", text);
  one("#saved").classList.toggle("bad", isBad);
}

function save(form, force) {
  const [what, input] = [form.dataset.save, form.querySelector("input")];
  const name = input.value.trim() + (/\.\w+$/.test(input.value.trim()) ? "" : SUFFIXES[what]);
  const replace = Object.assign(one("#replace"), { hidden: true, onclick: () => save(form, true) });
  const send = async () => {
    const request = { ...current(), ...answerInView(), what, name, force };
    const reply = await call("save", request).catch((refusal) => {
      replace.hidden = !refusal.wouldReplace;
      throw refusal;
    });
    if (reply.home) moveHome(reply.home);
    report(`Saved ${reply.files.join(", ")}.`, false);
  };
  inTurn(send, (text) => report(`Not saved. ${text.startsWith(name) ? text : sentence(text)}`, true));
}

/** The result and the picture take their names from the problem's. */
function offerNames(stem) {
  for (const form of others) form.querySelector("input").value = stem + SUFFIXES[form.dataset.save];
}

export const offerToSave = () =>
  inTurn(async () => {
    const { home } = state.place;
    const stem = await call("free_stem", { home });
    specName.value = home.file ?? stem + SUFFIXES.spec;
    offerNames(stem);
    one('[data-save="result"]').hidden = !answerInView();
    report("", false);
    one("#replace").hidden = true;
    one("#save-dialog").showModal();
    specName.focus();
    specName.setSelectionRange(0, stem.length);
  });

specName.oninput = () => offerNames(specName.value.trim().replace(/\.\w*$/, ""));
one("#save").onclick = offerToSave;
for (const form of forms) {
  form.onsubmit = (event) => {
    event.preventDefault();
    save(form, false);
  };
  form.oninput = () => {
    one("#replace").hidden = true; // that offer was for another name
  };
}
