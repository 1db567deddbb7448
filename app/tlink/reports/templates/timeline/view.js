// What is being looked at. The address holds all of it, so reloading, sharing, Back and Forward work.

const FILTERS = ["q", "axis", "from", "to", "who", "source", "status", "review", "key", "conflicts", "wider"];
/** `entry` and `paper` are what the pane shows, `place` is which source, and `open` that it covers a phone. */
const view = Object.fromEntries([...FILTERS, "tab", "entry", "place", "paper", "open"].map((name) => [name, ""]));
const NO_FILTERS = Object.fromEntries(FILTERS.map((name) => [name, ""]));
let lastTyped = null;

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const name in view) view[name] = given.get(name) ?? "";
  lastTyped = null;
}

function writeAddress(isStep) {
  const hash = `#${new URLSearchParams(Object.entries(view).filter(([, value]) => value))}`;
  if (hash === (location.hash || "#")) return;
  if (isStep) history.pushState({ hasPrevious: true }, "", hash);
  else history.replaceState(history.state, "", hash);
}

/** Changes the view, as a step that Back undoes. All that is typed into one box is one step. */
function go(changes, typedIn = null) {
  Object.assign(view, changes);
  writeAddress(!typedIn || typedIn !== lastTyped);
  lastTyped = typedIn;
  show();
}
