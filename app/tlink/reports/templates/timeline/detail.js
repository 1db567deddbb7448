// The pane: the chosen entry, how it was dated and who tells it, above its document.

const SOURCES_AT_FIRST = 4;
const DATED_BY = {
  manifest: "from the list of dates", column: "from its table", metadata: "from its header", dateline: "from its dateline",
  "file name": "from its file's name", "--date": "as given", "creation date": "when its file was made",
  "last day told": "the last day that it tells of", review: "set in review",
};
const BASES = {
  stated: "The sentence gives the date", completed: "The date is completed from", computed: "The date is counted from",
  context: "The sentence has no date, so it is taken from",
};
/** A served page adds its buttons here. */
const extras = { entry: () => null, source: () => null, paper: () => null, lead: () => null };
let unfoldedEntry = null;

function chosen() {
  const row = model.rows.find(({ id }) => id === view.entry), place = row && (row.places[view.place] ?? row.places[0]);
  return { row, place, paper: place?.paper ?? papers.find((paper) => paper.name === view.paper) };
}

/** How the date was worked out, with a link to each of the words that it rests on. */
function datingLine(row, place) {
  if (row.basis === "reviewed") return make("p.quiet", "A reviewer set this date.");
  if (!row.basis) return make("p.quiet", "Nothing places this in the calendar.");
  const spans = evidenceOf(place), shown = spans.length > 3 ? [spans[0], spans[1], spans.at(-1)] : spans;
  const links = shown.map(([start, end]) => button(".link", `“${place.paper.text.slice(start, end).replace(/\s+/g, " ").slice(0, 40)}”`,
    () => scrollSourceTo([...$("paper").querySelectorAll(".evidence")].find((mark) => mark.start === start))));
  const grounds = [...links, ...(row.usesDocumentDate ? ["the document's date"] : [])];
  const joined = grounds.flatMap((each, index) => [index === 0 ? " " : index < grounds.length - 1 ? ", " : " and ", each]);
  const sureness = !row.review?.verdict && ` About ${Math.min(row.confidence, 99)}% sure.`;
  if (!place.offsets[1]) return make("p.quiet", "The message's header gives the date.");
  return make("p.quiet", grounds.length ? [BASES[row.basis], ...joined] : "The date follows from the order of the story", ".", sureness);
}

function sourcesList(row, current) {
  const sideOf = (place) => row.conflict?.find(([, ids]) => ids.includes(place.id))?.[0];
  const sides = new Set();
  const isFirstOfSide = (place) => !sides.has(sideOf(place)) && sides.add(sideOf(place));
  const items = row.places.flatMap((place, index) => {
    const isShown = isFirstOfSide(place) || index < SOURCES_AT_FIRST || place === current || unfoldedEntry === row.id;
    if (!isShown) return [];
    const link = Object.assign(button(".link", citation(place), () => choose(row, index)), { ariaCurrent: place === current });
    const side = sideOf(place), says = side ? make("span.tag.bad", `says: ${data.statuses[side] ?? side}`) : place.label && make("span.quiet", place.label);
    return make("li", link, says, place === current && extras.source(row, place));
  });
  const unfold = () => {
    unfoldedEntry = row.id;
    drawPane();
  };
  const hidden = row.places.length - items.length;
  return make("ul.sources", items, hidden > 0 && make("li", button(".link", `${number(hidden)} more…`, unfold)));
}

function entryDetail(row, place) {
  const people = [row.who && `Who: ${row.who.join("; ")}`, row.accordingTo && `According to ${row.accordingTo}`,
    row.review?.by.length && `Reviewed by ${row.review.by.join(", ")}`].filter(Boolean);
  return [
    make("p.meta", make("span.date", capitalised(row.label)), tagsOf(row)),
    make("h2", row.review?.starred && make("span.star", "★"), row.phrase),
    datingLine(row, place),
    people.length > 0 && make("p.quiet", people.join(" · ")),
    extras.entry(row),
    ...(row.review?.notes ?? []).map((note) => make("p.note", note)),
    row.places.length > 1 && sourcesList(row, place),
  ];
}

function drawPane() {
  const { row, place, paper } = chosen();
  const focused = $("pane").contains(document.activeElement) && document.activeElement;
  fill($("detail"), row && entryDetail(row, place));
  fill($("paper-head"), paper && [
    Object.assign(make("span", place ? citation(place) : paper.name), { id: "paper-name" }),
    make("span.quiet", paperDate(paper), paper.day !== null && `, ${DATED_BY[paper.datedBy] ?? paper.datedBy}`),
    ...(extras.paper(paper, row) ?? []),
  ]);
  document.body.classList.toggle("reading", Boolean(view.open && paper));
  drawSource(paper, place, list.patterns);
  if (focused && !focused.isConnected) {
    ([...$("pane").querySelectorAll("button")].find((each) => each.textContent === focused.textContent) ?? $("paper")).focus();
  }
}

$("back").onclick = () => (history.state?.hasPrevious ? history.back() : go({ open: "" }));
