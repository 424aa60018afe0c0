// Saving the problem, the result and the picture.

import { all, one, say, sentence } from "./dom.js";
import { answerInView } from "./questions.js";
import { call } from "./server.js";
import { current, inTurn, moveHome, state } from "./store.js";

const SUFFIXES = { spec: ".yaml", result: ".json", picture: ".svg" };

const forms = all("[data-save]");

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

export function offerToSave() {
  const { file, origin } = state.place.home;
  const stem = file?.replace(/\.\w+$/, "") ?? (/^[\w-]+$/.test(origin) ? origin : "puzzle");
  for (const form of forms) {
    const what = form.dataset.save;
    form.querySelector("input").value = (what === "spec" && file) || stem + SUFFIXES[what];
    form.hidden = what === "result" && !answerInView();
  }
  report("", false);
  one("#replace").hidden = true;
  one("#save-dialog").showModal();
  forms[0].querySelector("input").focus();
}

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
