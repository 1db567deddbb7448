// What can be done to the chosen entry and its document, by button or by key.

/** The entry that the next one to be chosen will be merged into. */
let merging = null;

/** Records a verdict, and goes on to the next entry. */
async function judge(action, row) {
  const index = list.items.indexOf(row);
  if (!(await attempt({ action, entry: row.id })) || index < 0) return;
  const left = found.lists[openTab()];
  const next = left[left.includes(chosen().row) ? index + 1 : index] ?? left.at(-1);
  Object.assign(view, selection(next, matchingPlace(next)));
  show();
}

function setMerging(row) {
  merging = row;
  drawLead();
  drawPane();
}

async function merge(row) {
  const first = merging;
  if (!first && view.open) $("back").click();
  setMerging(first ? null : row);
  if (first && first.id !== row.id) await attempt({ action: "merge", entry: first.id, other: row.id });
}

/** [key, label, what it does, class] */
function entryActions(row) {
  const isStarred = row.review?.starred, mergeLabel = !merging ? "Merge" : merging.id === row.id ? "Do not merge" : "Merge here";
  return [
    ["a", "Accept", () => judge("accept", row), ".accept"],
    ...(row.section === "rejected" ? [] : [
      ["r", "Reject", () => judge("reject", row), ".reject"],
      ["d", "Date", () => askDate(row)],
      ["w", "Wording", () => askWording(row)],
      ["t", "Status", () => askStatus(row)],
      ["s", isStarred ? "Unstar" : "Star", () => attempt({ action: isStarred ? "unstar" : "star", entry: row.id })],
      ["n", "Note", () => askNote(row)],
      ["m", mergeLabel, () => merge(row), merging ? ".primary" : ""],
    ]),
  ];
}

function sourceActions(row, place) {
  return row.places.length > 1 ? [["p", "Split off", () => attempt({ action: "split", entry: row.id, other: place.id }), ".link"]] : [];
}

function paperActions(paper, row) {
  const origin = row?.origin || machineRows.find((each) => each.origin && each.places[0].paper === paper)?.origin;
  return [
    ["c", paper.day === null ? "Set date" : "Correct date", () => askPaperDate(paper), ".link"],
    ...(origin ? [["o", `Date of ${origin}`, () => askOrigin(paper, origin), ".link"]] : []),
    ["e", "Add entry", () => askEntry(paper, chosen().place), ".link"],
  ];
}

function actionButton([key, label, act, style = ""]) {
  const element = button(style, [label, " ", Object.assign(make("kbd", key.toUpperCase()), { ariaHidden: true })], act);
  // Pressing a button would otherwise clear the words that were selected for it.
  return Object.assign(element, { name: key, ariaKeyShortcuts: key, onmousedown: (event) => key === "e" && event.preventDefault() });
}

function reviewKeys() {
  const { row, place, paper } = chosen();
  const actions = [...(row ? [...entryActions(row), ...sourceActions(row, place)] : []), ...(paper ? paperActions(paper, row) : [])];
  return { u: undoLast, h: showHistory, ...(merging && { Escape: () => setMerging(null) }), ...Object.fromEntries(actions.map(([key, , act]) => [key, act])) };
}

Object.assign(extras, {
  entry: (row) => make("div.actions", entryActions(row).map(actionButton)),
  source: (row, place) => sourceActions(row, place).map(actionButton),
  paper: (paper, row) => paperActions(paper, row).map(actionButton),
  lead: () => merging && [`Choose the entry to merge into “${merging.phrase}”, then Merge here. `, button(".link", "Cancel", () => setMerging(null))],
});
