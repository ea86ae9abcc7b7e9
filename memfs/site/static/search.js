// The list of memories. rows.js calls `showRows`, and words.js, which is far larger, then calls `addWords`.
// Text only ever goes into the page as text nodes.
"use strict";

const PAGE = 30;
const BADGES = {
  code: ["code changed", "code"],
  objection: ["objection", "objection"],
  disputed: ["objected to", "objection"],
  proposal: ["proposal", "proposal"],
  unreviewed: ["unreviewed", "proposal"],
  overdue: ["past review", "overdue"],
  diverged: ["diverged", "diverged"],
  pinned: ["pinned", ""],
};
const form = document.getElementById("filters");
const fields = form.elements;
const [results, count, more, clear, retired] =
  ["results", "count", "more", "clear", "retired"].map((id) => document.getElementById(id));
// `folders` maps a folder to the numbers of the places in it, which rows refer to.
let rows = [], folders = new Map(), found = [], terms = [], hasWords = false, addressTimer;

function fold(text) {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replaceAll("ß", "ss").replaceAll("ς", "σ");
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function showRows(given, places) {
  // The data leaves out what is empty.
  rows = given.map((row) => ({
    id: row.id, title: row.title ?? "", summary: row.summary ?? "", source: row.source ?? "", why: row.why ?? "",
    type: row.type, state: row.state, status: row.status ?? "", author: row.author ?? "", date: row.date,
    tags: row.tags ?? [], needs: row.needs ?? [], marks: row.marks ?? [], rank: row.rank ?? 0,
    places: row.places ?? [], stalePlaces: row.stalePlaces ?? [],
    words: "", foldedTitle: null, foldedRest: null, score: 0,
  }));
  folders = new Map(places);
  addOptions("type", rows.map((row) => row.type));
  addOptions("tag", rows.flatMap((row) => row.tags));
  addOptions("author", rows.map((row) => row.author));
  // Deeper folders are reached from the page of folders.
  addOptions("folder", [...folders.keys()].filter((path) => path && path.split("/").length <= 2));
  for (const [name, value] of new URLSearchParams(location.search)) {
    const field = [...fields].find((each) => each.name === name);
    if (field?.options && ![...field.options].some((option) => option.value === value)) addOptions(name, [value]);
    if (field) field.value = value;
  }
  update();
}

function addWords(words) {
  rows.forEach((row, at) => (row.words = words[at]));
  hasWords = true;
  if (terms.length) update();
}

// Offer the commonest values, in order.
function addOptions(name, values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const commonest = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, 300);
  fields[name].append(...commonest.sort().map((value) => new Option(value, value)));
  fields[name].parentElement.hidden = fields[name].length === 1;
}

function filter() {
  const { state, need, type, tag, author, folder } = Object.fromEntries(new FormData(form));
  const inFolder = new Set(folders.get(folder));
  return (row) =>
    (!state || state === "all" || row.state === state) &&
    (!need || row.needs.includes(need)) &&
    (!type || row.type === type) &&
    (!tag || row.tags.includes(tag)) &&
    (!author || row.author === author) &&
    (!folder || (need === "code" ? row.stalePlaces : row.places).some((place) => inFolder.has(place)));
}

// Every term must match. One in the title counts most, above all at the start of a word.
function score(row) {
  row.foldedTitle ??= ` ${fold(row.title)}`;
  row.foldedRest ??= fold([row.summary, row.id, row.source, ...row.tags.map(hashed)].join(" "));
  let total = 0;
  for (const term of terms) {
    if (row.foldedTitle.includes(term)) total += row.foldedTitle.includes(` ${term}`) ? 8 : 4;
    else if (row.foldedRest.includes(term)) total += 2;
    else if (row.words.includes(term)) total += 1;
    else return 0;
  }
  return total;
}

function update() {
  terms = fold(fields.q.value).split(/[\s`*"]+/).map((term) => term.replace(/[,.;:?]+$/, "")).filter(Boolean);
  found = rows.filter(filter());
  // The worst first, as on the overview.
  if (fields.need.value === "code") found.sort((a, b) => a.rank - b.rank);
  if (terms.length) {
    found = found.filter((row) => (row.score = score(row))).sort((a, b) => b.score - a.score);
  }
  // A search must not seem to say that the project never knew what it has retired.
  const matching = found.length;
  if (!fields.state.value) found = found.filter((row) => row.state !== "retired");
  retired.hidden = !terms.length || matching === found.length;
  retired.textContent = `Show ${(matching - found.length).toLocaleString("en")} retired`;
  const many = found.length === 1 ? "1 result" : `${found.length.toLocaleString("en")} results`;
  count.textContent = terms.length && !hasWords ? `${many} so far…` : many;
  results.replaceChildren();
  showMore();
  clear.hidden = !query();
  // Browsers limit how often the address may change.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(saveAddress, 300);
}

function query() {
  return new URLSearchParams([...new FormData(form)].filter(([, value]) => value)).toString();
}

// The address holds the filters, so that a list can be sent to someone, and Back returns to it.
function saveAddress() {
  history.replaceState(null, "", query() ? `?${query()}` : location.pathname);
}

function showMore() {
  const items = found.slice(results.children.length, results.children.length + PAGE).map(item);
  results.append(...items);
  more.hidden = results.children.length === found.length;
  return items;
}

function item(row) {
  const link = element("a", "", element("bdi", "", ...styled(row.title)));
  link.href = `memories/${row.id}.html`;
  const badges = [...row.needs, ...row.marks].map((name) => BADGES[name]);
  if (row.status) badges.unshift([row.status, ""]);
  const facts = [row.type.replaceAll("_", " "), " · ", element("bdi", "", row.source || row.author), " · ", row.date];
  return element(
    "li", "", link,
    ...badges.flatMap(([label, kind]) => [" ", element("span", `badge ${kind}`, label)]),
    row.summary ? element("p", "", element("bdi", "", ...styled(row.summary))) : "",
    row.why ? element("p", "why code", element("bdi", "", ...styled(row.why))) : "",
    element("p", "meta", ...facts, ...row.tags.slice(0, 5).flatMap((tag) => [" · ", element("bdi", "", hashed(tag))])),
  );
}

function hashed(tag) {
  return tag.startsWith("#") ? tag : `#${tag}`;
}

// Show what stands between backticks as code, and mark the terms. A text that was cut may end inside a span.
function styled(text) {
  const parts = text.split(/`([^`]+)(?:`|(?<=…))/);
  return parts.flatMap((part, at) => (at % 2 ? element("code", "", ...marked(part)) : marked(part)));
}

function marked(text) {
  if (!terms.length) return [text];
  const pattern = terms.map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  return text.split(new RegExp(`(${pattern})`, "i")).map((part, at) => (at % 2 ? element("mark", "", part) : part));
}

form.addEventListener("input", update);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  results.querySelector("a")?.focus();
});
results.addEventListener("click", saveAddress);
more.addEventListener("click", () => showMore()[0].querySelector("a").focus());
retired.addEventListener("click", () => {
  fields.state.value = "all";
  update();
  fields.q.focus();
});
clear.addEventListener("click", () => {
  form.reset();
  update();
  fields.q.focus();
});
// The arrows move between the search box and the results.
document.addEventListener("keydown", (event) => {
  const stops = [fields.q, ...results.querySelectorAll("a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  // Nothing has the focus after a search from another page, or after Back.
  const from = event.target === document.body && terms.length ? fields.q : event.target;
  const next = step && stops.includes(from) && stops[stops.indexOf(from) + step];
  if (next && !event.isComposing) {
    event.preventDefault();
    next.focus();
  }
});
