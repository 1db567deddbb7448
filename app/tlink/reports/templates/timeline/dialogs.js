// The forms that ask for a new date, wording, status, note or entry.

const DATE_HINT = "Such as 5 March 2024 14:05, March 2024, before 2024, 1 May 2024 to 9 May 2024, or day 3.";

const field = (label, box) => make("label.field", label, box);
const textBox = (name, value = "") => Object.assign(make("input"), { name, value, autocomplete: "off" });
const quoted = (words) => make("p.quiet", `“${words}”`);

function statusBox(status) {
  return Object.assign(offer(make("select"), Object.entries(data.statuses)), { name: "status", value: status });
}

function showForm(title, content, request, verb) {
  showDialog(title, content, () => decide(request()), verb);
  $("dialog").querySelector("input[name]")?.select();
}

function required(box, what) {
  if (!box.value.trim()) throw new Error(`Write ${what}.`);
  return box.value;
}

/** The fields of a decision's `when`, or null for none. `row` lends its zone and its origin. */
function readWhen(typed, row) {
  let text = typed.trim().replace(/\s+/g, " ");
  if (row?.zone && text.endsWith(` ${row.zone}`)) text = text.slice(0, -row.zone.length).trim();
  if (!text) return null;
  const days = /^days? ([+-]?\d{1,6})(?: to (?:day )?([+-]?\d{1,6}))?(?: from (.+))?$/i.exec(text);
  if (days) return { day: +days[1], end_day: +(days[2] ?? days[1]), origin: days[3] || row?.origin || "the start" };
  const [start, end] = sidesOf(text);
  const when = { start: start && isoDay(dayOf(start.span[0])), end: end && isoDay(dayOf(end.span[1])), start_time: start?.clock, end_time: end?.clock };
  return { ...when, zone: when.start_time || when.end_time ? row?.zone : null };
}

/** The periods in which it starts and ends. An open side is null. */
function sidesOf(text) {
  const [, first, last] = /^between (.+) and (.+)$/i.exec(text) ?? /^(?!up to )(?:from )?(.+?)(?: to | until | ?– ?| - )(.+)$/i.exec(text) ?? [];
  if (first) {
    const start = readPeriod(first), isClock = /^\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?$/i.test(last);
    return [start, readPeriod(isClock ? `${isoDay(dayOf(start.span[0]))} ${last}` : last)];
  }
  const [, bound = "", rest] = /^(?:(before|after|from|since|up to|until|by|as of|on|in) )?(.+)$/i.exec(text);
  const period = readPeriod(rest), word = bound.toLowerCase();
  const beside = (day) => (period.clock ? period : { span: ofDays(day) });
  if (word === "before") return [null, beside(dayOf(period.span[0]) - 1)];
  if (word === "after") return [beside(dayOf(period.span[1]) + 1), null];
  return [/up to|until|by/.test(word) ? null : period, /from|since/.test(word) ? null : period];
}

/** The entry's date in words that `readWhen` reads, which "summer 2020" is not. */
function editableDate(row) {
  if (!row?.span) return "";
  const label = row.label.replace(/, (?:morning|daytime|midday|afternoon|evening|night)/g, "");
  try {
    readWhen(label, row);
    return label;
  } catch {
    const [first, last] = [edgeWords(row.span[0], false), edgeWords(row.span[1], true)];
    if (row.isBound) return /^(?:before|up to)/.test(label) ? `up to ${last}` : `from ${first}`;
    return first === last ? first : `${first} to ${last}`;
  }
}

function askDate(row) {
  const box = textBox("when", editableDate(row));
  const follow = Object.assign(make("input"), { type: "checkbox", checked: true });
  showForm("Change the date", [
    quoted(row.phrase), field("Date", box), make("p.quiet", `${DATE_HINT} Leave it empty for no date.`),
    make("label.switch", follow, "Move the entries that rest on this date too"),
  ], () => ({ action: "date", entry: row.id, when: readWhen(box.value, row), alone: !follow.checked }));
}

function askWording(row) {
  const box = textBox("text", row.phrase);
  showForm("Reword the entry", [quoted(sentenceOf(row.places[0]) || row.phrase), field("Wording", box)],
    () => ({ action: "reword", entry: row.id, text: required(box, "the entry") }));
}

function askStatus(row) {
  const choices = Object.entries(data.statuses).map(([value, label]) => make("label.switch",
    Object.assign(make("input"), { type: "radio", name: "status", value, checked: value === row.status, autofocus: value === row.status }), label));
  showForm("Change the status", [quoted(row.phrase), ...choices],
    () => ({ action: "status", entry: row.id, status: $("dialog").querySelector(":checked").value }));
}

function askNote(row) {
  const box = textBox("text");
  showForm("Add a note", [quoted(row.phrase), field("Note", box)], () => ({ action: "note", entry: row.id, text: required(box, "the note") }), "Add");
}

function askOneDay(title, explanation, value, request) {
  const box = textBox("when", value);
  showForm(title, [make("p.quiet", explanation), field("Date", box)], () => ({ ...request, when: readWhen(required(box, "the date")) }));
}

function askPaperDate(paper) {
  askOneDay("Correct the document's date", `“Yesterday”, “on Monday” and the like in ${paper.name} will follow.`,
    paper.day === null ? "" : dayWords(paper.day), { action: "document-date", document: paper.number });
}

function askOrigin(paper, origin) {
  askOneDay(`Date of ${origin}`, `The entries of ${paper.name} that count days from ${origin} will go into the calendar.`,
    "", { action: "origin", document: paper.number, text: origin });
}

/** Without a mouse there is no selection, so the words may be typed. The nearest match is taken. */
function askEntry(paper, place) {
  const selected = selectedSpan(), original = selected ? paper.text.slice(...selected).replace(/\s+/g, " ").trim() : "";
  const words = textBox("words", original), text = textBox("text"), when = textBox("when"), status = statusBox("fact");
  text.placeholder = "The same words";
  const span = () => {
    if (selected && words.value === original) return selected;
    const near = place?.offsets[0] ?? 0, hits = hitsIn(paper.text, [wordPattern(required(words, "the document's words"))]);
    if (!hits.length) throw new Error("The document does not have these words.");
    return hits.reduce((best, hit) => (Math.abs(hit[0] - near) < Math.abs(best[0] - near) ? hit : best));
  };
  showForm("Add an entry", [
    field(`The words of ${paper.name} that tell it`, words), field("Date", when), make("p.quiet", DATE_HINT),
    field("Wording", text), field("Status", status),
  ], () => {
    const [start, end] = span().map((offset) => toPoints(paper, offset));
    const story = placesIn(paper).find(({ row }) => row.origin)?.row;
    return { action: "add", document: paper.number, start, end, text: text.value, status: status.value, when: readWhen(when.value, story) };
  }, "Add");
  if (selected) when.focus();
}
