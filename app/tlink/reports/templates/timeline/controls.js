// The filters' boxes, the tabs, and the lines above and below the list.

const MOST_PEOPLE_OFFERED = 300;
const TABS = {
  ...(data.isServed && { check: ["To check", "Likeliest to be wrong first, then by how much rests on them."] }),
  dated: ["Timeline", ""],
  undated: ["Undated", "These have a time, but no place in the calendar."],
  doubtful: ["Doubtful", "These are too uncertain for the timeline."],
  ...(data.isServed && { rejected: ["Rejected", "These are left out of every export. Accept one to bring it back."] }),
  documents: ["Documents", ""],
};
const openTab = () => (Object.hasOwn(TABS, view.tab) ? view.tab : Object.keys(TABS)[0]);

const offer = (box, options) => fill(box, options.map(([value, label]) => new Option(label, value)));

function prepareControls() {
  const mentions = new Map();
  for (const row of model.rows) for (const name of row.who ?? []) mentions.set(name, (mentions.get(name) ?? 0) + 1);
  const commonest = [...mentions].sort((a, b) => b[1] - a[1]).slice(0, MOST_PEOPLE_OFFERED);
  offer($("people"), commonest.map(([name, count]) => [name, entries(count)]));
  offer($("status"), [["", "Any status"], ...Object.entries(data.statuses), ["other", "Anything but fact"]]);
  offer($("review"), [["", "Checked or not"], ...Object.entries(REVIEW_FILTERS).map(([name, [label]]) => [name, label])]);
  offer($("source"), [["", "Any source"], ...papers.map(({ name }) => [name, name])]);
  $("source").hidden = papers.length < 2;
  $("review").hidden = !data.isServed && !model.rows.some((row) => row.review);
  fill($("tabs"), Object.entries(TABS).map(([tab, [label]]) => (
    Object.assign(button("", [label, make("span")], () => go({ tab })), { name: tab }))));

  for (const name of ["q", "from", "to", "who"]) $(name).oninput = () => go({ [name]: $(name).value }, name);
  for (const name of ["source", "status", "review"]) $(name).onchange = () => go({ [name]: $(name).value });
  for (const name of ["from", "to"]) $(name).onblur = $(name).onchange = () => drawProblems(true);
  $("axis").onchange = () => go({ axis: $("axis").value, from: "", to: "" });
  $("key").onchange = () => go({ key: $("key").checked ? "yes" : "no" });
  $("conflicts").onchange = () => go({ conflicts: $("conflicts").checked ? "yes" : "" });
  $("clear").onclick = () => go(NO_FILTERS);
  $("show-filters").onclick = () => ($("show-filters").ariaExpanded = document.body.classList.toggle("filtering"));
  $("show-help").onclick = () => showDialog("How to use this page", $("help").content.cloneNode(true));
}

function drawControls() {
  const { axis, isKeyOnly, isFiltered, lists } = found, origins = model.axes;
  offer($("axis"), origins.map((origin) => [origin, origin ? `Days from ${origin}` : "Calendar"]));
  Object.assign($("axis"), { value: axis, hidden: !origins.some(Boolean) });
  for (const name of ["q", "from", "to", "who", "source", "status", "review"]) {
    if ($(name).value !== view[name]) $(name).value = view[name];
    ($(name).closest(".box") ?? $(name)).classList.toggle("set", Boolean(view[name]));
  }
  $("from").placeholder = $("to").placeholder = axis ? "any day" : "any date";
  $("key").checked = isKeyOnly;
  $("conflicts").checked = Boolean(view.conflicts);
  $("clear").hidden = !isFiltered && !view.key;
  $("show-filters").classList.toggle("set", FILTERS.some((name) => name !== "q" && view[name]));
  for (const tab of $("tabs").children) {
    tab.ariaCurrent = tab.name === openTab();
    tab.lastChild.textContent = number(lists[tab.name].length);
  }
  drawProblems(false);
}

/** A date that is still being typed has no problem yet, unless it is whole but for being wrong. */
function drawProblems(isFinished) {
  const { problems } = found.range;
  const isTold = (name) => problems[name] && (isFinished || document.activeElement !== $(name) || /\d{4}.*\d\d$|\d{4}$/.test(view[name]));
  for (const name of ["from", "to"]) $(name).ariaInvalid = Boolean(isTold(name));
  $("filter-problem").textContent = ["from", "to"].filter(isTold).map((name) => problems[name]).join(" ");
}

function drawLead() {
  const tab = openTab(), { folded, lists } = found;
  const parts = [data.note, TABS[tab][1]].filter(Boolean).map((words) => `${words} `);
  if (folded && tab === "dated") {
    parts.push("Key entries only. ", button(".link", `Show all ${number(folded + lists.dated.length)}`, () => go({ key: "no" })));
  }
  const request = extras.lead();
  fill($("lead"), request || parts).className = request ? "merging" : "";
}

/** What else the filters found, so that an empty or short list does not mislead. */
function drawTail() {
  const tab = openTab(), { lists, wider, isFiltered } = found;
  const touching = wider[tab === "check" ? "dated" : tab]?.length;
  const elsewhere = Object.keys(TABS).filter((other) => other !== tab && other !== "check" && lists[other].length);
  const nothing = tab === "check" && lists.dated.length ? "All of these have been checked." : isFiltered ? "Nothing in this list matches." : "This list is empty.";
  const isWordOpen = view.q && !/["”*]\s*$/.test(view.q);
  fill($("tail"), [
    !list.items.length && [nothing],
    touching && [button(".link", `${view.wider ? "Hide" : "Show"} ${entries(touching)} with a longer period that touches these dates`,
      () => go({ wider: view.wider ? "" : "yes" }))],
    ...(view.q || !list.items.length ? elsewhere : []).map((other) => [
      button(".link", `${TABS[other][0]}: ${number(lists[other].length)}`, () => go({ tab: other }))]),
    !list.items.length && isWordOpen && [button(".link", "Search for words that begin so", () => go({ q: `${view.q.trim()}*` }))],
  ].map((line) => line && make("span", line, make("br"))));
}

/** `own` has more lines, by their heading. */
function drawNotices(own = {}) {
  const notices = { "Files or parts that could not be read": data.unread, Warnings: data.warnings, ...own };
  const key = JSON.stringify(notices);
  if ($("notices").shown === key) return;
  $("notices").shown = key;
  fill($("notices"), Object.entries(notices).map(([heading, lines]) => lines.length > 0
    && make("details", make("summary", `${heading}: ${number(lines.length)}`), make("ul", lines.map((line) => make("li", line))))));
}
