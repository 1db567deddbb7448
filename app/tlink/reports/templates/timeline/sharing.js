// Prints the list, or saves it. Both have every row of the view, whether or not it has been scrolled to.

const COLUMNS = ["No.", "Date", "Fact", "Source", "Status"];
const MOST_CITED = 5;

/** The rows of the open list, or of the timeline where that list is a queue or holds documents. */
const sharedRows = () => found.lists[["check", "documents"].includes(openTab()) ? "dated" : openTab()];

function citations(row) {
  const all = [...new Set(row.places.map(citation))];
  return all.slice(0, MOST_CITED).join("; ") + (all.length > MOST_CITED ? `; and ${number(all.length - MOST_CITED)} more` : "");
}

function fullStatus(row) {
  const { verdict } = row.review ?? {};
  return [statusWords(row), row.conflict && "disputed", row.doubt && "doubtful", verdict === "rejected" && verdict].filter(Boolean).join("; ");
}

function printedRow(row, index) {
  const sentence = sentenceOf(row.places[0]), sides = row.conflict?.map(([label]) => label).join(" / ");
  const fact = [make("p", row.phrase), sentence && make("p.quiet", `“${sentence}”`), sides && make("p.quiet", `Sources disagree: ${sides}`)];
  return make("tr", [`${index + 1}`, capitalised(row.label), fact, citations(row), fullStatus(row)].map((cell) => make("td", cell)));
}

addEventListener("beforeprint", () => {
  const rows = sharedRows(), unread = data.unread.length, wider = found.wider[rows[0]?.section]?.length;
  const lines = [
    `${entries(rows.length)}. ${data.note ?? ""} ${filterWords(found)}`,
    wider && !view.wider && `Not listed, since their longer periods only touch these dates: ${entries(wider)}.`,
    unread && "Some files or parts of files could not be read.",
  ];
  fill($("printed"), make("h2", document.title), lines.map((line) => line && make("p", line)),
    make("table", make("thead", make("tr", COLUMNS.map((name) => make("th", name)))), make("tbody", rows.map(printedRow))));
});
addEventListener("afterprint", () => fill($("printed")));

function download(content, name) {
  const address = URL.createObjectURL(content);
  Object.assign(make("a"), { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** A saved page has no server to ask for other formats. */
function saveTable() {
  // A spreadsheet would run a cell that begins as a formula does.
  const cell = (text) => `"${text.replace(/^\s*[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  const lines = sharedRows().map((row, index) => [`${index + 1}`, row.label, row.phrase, citations(row), fullStatus(row), sentenceOf(row.places[0])]);
  const text = [[...COLUMNS, "Sentence"], ...lines].map((line) => `${line.map(cell).join()}\r\n`).join("");
  download(new Blob(["\ufeff", text], { type: "text/csv" }), "chronology.csv");
}

function offerExport(label, save) {
  $("exports").append(button("", label, () => {
    $("exports").hidePopover();
    save();
  }));
}

offerExport("Print…", () => print());
if (!data.isServed) offerExport("CSV, for a spreadsheet", saveTable);
$("exports").addEventListener("beforetoggle", () => {
  $("export-scope").textContent = `${entries(sharedRows().length)}. ${filterWords(found)}`;
});
