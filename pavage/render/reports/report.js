// The list of a batch's jobs, and the dialog that shows one. job_data.py writes what this reads.
// The address holds the whole state, as in #filter=mobius&status=solved&page=2&job=12. Every
// control changes that state, and the page is drawn from it alone, so Back cannot confuse them.
const LISTED_DIGITS = 30;
const byId = (id) => document.getElementById(id);
const about = JSON.parse(document.querySelector("script.about").textContent);
const PAGE = about.gallery ? 120 : 50; // jobs
const detailBlocks = document.querySelectorAll("script.details");
const titles = []; // by job
for (const [first, last, title] of JSON.parse(document.querySelector("script.titles").textContent)) {
  for (let job = first; job <= last; job++) titles[job] = title;
}
const jobs = [...document.querySelectorAll("script.rows")].flatMap((script, block) =>
  JSON.parse(script.textContent).map(([job, name, board, status, answer, count, certificate, backend, seconds, problem, family, swept], place) =>
    ({ job, name, board, status, answer, count, certificate, backend, seconds, problem, family, swept, title: titles[job], block, place })));
const dialog = byId("detail");
const problemsNamed = new Map();
for (const { name, problem } of jobs) problemsNamed.set(name, (problemsNamed.get(name) ?? new Set()).add(problem));

let found = jobs, foundBy = null; // the jobs that pass the filter, and that filter
let listed = null, opened = null; // what the list and the dialog show now

let state = {}; // as in the address

// `record` is one of address.js's ways to change the address.
function go(changes, record) {
  state = { ...state, ...changes };
  render();
  record(`#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`);
}

const readBlocks = []; // each is read when one of its jobs is first shown

function detailsOf(job) {
  const block = (readBlocks[job.block] ??= JSON.parse(detailBlocks[job.block].textContent));
  const details = block.jobs[job.place], shared = (place) => JSON.parse(block.shared[place]);
  const whole = (picture) => (picture?.figures ? { ...picture, figures: picture.figures.map(shared), key: shared(picture.key) } : picture);
  return { ...details, picture: whole(details.picture), piece: whole(details.piece) };
}

function link(href, text) {
  return Object.assign(document.createElement("a"), { href, textContent: text });
}

function showFiles(files = []) {
  const links = files.flatMap((file, at) => [at ? ", " : "", link(file, file)]);
  byId("files").replaceChildren(...(files.length ? ["The clauses and their proof: ", ...links] : []));
}

function showPicture(job, { picture, piece }) {
  byId("piece").replaceChildren(piece ? pieceSpan(piece) : "");
  const drawn = picture?.figures;
  const missing = !picture && job.status !== "error" && !job.count;
  const instead = missing ? "No picture here. `pavage draw` takes this job's line of results.jsonl." : "";
  byId("picture").replaceChildren(drawn ? zoomable(sceneSvg(picture), Math.max(...picture.box.slice(2))) : instead);
  byId("key").replaceChildren(...(drawn ? picture.key.map(keyEntry) : []));
}

// A title stands in place of the rules, unless only those tell the job from another.
const isNamesake = (job) => problemsNamed.get(job.name).size > 1;
const problemWords = (job) => (job.title && !isNamesake(job) ? "" : job.problem);

function showJob(job) {
  const details = detailsOf(job);
  byId("name").textContent = job.title ?? job.name;
  byId("problem").textContent = problemWords(job);
  byId("stock").textContent = details.stock ?? "";
  const how = [`Job ${job.job}`, job.title && job.name, job.board, job.backend, job.seconds !== null && `${job.seconds} s`];
  byId("how").textContent = how.filter(Boolean).join(" · ");
  byId("answer").textContent = job.answer + (job.certificate ? `; certificate: ${job.certificate}` : "");
  const noun = `${job.answer.includes("objective") ? "optimal " : ""}solution${job.count === "1" ? "" : "s"}`;
  byId("count").textContent = job.count ? `${job.count} ${noun}` : "";
  byId("reason").textContent = details.reason ?? "";
  byId("theorem").textContent = details.theorem ?? "";
  byId("periods").textContent = details.periods ? `It repeats by [${details.periods.map((each) => each.join(", ")).join("] and [")}].` : "";
  byId("spec").textContent = details.spec ? JSON.stringify(details.spec) : "See results.jsonl.";
  showFiles(details.files);
  showPicture(job, details);
}

// The job before or after the open one, among those that pass the filter.
function beside(way) {
  const at = found.indexOf(opened);
  if (at >= 0) return found[at + way];
  return way > 0 ? found.find((job) => job.job > opened.job) : found.findLast((job) => job.job < opened.job);
}

function renderDialog(job) {
  const isNew = job !== opened;
  opened = job;
  if (!job) return dialog.close();
  if (isNew) showJob(job);
  const at = found.indexOf(job);
  byId("position").textContent = at < 0 ? "not in the filter" : `${at + 1} of ${found.length}`;
  // Not `disabled`, which would drop the keyboard's focus out of the dialog.
  byId("before").ariaDisabled = !beside(-1);
  byId("after").ariaDisabled = !beside(1);
  if (!dialog.open) dialog.showModal();
  if (!isNew) return;
  dialog.querySelector("article").scrollTop = 0;
  if (!dialog.contains(document.activeElement)) byId("close").focus(); // it was on the last job's link, say
}

function addRow(body, job) {
  const row = body.insertRow(), button = document.createElement("button");
  row.dataset.job = button.textContent = job.job;
  const count = job.count?.length > LISTED_DIGITS ? `of ${job.count.length} digits` : job.count;
  const answer = job.answer + (count ? `, count ${count}` : "");
  for (const value of [button, job.name, answer, job.certificate, job.backend, job.seconds?.toFixed(4)]) {
    row.insertCell().append(value ?? "");
  }
  if (job.title) row.cells[1].prepend(span("title", job.title));
  const className = isNamesake(job) ? "needed" : ""; // then even a phone shows it
  row.cells[1].append(Object.assign(document.createElement("small"), { textContent: problemWords(job), className }));
  const { piece } = about.pieces ? detailsOf(job) : {};
  if (piece) row.cells[1].prepend(pieceSpan(piece));
  row.firstChild.className = row.lastChild.className = "n";
}

function renderList(page) {
  const [first, last] = [(page - 1) * PAGE, Math.min(page * PAGE, found.length)];
  const body = byId("jobs").tBodies[0], unlisted = about.total - jobs.length;
  body.replaceChildren();
  const shown = found.slice(first, last);
  if (about.gallery) byId("cards").replaceChildren(...shown.map((job) => card(job, detailsOf(job))));
  else for (const job of shown) addRow(body, job);
  byId("shown").textContent = (last ? `${first + 1}–${last} of ${found.length}` : "no jobs match")
    + (unlisted ? `; ${unlisted} more are only in results.csv` : "");
  byId("earlier").disabled = page === 1;
  byId("later").disabled = last >= found.length;
}

function render() {
  if (byId("search").value !== state.filter) byId("search").value = state.filter;
  byId("status").value = state.status;
  for (const cell of document.querySelectorAll("[data-filter]")) cell.ariaPressed = cell.dataset.filter === state.filter;
  const filter = JSON.stringify([state.filter, state.status]);
  if (filter !== foundBy) found = filtered(jobs, state.filter, state.status, about.keys);
  const page = Math.max(1, Math.min(parseInt(state.page) || 1, Math.ceil(found.length / PAGE)));
  // An unchanged list keeps its rows, so that the focus can return to one from the dialog.
  if (filter !== foundBy || page !== listed) renderList(page);
  [foundBy, listed] = [filter, page];
  renderDialog(jobs.find((job) => String(job.job) === state.job) ?? null);
}

function step(way) {
  const job = beside(way);
  if (job) go({ job: String(job.job) }, replaceAddress);
}

function turn(way) {
  go({ page: listed + way }, pushAddress);
  if (byId("listing").getBoundingClientRect().top < 0) byId("listing").scrollIntoView();
}

function close() {
  if (opened) go({ job: "" }, leaveDetour);
}

if (about.gallery) {
  byId("listing").className = "gallery";
  byId("search").placeholder = `Filter: ${about.gallery.examples}`;
  byId("left-out").textContent = about.gallery.left_out;
}
for (const status of new Set(jobs.map((job) => job.status))) byId("status").add(new Option(status));
byId("search").oninput = ({ target }) => go({ filter: target.value, page: "" }, replaceAddress);
byId("status").onchange = ({ target }) => go({ status: target.value, page: "" }, pushAddress);
byId("earlier").onclick = () => turn(-1);
byId("later").onclick = () => turn(1);
byId("before").onclick = () => step(-1);
byId("after").onclick = () => step(1);
byId("close").onclick = dialog.oncancel = close;
dialog.onclose = () => dialog.open || close();
document.addEventListener("keydown", (event) => {
  const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (way && opened && !hasModifier(event) && !event.target.closest(".zoomed .view")) step(way);
});

// If a click opens or closes the dialog, the rest of a double click would hit what has come into view.
let wasOpen = false; // before the first click
for (const type of ["mousedown", "click"]) {
  addEventListener(type, (event) => {
    if (event.detail === 1 && type === "mousedown") wasOpen = dialog.open;
    if (event.detail < 2 || dialog.open === wasOpen) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
}
document.addEventListener("click", (event) => {
  const { target } = event;
  if (endsDrag(event) && !target.closest("button")) return;
  const job = target.closest("[data-job]")?.dataset.job;
  const filter = target.closest("[data-filter]")?.dataset.filter;
  if (job) go({ job }, enterDetour);
  else if (target === dialog && pressed?.target === dialog) close(); // its backdrop
  else if (filter) {
    go({ filter, status: "", page: "" }, pushAddress);
    byId("listing").scrollIntoView({ block: "nearest" });
  }
});
followAddress((fields) => {
  state = Object.fromEntries(["filter", "status", "page", "job"].map((key) => [key, fields.get(key) ?? ""]));
  render();
});
