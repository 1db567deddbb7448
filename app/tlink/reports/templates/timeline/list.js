// The list of entries or documents. Only a stretch of it is in the page, and that grows as it is scrolled.

const ROWS_AT_ONCE = 2 * Math.ceil(Math.max(screen.height, innerHeight, 800) / 70);
const SNIPPET = 90;
/** The items from `first` up to `last` are in the page. Those from `widerFrom` on only touch the dates. */
const list = { items: [], first: 0, last: 0, patterns: [], widerFrom: -1 };

const isRow = (item) => "places" in item;
const isChosen = (item) => (isRow(item) ? item.id === view.entry : !view.entry && item.name === view.paper);
const chosenElement = () => $("list").querySelector("[aria-selected=true]");

function entryElement(row, previous) {
  const [place, ...others] = row.places;
  const cited = (papers.length > 1 || place.page) && citation(place);
  const more = others.length > 0 && `${cited ? " and" : "Told"} ${others.length} more`;
  const element = make("li", make("div.when", capitalised(row.label)), make("div.what",
    make("p.phrase", row.review?.starred && make("span.star", "★"), highlighted(row.phrase, list.patterns)),
    hiddenMatch(row),
    make("p.meta", (cited || more) && make("span.cite", cited, more), tagsOf(row))));
  element.classList.toggle("repeated", row.label === previous?.label);
  element.classList.toggle("bound", Boolean(row.isBound));
  element.classList.toggle("unreal", row.status !== "fact");
  element.classList.toggle("rejected", row.section === "rejected");
  return element;
}

/** The words round a match that the phrase does not show. */
function hiddenMatch(row) {
  const unseen = list.patterns.filter((pattern) => !holds(row.phrase, pattern));
  if (!unseen.length) return null;
  const texts = [...row.places.map(sentenceOf), ...(row.review?.notes ?? []), ...(row.who ?? [])];
  return snippet(texts.find((text) => unseen.some((pattern) => holds(text, pattern))) ?? "", unseen);
}

function snippet(text, patterns) {
  const [hit] = hitsIn(text, patterns);
  if (!hit) return null;
  const start = Math.max(hit[0] - SNIPPET / 2, 0), end = hit[1] + SNIPPET;
  const words = text.slice(start, end).replace(/\s+/g, " ");
  return make("p.quiet", start > 0 && "…", highlighted(words, list.patterns), end < text.length && "…");
}

function paperElement(paper) {
  return make("li", make("div.when", paperDate(paper)),
    make("div.what", make("p.phrase", highlighted(paper.name, list.patterns)), snippet(paper.text, list.patterns)));
}

function elementsBetween(first, last) {
  return list.items.slice(first, last).map((item, offset) => {
    const index = first + offset;
    const element = isRow(item) ? entryElement(item, list.items[index - 1]) : paperElement(item);
    element.classList.toggle("first-wider", index === list.widerFrom);
    Object.assign(element, { item, role: "option", ariaPosInSet: index + 1, ariaSetSize: list.items.length });
    return markChoice(element);
  });
}

/** Tab stops once in the list, at the chosen row. */
function markChoice(element) {
  return Object.assign(element, { ariaSelected: isChosen(element.item), tabIndex: isChosen(element.item) ? 0 : -1 });
}

/** The chosen item if it is in sight, or else the first that is, with its distance from the top. */
function placeInList() {
  const { scrollTop, clientHeight } = $("scroller");
  const seen = [...$("list").children].filter((each) => each.offsetTop + each.offsetHeight > scrollTop && each.offsetTop < scrollTop + clientHeight);
  const element = seen.find((each) => each.ariaSelected === "true") ?? seen[0];
  return element && { item: element.item, top: element.offsetTop - scrollTop };
}

/** Shows the item at `index`, `top` pixels down. */
function drawList(index, top) {
  const hadFocus = $("list").contains(document.activeElement);
  list.first = Math.max(index - ROWS_AT_ONCE / 2, 0);
  list.last = Math.min(index + ROWS_AT_ONCE, list.items.length);
  fill($("list"), elementsBetween(list.first, list.last));
  $("tail").hidden = list.last < list.items.length;
  $("scroller").scrollTop = ($("list").children[index - list.first]?.offsetTop ?? 0) - top;
  if (hadFocus) focusList();
}

/** Marks the chosen row, and brings it into sight. */
function revealChoice() {
  for (const element of $("list").children) markChoice(element);
  if (!chosenElement()) drawList(Math.max(list.items.findIndex(isChosen), 0), $("scroller").clientHeight / 3);
  chosenElement()?.scrollIntoView({ block: "nearest" });
}

function focusList() {
  (chosenElement() ?? $("list").firstChild)?.focus({ preventScroll: true });
}

$("scroller").onscroll = ({ target: scroller }) => {
  const reach = 2 * scroller.clientHeight;
  if (scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < reach && list.last < list.items.length) {
    $("list").append(...elementsBetween(list.last, list.last + ROWS_AT_ONCE));
    list.last = Math.min(list.last + ROWS_AT_ONCE, list.items.length);
    $("tail").hidden = list.last < list.items.length;
  }
  if (scroller.scrollTop < reach / 4 && list.first > 0) {
    const height = scroller.scrollHeight, top = scroller.scrollTop, first = Math.max(list.first - ROWS_AT_ONCE, 0);
    $("list").prepend(...elementsBetween(first, list.first));
    list.first = first;
    scroller.scrollTop = top + scroller.scrollHeight - height;
  }
};
