// The spec's text, its history, and the server's view of it. Changes go out one at a time.

import { isControlInUse, onControlReleased } from "./controls.js";
import { say, sentence, toast } from "./dom.js";
import { Refusal, TOKEN, call } from "./server.js";

const TYPING_PAUSE = 300; // milliseconds before typed text is read
const MOST_UNDOS = 300;
const STORED = `pavage-${TOKEN}`; // in this tab's own storage, for a reload

// `place.home` is shared by all the texts in the history that belong to one document.
export const state = { text: "", place: { home: {} }, view: null, refusals: 0 };

const past = [];
const future = [];
const listeners = [];
const restListeners = [];
let queue = Promise.resolve();
let waiting = 0;
let editsOnTheirWay = 0;
let typingTimer = null;
let keptText = null; // the last that the server holds

export const watch = (listener) => listeners.push(listener);
/** For controls, which must not change under the user's hand or go back to an earlier value. */
export const watchAtRest = (listener) => restListeners.push(listener);
export const current = () => ({ text: state.text, home: state.place.home });
export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;

function announce() {
  try {
    sessionStorage.setItem(STORED, JSON.stringify({ ...current(), isKept: state.text === keptText }));
  } catch {
    // Storage may be full or barred. The server's draft is still there.
  }
  for (const listener of listeners) listener(state);
  announceIfAtRest();
}

function announceIfAtRest() {
  if (!state.view || editsOnTheirWay || isControlInUse()) return;
  for (const listener of restListeners) listener(state);
}

onControlReleased(announceIfAtRest);

/** Runs a task after all earlier ones. It resolves to whether the task went through. */
export function inTurn(task, complain = (text) => toast(sentence(text))) {
  document.body.setAttribute("aria-busy", ++waiting > 0);
  const attempt = async () => {
    try {
      await task();
      return true;
    } catch (error) {
      if (error instanceof Refusal) complain(error.message);
      else reportError(error);
      return false;
    } finally {
      document.body.setAttribute("aria-busy", --waiting > 0 || typingTimer !== null);
    }
  };
  return (queue = queue.then(attempt));
}

function remember() {
  past.push({ text: state.text, place: state.place });
  past.splice(0, past.length - MOST_UNDOS);
  future.length = 0;
}

async function update({ edit, keep = true, isNewBoard = false, isTyped = false }) {
  const { text, place } = state;
  const window = isNewBoard ? null : state.view?.board?.window;
  const reply = await call("update", { ...current(), edit, keep, window });
  place.home = reply.home;
  if (state.text !== text) return edit && update({ edit }); // the user has typed meanwhile
  if (reply.text !== text) remember();
  state.text = reply.text;
  keptText = reply.notKept ? null : reply.text;
  say("#trouble", reply.notKept && `No draft can be kept, so save often: ${reply.notKept}`);
  const view = reply.view ?? unreadable(reply.refusal);
  // Half-typed text leaves the last drawing in view, greyed out.
  const isWaiting = isTyped && view.mistake && !view.board && state.view;
  state.view = isWaiting ? { ...view, board: state.view.board, grid: state.view.grid } : view;
  announce();
}

function unreadable(message) {
  const nothing = { board: null, cards: [], stock: [], laid: 0, rules: {}, otherKeys: [] };
  const whyNotDrawn = sentence(message);
  return { ...nothing, grid: "square", whyNotDrawn, mistake: { line: null, message } };
}

export function edit(change, complain) {
  const isNewBoard = ["regrid", "outline"].includes(change.kind);
  editsOnTheirWay++;
  return inTurn(async () => {
    try {
      await update({ edit: change, isNewBoard });
    } catch (error) {
      state.refusals++; // so that the controls go back to what the text says
      throw error;
    } finally {
      editsOnTheirWay--;
      announceIfAtRest();
    }
  }, complain);
}

/** A burst of typing is one step of the history. */
export function type(text) {
  if (typingTimer === null) remember();
  state.text = text;
  document.body.setAttribute("aria-busy", true);
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => {
    typingTimer = null;
    inTurn(() => update({ isNewBoard: true, isTyped: true }));
  }, TYPING_PAUSE);
  announce();
}

function travel(from, to) {
  return inTurn(async () => {
    if (!from.length) return;
    clearTimeout(typingTimer); // or what is typed next would join a burst that is over
    typingTimer = null;
    to.push({ text: state.text, place: state.place });
    Object.assign(state, from.pop());
    announce();
    await update({ isNewBoard: true });
  });
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

async function show({ text, home }, keep = false) {
  Object.assign(state, { text, place: { home } });
  announce();
  await update({ keep, isNewBoard: true });
}

export function open(kind, name, complain) {
  return inTurn(async () => {
    const opened = await call("open", { kind, name });
    remember();
    await show(opened, kind === "address");
  }, complain);
}

export function moveHome(home) {
  state.place.home = home;
  announce();
}

function storedInThisTab() {
  try {
    return JSON.parse(sessionStorage.getItem(STORED));
  } catch {
    return null;
  }
}

/** `restored` is called if the text is a draft from an earlier visit. */
export function start(restored) {
  addEventListener("beforeunload", (event) => {
    if (state.view && (editsOnTheirWay || state.text !== keptText)) event.preventDefault();
  });
  return inTurn(async () => {
    const stored = storedInThisTab();
    if (stored) return show(stored, !stored.isKept);
    const reply = await call("start");
    if (reply.isRestored) restored();
    return show(reply.document);
  });
}
