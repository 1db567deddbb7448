// Works out which entries and documents the view holds.

const REVIEW_FILTERS = {
  unchecked: ["Not checked", (review) => !review?.verdict],
  checked: ["Checked", (review) => review?.verdict],
  corrected: ["Corrected or added", (review) => ["corrected", "added"].includes(review?.verdict)],
  moved: ["Moved by a correction", (review) => review?.moved],
  starred: ["Starred", (review) => review?.starred],
  noted: ["With a note", (review) => review?.notes.length],
};

/** The period that From and To give, with the reason if they give none. */
function typedRange(axis) {
  const range = { from: -Infinity, to: Infinity, problems: {} };
  ["from", "to"].forEach((name, side) => {
    try {
      if (view[name].trim()) range[name] = (axis ? readStoryDay : readPeriod)(view[name]).span[side];
    } catch (error) {
      range.problems[name] = `${error.message} That box is not applied.`;
    }
  });
  if (range.from > range.to) range.problems.to = "From is later than To, so nothing lies between them.";
  range.isSet = isFinite(range.from) || isFinite(range.to);
  return range;
}

/** Whether a row, or a document, holds every word. A document's text is searched only once. */
function searcher(patterns) {
  const hits = patterns.map(() => []);
  const startsIn = (paper, term) => (hits[term][paper.number] ??= holds(paper.fileName, patterns[term]) ? "name"
    : Array.from(paper.text.matchAll(patterns[term]), (hit) => hit.index));
  const isAt = ({ paper, offsets: [start, end] }, term) => {
    const starts = startsIn(paper, term);
    return starts === "name" || (starts.length > 0 && starts[countBefore(starts, (each) => each >= start)] < end);
  };
  // Thousands of rows share a label or a name.
  const known = patterns.map(() => new Map());
  const isIn = (words, term) => known[term].get(words) ?? known[term].set(words, holds(words, patterns[term])).get(words);
  const isOwn = (row, term) => holds(row.phrase, patterns[term]) || isIn(row.label, term)
    || row.who?.some((name) => isIn(name, term)) || row.review?.notes.some((note) => isIn(note, term));
  return {
    row: (row) => patterns.every((_, term) => row.places.some((place) => isAt(place, term)) || isOwn(row, term)),
    paper: (paper) => patterns.every((_, term) => startsIn(paper, term).length > 0),
    place: (place) => patterns.some((_, term) => isAt(place, term)),
  };
}

/** A test for each filter that is set, other than the search and the dates. */
function rowTests() {
  const names = patternsOf(view.who), verdicts = new Map();
  const isMeant = (name) => verdicts.get(name) ?? verdicts.set(name, names.every((each) => holds(name, each))).get(name);
  return [
    view.source && ((row) => row.places.some((place) => place.paper.name === view.source)),
    view.status && ((row) => (view.status === "other" ? row.status !== "fact" : row.status === view.status)),
    view.review && ((row) => REVIEW_FILTERS[view.review]?.[1](row.review)),
    view.conflicts && ((row) => row.conflict),
    names.length && ((row) => row.who?.some(isMeant) || (row.accordingTo && isMeant(row.accordingTo))),
  ].filter(Boolean);
}

const isWithin = (span, { from, to }) => from <= span[0] && span[1] <= to;
const overlaps = (span, { from, to }) => from <= to && from <= span[1] && span[0] <= to;
const isOfPeriod = (paper, range, axis) => !axis && paper.day !== null && overlaps(ofDays(paper.day), range);

/** "own" if the row lies in the range, and "wider" if it only touches it. Undated, it goes by its document. */
function relationTo(range, axis, row) {
  if (view.axis && row.origin !== axis) return null;
  if (!range.isSet) return "own";
  if (!row.span) return isOfPeriod(row.places[0].paper, range, axis) ? "own" : null;
  if (row.origin !== axis) return null;
  return isWithin(row.span, range) ? "own" : overlaps(row.span, range) ? "wider" : null;
}

/** The view's `lists` by tab. Rows that are `wider` than its dates follow the others, if asked for. */
function filtered() {
  const axis = model.axes.includes(view.axis) ? view.axis : model.axes[0] ?? "";
  const range = typedRange(axis), patterns = patternsOf(view.q), search = searcher(patterns), tests = rowTests();
  const isFiltered = FILTERS.some((name) => view[name] && name !== "key");
  const isKeyOnly = view.key ? view.key === "yes" : Boolean(data.leadsWithKey) && !isFiltered && model.rows.some((row) => !row.key);
  const bySection = () => ({ dated: [], undated: [], doubtful: [], rejected: [] });
  const lists = bySection(), wider = bySection(), cited = new Set();
  let folded = 0;
  for (const row of model.rows) {
    const relation = relationTo(range, axis, row);
    if (!relation || !tests.every((test) => test(row)) || !search.row(row)) continue;
    // Unasked, only the timeline folds: the other lists would be left empty.
    if (isKeyOnly && !row.key && (view.key || row.section === "dated")) folded += row.section === "dated";
    else (relation === "own" ? lists : wider)[row.section].push(row);
    if (relation === "own" && (range.isSet || tests.length)) for (const place of row.places) cited.add(place.paper);
  }
  const plotted = lists.dated.filter((row) => row.span && row.origin === axis);
  if (view.wider) for (const section in lists) lists[section] = lists[section].concat(wider[section]);
  for (const row of lists.dated) row.foundBy = lists;
  lists.check = model.queue.filter((row) => row.foundBy === lists);
  const isNarrowed = tests.length > (view.source ? 1 : 0);
  lists.documents = papers.filter((paper) => (!view.source || paper.name === view.source)
    && (cited.has(paper) || (!isNarrowed && (!range.isSet || isOfPeriod(paper, range, axis)))) && search.paper(paper));
  return { lists, wider, plotted, folded, range, axis, patterns, search, isKeyOnly, isFiltered };
}

/** The filters in words, for a printout or an export. */
function filterWords({ range, isKeyOnly, axis }) {
  const parts = [
    view.q && `holding ${view.q}`,
    view.axis && `counted from ${axis}`,
    isFinite(range.from) && `from ${view.from}`,
    isFinite(range.to) && `to ${view.to}`,
    view.who && `concerning ${view.who}`,
    view.source && `in ${view.source}`,
    view.status && (data.statuses[view.status] ?? "not stated as fact").toLowerCase(),
    REVIEW_FILTERS[view.review]?.[0].toLowerCase(),
    view.conflicts && "where the sources disagree",
    isKeyOnly && "key entries only",
  ].filter(Boolean);
  return parts.length ? `Filter: ${parts.join("; ")}.`.slice(0, 1500) : "";
}
