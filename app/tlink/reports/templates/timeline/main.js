// Draws the view, follows the choice of an entry, and starts the page.

/** What the filters found: see `filtered`. */
let found;

function selection(item, place = 0) {
  if (!item) return { entry: "", place: "", paper: "" };
  return isRow(item) ? { entry: item.id, place: place > 0 ? `${place}` : "", paper: "" } : { entry: "", place: "", paper: item.name };
}

/** Shows an entry or a document in the pane. With `opens`, the pane covers the list on a phone. */
function choose(item, place = matchingPlace(item), opens = false) {
  const isStep = opens && isSmall() && !view.open;
  Object.assign(view, selection(item, place), isStep && { open: "yes" });
  writeAddress(isStep);
  if (list.items.includes(item)) revealChoice();
  else for (const element of $("list").children) markChoice(element);
  drawPane();
  if (isStep) $("back").focus();
}

/** The source that the filters found it by. */
function matchingPlace(item) {
  if (!item || !isRow(item)) return 0;
  return item.places.findIndex((place) => (view.source ? place.paper.name === view.source : found.search.place(place)));
}

/** Where the reader was in each list that is not open. */
const placesInTabs = {};
let drawnTab = null;

/** The index of the item, or else of the one that follows it in time. */
function indexNear(item) {
  const same = list.items.findIndex((each) => each === item || (item.id && each.id === item.id));
  if (same >= 0 || !isRow(item) || openTab() === "check") return Math.max(same, 0);
  return Math.max(list.items.findIndex((each) => each.rank >= item.rank), 0);
}

/** With `isAfterDecision`, the chosen entry stays in the pane, though it may have left the list. */
function show(isAfterDecision = false) {
  const tab = openTab(), before = list.items.findIndex(isChosen);
  if (drawnTab) placesInTabs[drawnTab] = { ...placeInList(), choice: list.items[before] };
  found = filtered();
  const { row } = chosen(), items = [...found.lists[tab]];
  if (isAfterDecision && row && before >= 0 && !items.includes(row)) items.splice(before, 0, row);
  const widerFrom = view.wider && found.wider[tab] ? items.length - found.wider[tab].length : -1;
  Object.assign(list, { items, patterns: found.patterns, widerFrom });

  const { item, top = 0, choice } = placesInTabs[tab] ?? {};
  let index = item && (isAfterDecision || tab !== drawnTab || isChosen(item)) && list.items.length ? indexNear(item) : 0;
  if (!isAfterDecision && !items.some(isChosen)) {
    const kept = choice && items.find((each) => each === choice || (choice.id && each.id === choice.id));
    if (tab === drawnTab && !kept) index = 0;
    Object.assign(view, selection(kept ?? items[index], matchingPlace(kept ?? items[index])));
  }
  if (!items.length && !isAfterDecision) view.open = "";
  writeAddress(false);
  drawControls();
  drawHistogram(found);
  drawLead();
  drawTail();
  drawList(index, index ? top : 0);
  if (tab === drawnTab || !item) revealChoice();
  drawnTab = tab;
  drawPane();
}

function step(distance) {
  const item = list.items[Math.max(0, Math.min(list.items.findIndex(isChosen) + distance, list.items.length - 1))];
  choose(item);
  focusList();
}

$("list").onclick = ({ target }) => {
  const item = target.closest("li")?.item;
  if (item) choose(item, matchingPlace(item), true);
};

/** Only plain keys are taken, and only outside a box, so the browser's own all work. */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || $("dialog").open) return;
  const { target, key } = event, isInList = target === document.body || $("list").contains(target);
  const keys = target.matches("input:not([type=checkbox]), select, textarea") ? { Enter: target === $("q") && focusList } : {
    j: () => step(1),
    k: () => step(-1),
    "/": () => $("q").select() ?? $("q").focus(),
    "?": $("show-help").onclick,
    ...(view.open && { Escape: $("back").onclick }),
    ...(isInList && {
      ArrowDown: () => step(1), ArrowUp: () => step(-1), Home: () => step(-Infinity), End: () => step(Infinity),
      Enter: () => (isSmall() ? target.click() : $("pane").querySelector("#detail button, #paper").focus()),
    }),
    ...(data.isServed && !event.repeat && reviewKeys()),
  };
  const act = keys[key.length === 1 ? key.toLowerCase() : key];
  if (!act) return;
  event.preventDefault();
  act();
}

/** Text wraps anew when a phone is turned, and so has to be scrolled to again. */
function onResize() {
  if (chart.width === chartWidth()) return;
  chart.width = chartWidth();
  reader.target = "";
  drawHistogram(found);
  revealChoice();
  drawPane();
}

async function start() {
  readAddress();
  prepareControls();
  drawNotices();
  if (data.isServed) await startReview();
  show();
  addEventListener("keydown", onKey);
  addEventListener("resize", onResize);
  addEventListener("popstate", () => {
    const wasReading = view.open;
    readAddress();
    show();
    if (wasReading) focusList();
  });
  document.body.classList.add("ready");
}
start();
