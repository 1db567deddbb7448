"use strict";
// Days are counted as Python's date.toordinal counts them. Offsets count code points.
const { documents, entries } = JSON.parse(document.getElementById("data").textContent);
const $ = (id) => document.getElementById(id);
const ROWS_AT_ONCE = 50;
const MOST_BARS = 130;
const CONTEXT = 20000;
const EPOCH = 719163;
const DAY_MS = 86400000;
const state = { section: "dated", found: {}, shown: 0, bins: [], view: null, pressed: null };

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function slice(source, start, end) {
  source.points ??= /[\ud800-\udbff]/.test(source.text) ? Array.from(source.text) : source.text;
  const part = source.points.slice(start, end);
  return typeof part === "string" ? part : part.join("");
}

// Dates

const toDate = (day) => new Date((day - EPOCH) * DAY_MS);
const toDay = (year, month = 0, date = 1) => new Date(0).setUTCFullYear(year, month, date) / DAY_MS + EPOCH;
const isoDay = (day) => toDate(day).toISOString().split("T")[0].replace(/^(-)00|^\+0/, "$1");

// "1998" means its first day in the From box, and its last in the To box.
function typedDay(input, isEnd) {
  const text = input.value.trim();
  const match = /^(-?\d{1,4})(?:[-/](0?[1-9]|1[0-2])(?:[-/](0?[1-9]|[12]\d|3[01]))?)?$/.exec(text);
  input.setCustomValidity(match || !text ? "" : "Write YYYY, YYYY-MM or YYYY-MM-DD");
  if (!match) return isEnd ? Infinity : -Infinity;
  const [year, month, date] = match.slice(1).map(Number);
  if (date) return toDay(year, month - 1, date);
  return month ? toDay(year, month - 1 + isEnd) - isEnd : toDay(year + isEnd) - isEnd;
}

// Filtering

function fold(text) {
  const plain = text.toLowerCase().replace(/\s\s+|[^\S ]/g, " ");
  if (!/[^\0-\x7f]/.test(plain)) return plain;
  return plain.normalize("NFD").replace(/[\u0300-\u036f]/g, "").replaceAll("’", "'");
}

function searchable(item) {
  if (!item.places) return fold(`${item.name} ${item.text}`);
  const [source, , start, end] = item.places[0];
  const names = item.places.map((place) => documents[place[0]].name).join(" ");
  return fold([item.phrase, slice(documents[source], start, end), item.when, names].join("|"));
}

function filter() {
  const terms = (fold($("search").value).match(/"[^"]+"?|[^\s"]+/g) ?? []).map((term) => term.replaceAll('"', ""));
  const matches = (item) => terms.every((term) => (item.words ??= searchable(item)).includes(term));
  const from = typedDay($("from"), false), to = typedDay($("to"), true);
  const factsOnly = $("facts").checked, withBounds = $("bounds").checked;
  // Whole texts are searched only on their own tab.
  const sources = state.section === "documents" ? documents.filter(matches) : documents;
  state.found = { dated: [], undated: [], doubtful: [], documents: sources };
  for (const entry of entries) {
    if (entry.days[1] < from || entry.days[0] > to) continue;
    if ((factsOnly && entry.status !== "fact") || (!withBounds && entry.relation !== "OVERLAP")) continue;
    if (matches(entry)) state.found[entry.section].push(entry);
  }
  drawHistogram(state.found.dated.filter((entry) => entry.days.length), from, to);
  showSection();
}

// The histogram

const inDays = (name, count) => ({
  name, days: count, label: isoDay,
  floor: (day) => Math.floor((day - 1) / count) * count + 1,  // day 1 is a Monday
  next: (day) => day + count,
});
const inMonths = (name, count) => {
  const index = (day) => Math.floor((toDate(day).getUTCFullYear() * 12 + toDate(day).getUTCMonth()) / count);
  const yearName = (year) => (year < 1 ? `${1 - year} BC` : `${year}`);
  return {
    name, days: count * 30.44,
    label: (day) => (count < 12 ? isoDay(day).slice(0, -3) : yearName(toDate(day).getUTCFullYear())),
    floor: (day) => toDay(0, index(day) * count),
    next: (day) => toDay(0, (index(day) + 1) * count),
  };
};
const UNITS = [inDays("day", 1), inDays("week", 7), inMonths("month", 1), inMonths("quarter", 3),
  inMonths("year", 12), inMonths("decade", 120), inMonths("century", 1200), inMonths("millennium", 12000)];

// A few far dates would squeeze all the others into one bar.
function usualRange(dated) {
  const outliers = Math.floor(dated.length / 50);
  const sorted = (side) => Float64Array.from(dated, (entry) => entry.days[side]).sort();
  return [sorted(0)[outliers], sorted(1)[dated.length - 1 - outliers]];
}

function drawHistogram(dated, from, to) {
  $("histogram").style.visibility = dated.length && from <= to ? "" : "hidden";
  if (!dated.length || from > to) return;
  const usual = usualRange(dated);
  const first = isFinite(from) ? from : Math.min(usual[0], to);
  const last = isFinite(to) ? to : Math.max(usual[1], first);
  const unit = UNITS.find(({ days }) => (last - first) / days < MOST_BARS) ?? UNITS.at(-1);
  const bins = [];
  for (let day = unit.floor(first); day <= last; day = unit.next(day)) {
    bins.push({ first: day, last: unit.next(day) - 1, on: 0, bounds: 0 });
  }
  let outside = 0;
  for (const { days: [start, end], relation } of dated) {
    outside += end < bins[0].first || start > bins.at(-1).last;
    // An entry that is known only to the year is spread over that year's bars.
    for (const bin of bins) {
      const shared = Math.min(end, bin.last) - Math.max(start, bin.first) + 1;
      if (shared > 0) bin[relation === "OVERLAP" ? "on" : "bounds"] += shared / (end - start + 1);
    }
  }
  const tallest = Math.max(...bins.map((bin) => bin.on + bin.bounds));
  $("bars").replaceChildren(...bins.map((bin) => bar(bin, unit, tallest)));
  const step = Math.ceil(bins.length / Math.max($("axis").clientWidth / 130, 1));
  $("axis").replaceChildren(...bins.flatMap((bin, index) => {
    if (index % step || index + step / 1.5 > bins.length) return [];
    const tick = element("span", "", unit.label(bin.first));
    tick.style.left = `${(100 * index) / bins.length}%`;
    return tick;
  }));
  $("scale").textContent = `One bar a ${unit.name}; lighter parts are bounds. Click or drag to zoom in.`
    + (outside ? ` Outside this view: ${outside.toLocaleString("en")}.` : "");
  Object.assign(state, { bins, view: [first, last] });
}

function bar(bin, unit, tallest) {
  const parts = [bin.on, bin.bounds].map((count) => {
    const part = element("i", "");
    part.style.height = count ? `max(1px, ${(100 * count) / tallest}%)` : "0";
    return part;
  });
  const button = element("button", "", ...parts);
  button.title = `${unit.label(bin.first)}: ${+(bin.on + bin.bounds).toFixed(1)}`;
  button.tabIndex = -1;  // the From and To boxes do the same from the keyboard
  return button;
}

function zoom(first, last) {
  $("from").value = isoDay(Math.max(first, toDay(-9999)));
  $("to").value = isoDay(Math.min(last, toDay(9999, 11, 31)));
  filter();
}

function draggedBins(event) {
  const box = $("bars").getBoundingClientRect(), count = state.bins.length;
  const binAt = (x) => Math.max(0, Math.min(count - 1, Math.floor(((x - box.left) / box.width) * count)));
  return [binAt(state.pressed), binAt(event.clientX)].sort((a, b) => a - b);
}

$("bars").onpointerdown = (event) => {
  state.pressed = event.clientX;
  $("bars").setPointerCapture(event.pointerId);
};
$("bars").onpointermove = (event) => {
  if (state.pressed === null) return;
  const [low, high] = draggedBins(event);
  [...$("bars").children].forEach((each, index) => each.classList.toggle("picked", low <= index && index <= high));
};
$("bars").onpointerup = (event) => {
  if (state.pressed === null) return;
  const [low, high] = draggedBins(event);
  zoom(state.bins[low].first, state.bins[high].last);
};
$("bars").onlostpointercapture = () => (state.pressed = null);
$("zoom-out").onclick = () => {
  if (!state.view) return;
  const [first, last] = state.view, margin = 2 * (last - first + 1);
  zoom(first - margin, last + margin);
};

// The list

function showSection() {
  const { section } = Object.assign(state, { shown: 0 });
  for (const tab of $("tabs").children) {
    tab.ariaCurrent = tab.dataset.section === section;
    tab.lastChild.textContent = state.found[tab.dataset.section].length.toLocaleString("en");
  }
  for (const note of $("scroller").querySelectorAll("[data-section]")) note.hidden = note.dataset.section !== section;
  $("list").replaceChildren();
  showMore();
  $("scroller").scrollTop = 0;
}

function showMore() {
  const items = state.found[state.section];
  const end = Math.min(items.length, state.shown + ROWS_AT_ONCE);
  for (; state.shown < end; state.shown++) {
    const item = items[state.shown];
    $("list").append(item.places ? entryRow(item, items[state.shown - 1]) : documentRow(item));
  }
  $("more").textContent = items.length ? "" : "Nothing here.";
}

function row(when, show, ...content) {
  const item = element("li", "", element("div", "when", when), element("div", "what", ...content));
  item.tabIndex = 0;
  item.onkeydown = (event) => event.key === "Enter" && event.target === item && item.click();
  item.onclick = (event) => {
    $("list").querySelector("[aria-current]")?.removeAttribute("aria-current");
    item.ariaCurrent = true;
    show(event);
  };
  return item;
}

const placeName = ([source, page]) => documents[source].name + (page ? `, page ${page}` : "");
const dating = (source) => (source.date ? `Dated ${source.date} (${source.dateSource}).` : "Undated.");
const documentRow = (source) => row(source.date ?? "undated", () => showSource(source), source.name, element("div", "meta", dating(source)));

function entryRow(entry, previous) {
  const [first, ...copies] = entry.places;
  const link = (place) => Object.assign(element("button", "", placeName(place)), { place });
  const meta = element("div", "meta", `${entry.relation}, ${entry.confidence.toFixed(2)}${entry.doubt ? `: ${entry.doubt}` : ""}`);
  if (documents.length > 1 || first[1]) meta.append(link(first));
  if (copies.length) {
    const others = element("details", "", element("summary", "", `${copies.length} more like it`));
    others.addEventListener("toggle", () => others.append(...copies.map(link)), { once: true });
    meta.append(others);
  }
  const status = entry.caveat ? [element("span", `status ${entry.status}`, entry.caveat), " "] : [];
  const item = row(entry.when === previous?.when ? "" : entry.when, (event) => {
    const place = event.target.place ?? first;
    showSource(documents[place[0]], place);
  }, ...status, entry.phrase, meta);
  item.classList.toggle("unreal", entry.status !== "fact");
  item.classList.toggle("bound", entry.relation !== "OVERLAP");
  item.classList.toggle("earlier", entry.relation.startsWith("BEFORE"));
  return item;
}

// The source

function markedUp(source, from, to, chosen) {
  const within = ([start, end]) => from <= start && end <= to;
  const spans = [...source.events.filter(within), ...source.times.filter(within)].sort((a, b) => a[0] - b[0]);
  const nodes = [];
  let at = from;
  for (const [start, end, value] of spans) {
    if (start < at) continue;
    const mark = element("mark", value === undefined ? "event" : "time", slice(source, start, end));
    if (value) mark.title = value;
    mark.classList.toggle("chosen", chosen.includes(start));
    nodes.push(slice(source, at, start), mark);
    at = end;
  }
  return [...nodes, slice(source, at, to)];
}

function showSource(source, place) {
  const [, , start, end, ...chosen] = place ?? [0, 0, 0, 0];
  const from = Math.max(start - CONTEXT, 0), to = end + CONTEXT;
  const sentence = element("span", "sentence", ...markedUp(source, start, end, chosen));
  $("source-name").textContent = place ? placeName(place) : source.name;
  $("source-date").textContent = dating(source);
  $("source").replaceChildren(from ? "… " : "", ...markedUp(source, from, start, []), sentence,
    ...markedUp(source, end, to, []), slice(source, to, to + 1) ? " …" : "");
  $("source").scrollTop = sentence.offsetTop - $("source").clientHeight / 3;
}

$("filters").oninput = filter;
$("filters").onsubmit = (event) => event.preventDefault();
$("filters").onreset = () => setTimeout(filter);
for (const tab of $("tabs").children) {
  tab.onclick = () => {
    state.section = tab.dataset.section;
    filter();
  };
}
$("scroller").onscroll = ({ target }) => {
  if (target.scrollTop + 3 * target.clientHeight > target.scrollHeight) showMore();
};
filter();
if (state.found.dated.length) $("list").firstChild.click();
else showSource(documents[0]);

// Preparing the search while the page is idle keeps the first keystroke as quick as the rest.
const unprepared = [...entries];
requestAnimationFrame(() => setTimeout(prepare));
function prepare() {
  for (const item of unprepared.splice(-1000)) item.words ??= searchable(item);
  if (unprepared.length) setTimeout(prepare);
}
