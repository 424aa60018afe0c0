"use strict";
// Keeps a page's state in its address, after the #.
const PAUSE = 200; // milliseconds; browsers drop changes that come as fast as a held key makes them
const BURST = 20; // changes that are made at once, before waiting for a pause
const DETOUR = "detour"; // marks an entry of the history that `leaveDetour` takes back
let burst = 0, pending = null, pause = 0;
let afterReturn = null; // while the browser is going back: the changes that wait for it

const inTurn = (change) => (afterReturn ? afterReturn.push(change) : change());

function flushAddress() {
  if (pending !== null) history.replaceState(history.state, "", pending);
  pending = null;
}

// A change that Back should not undo.
function replaceAddress(hash) {
  inTurn(() => {
    clearTimeout(pause);
    pending = hash;
    if (++burst <= BURST) flushAddress();
    pause = setTimeout(() => {
      burst = 0;
      flushAddress();
    }, PAUSE);
  });
}

// A change that Back should undo.
function pushAddress(hash, mark = null) {
  inTurn(() => {
    flushAddress();
    if (hash !== location.hash) history.pushState(mark, "", hash);
  });
}

// Back undoes a detour, such as an open dialog. Once it is left, Back does not return to it.
const enterDetour = (hash) => pushAddress(hash, DETOUR);

function leaveDetour(hash) {
  inTurn(() => {
    pending = null;
    if (history.state === DETOUR) {
      afterReturn = [];
      history.back();
    }
    replaceAddress(hash);
  });
}

// Calls `show` with the address's fields: now, after Back or Forward, and when it is edited.
function followAddress(show) {
  const follow = () => {
    pending = null;
    const waiting = afterReturn;
    afterReturn = null;
    if (waiting) waiting.forEach(inTurn); // the page already shows these
    else show(new URLSearchParams(location.hash.slice(1)));
  };
  addEventListener("popstate", follow);
  addEventListener("pageshow", follow);
  follow();
}
