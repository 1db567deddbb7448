// The documents and the entries, as views/page/data.py writes them, and the words that show them.

const data = JSON.parse($("data").textContent);
const papers = data.documents;
/**
 * `rows` are in the order of time, and a review's `queue` in the order of asking. `axes` are the
 * origins that stories count days from, with "" for the calendar.
 */
const model = { rows: [], queue: [], axes: [] };

papers.forEach((paper, index) => {
  paper.number = index;
  paper.fileName = paper.name.slice(paper.name.lastIndexOf("/") + 1);
  // The data's offsets count code points, and JavaScript's count two for an emoji.
  paper.wide = Array.from(paper.text.matchAll(/[\ud800-\udbff]/g), (match, before) => match.index - before);
  setPaperDate(paper, paper.date, paper.dateSource);
});

function setPaperDate(paper, date, source) {
  const [year, month, day] = date?.split("-").map(Number) ?? [];
  Object.assign(paper, { day: date ? toDay(year, month - 1, day) : null, datedBy: source });
}

/** How many of an ordered list's items come before the first for which `isPast` holds. */
function countBefore(items, isPast) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(items[middle], middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
const toUnits = (paper, offset) => offset + countBefore(paper.wide, (point) => point >= offset);
const toPoints = (paper, offset) => offset - countBefore(paper.wide, (point, before) => point + before >= offset);

/** A place's `offsets` are of its sentence, its word and its evidence. */
function placeOf([number, page, offsets, id, label]) {
  const paper = papers[number];
  return { paper, page, id, label, offsets: paper.wide.length ? offsets.map((each) => toUnits(paper, each)) : offsets };
}

/** The data leaves defaults out. Rows that all have the same fields are far quicker to filter. */
function prepareRow({ id, rank, label, phrase, places, confidence, section = "dated", span, isBound, origin = "", zone, basis,
  usesDocumentDate, status = "fact", statusOf, doubt, who, accordingTo, key, conflict, review, urgency = 0 }) {
  return {
    id, rank, label, phrase, confidence, span, isBound, origin, zone, basis, usesDocumentDate, status, statusOf, doubt,
    who, accordingTo, key, conflict, review, urgency, places: places.map(placeOf),
    section: review?.verdict === "rejected" ? "rejected" : section,
    weight: 0, foundBy: null,
  };
}

function setRows(rows) {
  const axes = new Set();
  for (const row of rows) if (row.span) axes.add(row.origin);
  Object.assign(model, { rows, axes: [...axes].sort() });
}

const machineRows = data.rows.map(prepareRow);
setRows(machineRows);

const sentenceOf = ({ paper, offsets }) => paper.text.slice(offsets[0], offsets[1]).replace(/\s+/g, " ");
const citation = ({ paper, page }) => paper.name + (page ? `, page ${page}` : "");
const statusWords = (row) => data.statuses[row.status] + (row.statusOf ? ` (“${row.statusOf}”)` : "");
const paperDate = (paper) => (paper.day === null ? "No date" : dayWords(paper.day));

const VERDICTS = { accepted: "✓ Accepted", corrected: "✓ Corrected", added: "✓ Added", rejected: "Rejected" };

/** The labels beside an entry. */
function tagsOf(row) {
  const { verdict, moved, notes } = row.review ?? {};
  return [
    row.status !== "fact" && make("span.tag.status", statusWords(row)),
    row.conflict && make("span.tag.bad", "Sources disagree"),
    row.doubt && make("span.tag.warn", row.doubt === "low confidence" ? "Unsure of the date" : capitalised(row.doubt)),
    verdict && make(`span.tag.${verdict === "rejected" ? "bad" : "good"}`, VERDICTS[verdict]),
    moved && make("span.tag.warn", "Moved by a correction"),
    notes?.length > 0 && make("span.tag", counted(notes.length, "note")),
  ];
}
