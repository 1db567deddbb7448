// Talks to `tlink review`. Each answer holds all that the decisions have changed, whoever made them.

/** `history` is every decision, the oldest first. One at a time is sent, while `isBusy`. */
const session = { history: [], isBusy: false, asked: 0 };

/** Throws a message that is fit to show. */
async function ask(path, body) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, post).catch(() => {
    throw new Error("tlink does not answer. Start it again, and open its new link: all that was confirmed is kept.");
  });
  if (!response.ok) throw new Error(capitalised(await response.text()).replace(/\.?$/, "."));
  return response;
}

/** The rows that no one has checked, the most urgent first. See chronology/review/asking.py. */
function byUrgency(suspicions) {
  const waiting = model.rows.filter((row) => row.urgency);
  for (const row of waiting) {
    const paper = row.places[0].paper.number, ofPaper = suspicions[paper];
    row.weight = ofPaper ? row.urgency * ofPaper * (suspicions[`${paper} ${row.label}`] ?? 1) : row.urgency;
  }
  return waiting.sort((a, b) => b.weight - a.weight);
}

function takeState(state) {
  const replaced = new Set(state.replaced), kept = machineRows.filter((row) => !replaced.has(row.id));
  const inTime = (a, b) => a.rank - b.rank || a.span?.[0] - b.span?.[0] || b.span?.[1] - a.span?.[1]
    || a.places[0].paper.number - b.places[0].paper.number || a.places[0].offsets[2] - b.places[0].offsets[2];
  setRows(kept.concat(state.rows.map(prepareRow)).sort(inTime));
  model.queue = byUrgency(state.suspicions);
  for (const paper of papers) {
    const date = state.dates[paper.number];
    setPaperDate(paper, date ?? paper.date, date ? "review" : paper.dateSource);
  }
  session.history = state.history.map(([id, words, by, at, undoneBy, lost]) => ({ id, words, by, at, undoneBy, lost }));
  drawNotices({
    "Decisions that no longer find their words": session.history.filter((each) => each.lost).map(({ words, lost }) => `${words} (${lost})`),
    "Damaged lines of the review file": state.warnings,
  });
  const onTimeline = model.rows.filter((row) => row.section === "dated" || row.review?.verdict);
  const checked = onTimeline.filter((row) => row.review?.verdict).length;
  $("progress").firstChild.textContent = `${number(checked)} of ${number(onTimeline.length)} checked`;
  Object.assign($("progress").lastChild, { max: onTimeline.length || 1, value: checked });
}

/** Resolves to what was done, once it is on disk; or to null, if the last is still on its way. */
async function decide(request) {
  if (session.isBusy) return null;
  document.body.ariaBusy = session.isBusy = true;
  session.asked++;
  try {
    const state = await (await ask("decide", request)).json();
    const undone = request.action === "undo" && model.rows.find((row) => row.review?.decisions.includes(request.other));
    const place = undone ? undone.places[0] : chosen().place;
    takeState(state);
    followChoice(request, place, state.done.id);
    show(true);
    confirmDecision(request, state.done);
    return state.done;
  } finally {
    document.body.ariaBusy = session.isBusy = false;
  }
}

/** An entry's id may change when it is merged or split, but its mentions' ids do not. */
function followChoice(request, place, decision) {
  const isMeant = request.action === "add" ? (row) => row.review?.decisions.includes(decision)
    : (row) => row.places.some((each) => each.id === place?.id);
  const row = model.rows.find(isMeant);
  if (row) Object.assign(view, selection(row, row.places.findIndex((each) => each.id === place?.id)));
  else if (place) Object.assign(view, selection(place.paper));
}

function confirmDecision(request, { id, words, moved }) {
  const undone = request.action === "undo" && session.history.find((each) => each.id === request.other);
  const told = undone ? `Undone: ${undone.words}` : request.action === "undo" ? "Redone" : words;
  const isDating = ["date", "document-date", "origin"].includes(request.action);
  const effects = moved.length ? `${entries(moved.length)} moved with it.` : isDating && "No other entry moved.";
  toast([
    make("span", told.replace(/“([^”]{30}[^ ”]*) [^”]{8,}”/g, "“$1 …”").slice(0, 200), effects && make("b", effects)),
    moved.length > 0 && button(".link", "Show", () => go({ ...NO_FILTERS, review: "moved", tab: "dated", open: "" })),
    button(".link", undone ? "Redo" : "Undo", () => attempt({ action: "undo", other: id })),
  ]);
}

/** As `decide`, for a decision that has no dialog to show its failure in. */
const attempt = (request) => decide(request).catch((error) => toast([`Not saved. ${error.message}`], true));

/** Takes in what another tab or person has decided. */
async function catchUp() {
  const asked = session.asked, state = await (await ask("state")).json();
  const signature = (history) => JSON.stringify(history);
  const known = session.history.map(({ id, undoneBy }) => [id, undoneBy]);
  if (asked !== session.asked || signature(state.history.map((each) => [each[0], each[4]])) === signature(known)) return;
  takeState(state);
  show(true);
}

async function saveExport(format) {
  try {
    const rows = sharedRows().filter((row) => row.section !== "rejected");
    if (!rows.length) throw new Error("This list has no entry to export.");
    toast([`Exporting ${entries(rows.length)}…`]);
    const response = await ask("export", { format, ids: rows.map((row) => row.id), note: filterWords(found) });
    const name = response.headers.get("X-File-Name"), omitted = decodeURIComponent(response.headers.get("X-Omitted") ?? "");
    download(await response.blob(), name);
    toast([`Exported ${name}. ${capitalised(omitted)}`]);
  } catch (error) {
    toast([error.message], true);
  }
}

async function startReview() {
  const complain = (error) => toast([error.message], true);
  for (const [format, label] of Object.entries(data.exports)) offerExport(label, () => saveExport(format));
  await ask("state").then((response) => response.json()).then(takeState).catch(complain);
  addEventListener("focus", () => session.isBusy || catchUp().catch(complain));
}
