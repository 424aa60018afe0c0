// The filter of the list of jobs. A job must match every word, in any order.

const FILLERS = new Set(["and", "&", "the", "of", "on", "with"]);
const SYNONYMS = new Map(Object.entries({
  moebius: "mobius", band: "strip", bands: "strip", strips: "strip", bottles: "bottle",
  planes: "plane", cylinders: "cylinder", tori: "torus", toruses: "torus", boxes: "box",
}));
// Words in quotes, a cell as [8,1], a pair such as 1,2, or what stands between separators.
const WORD = /"([^"]*)"|\[\d+(?:,\d+)+\]|\d+(?:,\d+)+(?![\da-z])|[^\s",;()[\]]+/g;
const NUMBER = /^\d+$/, CHESS_NAME = /^[a-z]{1,2}\d+$/;

// One spelling for each way to type a size, a cell or a name. Phones curl quotes and dashes.
function simplified(text) {
  return text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "")
    .replace(/[“”„]/g, '"').replace(/[‘’]/g, "'").replace(/[‐–—−_]/g, "-").replace(/\s+/g, " ")
    .replace(/(?<=\d) ?(?:[x×✕*]|-?by-?) ?(?=\d)/g, "x").replace(/(?<=[\d\]]), (?=[\d[])/g, ",");
}

const escaped = (word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replaceAll("-", "[- ]");

// A number matches only whole: 6 finds 6x4 and "rows 6", but not 16 or a6. So does a1.
// Nor does "unique" find "not unique".
function pattern(word, isWhole) {
  const [startsWithDigit, isCell] = [/^\d/.test(word), CHESS_NAME.test(word)];
  const start = startsWithDigit ? "(?<![\\da-z])|(?<=\\dx)" : isWhole || isCell ? "(?<![\\da-z])" : "";
  const end = NUMBER.test(word) ? "(?![\\da-wyz])" : isWhole || isCell ? "(?![\\da-z])" : /\d$/.test(word) ? "(?!\\d)" : "";
  return new RegExp(`(?<!\\bnot )(?:${start})${escaped(word)}${end}`);
}

// "Hc = 2" is "hc 2", and a column of a census such as "1,2" stands for both Heesch numbers.
function spelledOut(query, keys) {
  const text = query.replace(/([\w.-]+) ?[=:] ?/g, (typed, key) => (keys.includes(key) ? `${key} ` : typed))
    .replace(/#(?=\d)/g, "job ").replace(/\((\d+(?:,\d+)+)\)/g, "[$1]")
    .replace(/\b([a-z]{1,2}\d+)-(?=[a-z]{1,2}\d+\b)/g, "$1 ");
  return keys.includes("hc") ? text.replace(/(^| )(\d+),(\d+)(?= |$)/, "$1hc $2 hh $3") : text;
}

// Words in quotes stay together. So do "not unique", "2 holes", and a number with its key.
function wordsOf(query, keys) {
  const words = [];
  for (const [typed, quoted] of spelledOut(simplified(query), keys).matchAll(WORD)) {
    const word = quoted ?? SYNONYMS.get(typed) ?? typed, before = words.at(-1) ?? "";
    const isCounted = NUMBER.test(before) && /^(cell|hole|region)s?$/.test(word);
    if (before === "not" || isCounted || (NUMBER.test(word) && keys.includes(before))) words.push(`${words.pop()} ${word}`);
    else if (!FILLERS.has(typed)) words.push(word);
  }
  return words.length || !query.trim() ? words : [simplified(query.trim())];
}

// Where a word is looked for, from the most telling text to the least.
function textsOf(job) {
  const text = (...parts) => simplified(parts.filter(Boolean).join("; "));
  return (job.texts ??= {
    facts: text(job.board, job.swept, job.answer, job.status, job.count && `count ${job.count}`, job.certificate, job.backend),
    names: text(job.name, job.title),
    problem: text(job.problem),
  });
}

// A function that tells how far a job is from matching the word exactly: Infinity for no match.
function distanceTo(word, jobs) {
  const number = word.match(/^job (\d+)$/)?.[1];
  if (number) return (job) => (job.job === Number(number) ? 0 : Infinity);
  const [whole, part] = [pattern(word, true), pattern(word, false)];
  // The jobs of "klein-and-projective" share that name, so only their facts tell which is which.
  const toldApart = new Set(jobs.filter((job) => whole.test(textsOf(job).facts)).map((job) => job.family));
  // A problem's words are full of numbers, and may use a word such as "tiles" in another sense.
  const skipsProblem = NUMBER.test(word) || jobs.some((job) => job.answer.startsWith(word) && whole.test(job.answer));
  return (job) => {
    const { facts, names, problem } = textsOf(job);
    const texts = [facts, toldApart.has(job.family) ? "" : names, skipsProblem ? "" : problem];
    if (!texts.some((text) => part.test(text))) return Infinity;
    const exact = texts.findIndex((text) => whole.test(text));
    return exact >= 0 ? exact : texts.length + texts.findIndex((text) => part.test(text));
  };
}

// The best matches come first, and otherwise the jobs keep their order.
// A number alone also finds the job of that number, which leads.
function filtered(jobs, query, status, keys) {
  const words = wordsOf(query, ["job", "count", "objective", ...keys.map(simplified)]);
  const distances = words.map((word) => distanceTo(word, jobs));
  const rank = (job) => (String(job.job) === query.trim() ? -1 : distances.reduce((sum, distance) => sum + distance(job), 0));
  return jobs.filter((job) => !status || job.status === status).map((job) => ({ job, rank: rank(job) }))
    .filter(({ rank }) => rank < Infinity).sort((a, b) => a.rank - b.rank).map(({ job }) => job);
}
