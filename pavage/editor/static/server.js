// Requests to the server, each with the token from the page's address.

import { say } from "./dom.js";

export const TOKEN = new URLSearchParams(location.search).get("token");
const MOST_CHARACTERS = 1_000_000;
const GONE =
  "Pavage has stopped. Run `pavage open` again in the same folder, and your drawing will be " +
  "there. If you have typed since it stopped, copy the text first.";

export class Refusal extends Error {}

export async function call(action, request = {}, keepalive = false) {
  if (request.text?.length > MOST_CHARACTERS) {
    throw new Refusal("the text is too long for the page; the limit is a million characters");
  }
  const headers = { "X-Pavage-Token": TOKEN, "Content-Type": "application/json" };
  const options = { method: "POST", headers, body: JSON.stringify(request), keepalive };
  const response = await fetch(`api/${action}`, options).catch(() => null);
  if (!response || response.status === 403) {
    say("#trouble", GONE);
    throw new Refusal("Pavage has stopped");
  }
  const reply = await response.json().catch(() => ({ refusal: "Pavage could not do that" }));
  if (!response.ok) throw Object.assign(new Refusal(reply.refusal), reply);
  return reply;
}
