// Asking a question, following its progress, and showing the answer.

import { all, element, one, say, sentence } from "./dom.js";
import { Refusal, call } from "./server.js";
import { current, inTurn, state, watch } from "./store.js";

// The question that was last put: its job, the text that it is about, and the answer in view.
let asked = null;

/** For saving. */
export function answerInView() {
  if (!asked?.answer?.status || asked.text !== state.text) return null;
  return { job: asked.job, number: asked.number };
}

function showPicture(svg) {
  const image = one("#picture");
  one("#enlarge").hidden = !svg;
  if (!svg || asked.picture === svg) return;
  asked.picture = svg;
  URL.revokeObjectURL(image.src);
  // As an image, a picture can run nothing, whatever words it holds.
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
}

function show({ headline, sentences, picture, status }) {
  one("#answer").hidden = false;
  one("#answer").dataset.status = status ?? "";
  say("#headline", headline);
  one("#sentences").replaceChildren(...sentences.map((text) => element("p", {}, text)));
  showPicture(picture);
  showStaleness();
}

function showStaleness() {
  const isStale = Boolean(asked) && asked.text !== state.text;
  one("#stale").hidden = !isStale;
  one("#answer").classList.toggle("stale", isStale);
}

function showFailure(text) {
  one("#working").hidden = true;
  show({ headline: "This cannot be answered", sentences: [sentence(text)], status: "failed" });
}

function showSteps(news) {
  const isLast = asked.number >= news.answers - 1 && !news.hasMore;
  one("#steps").hidden = asked.question !== "list" || !asked.answer?.headline.startsWith("Solution");
  one("#previous").disabled = asked.number === 0;
  one("#next").disabled = isLast;
  one("#last").hidden = !isLast || Boolean(asked.isStopped || news.failure);
}

/** Until the job rests. The answer with this number comes into view as soon as there is one. */
async function follow(mine, number) {
  mine.isBusy = true;
  let news;
  do {
    news = await call("news", { job: mine.job, number });
    if (asked !== mine) return;
    one("#working").hidden = !news.running;
    say("#progress", `${Math.floor(news.seconds)} s: ${news.status || "working"}`);
    if (news.answer) {
      Object.assign(mine, { answer: news.answer, number });
      show(news.answer);
    }
  } while (news.running);
  mine.isBusy = false;
  if (news.failure) showFailure(news.failure);
  else if (mine.isStopped && !mine.answer) show({ headline: "Stopped", sentences: [] });
  else if (mine.isStopped) one("#sentences").append(element("p", {}, "You stopped the search."));
  mine.answers = news.answers;
  showSteps(news);
}

async function orFailure(task) {
  try {
    await task();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    showFailure(error.message);
  }
}

function ask(question) {
  inTurn(async () => {
    const request = { ...current(), question, replaces: asked?.job };
    const mine = (asked = { question, text: state.text, place: state.place, number: 0 });
    one("#answer").hidden = one("#steps").hidden = true;
    ({ job: mine.job } = await call("ask", request));
    one("#working").hidden = false;
    say("#progress", "Starting");
    one("#questions").scrollIntoView({ block: "nearest" });
    orFailure(async () => {
      await follow(mine, 0);
      await one("#picture").decode().catch(() => {}); // there may be none
      if (asked === mine) one("#answer").scrollIntoView({ block: "nearest" });
    });
  }, showFailure);
}

function forget() {
  if (asked?.job) call("stop", { job: asked.job }, true).catch(() => {});
  asked = null;
  one("#answer").hidden = one("#working").hidden = true;
}

function step(by) {
  if (asked.isBusy) return;
  const [mine, number] = [asked, asked.number + by];
  mine.isBusy = true;
  orFailure(async () => {
    if (number >= mine.answers) await call("more", { job: mine.job });
    await follow(mine, number);
  });
}

for (const each of all("[data-question]")) each.onclick = () => ask(each.dataset.question);
one("#previous").onclick = () => step(-1);
one("#next").onclick = () => step(1);
one("#stop").onclick = () => {
  asked.isStopped = true;
  orFailure(() => call("stop", { job: asked.job }));
};
one("#enlarge").onclick = () => {
  one("#large-picture").src = one("#picture").src;
  one("#picture-dialog").showModal();
};
addEventListener("pagehide", forget);
watch(({ place }) => {
  if (asked && asked.place !== place) forget(); // another problem has been opened
  showStaleness();
});
