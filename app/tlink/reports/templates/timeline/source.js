// Shows a whole document, with the chosen sentence, its date's evidence and the search's matches marked.

const BLOCK_LENGTH = 1500;
/** The document in the pane. It is cut into blocks, so that choosing an entry redraws only a few. */
const reader = { paper: null, blocks: [], target: "" };

function blocksOf(text) {
  const blocks = [];
  for (let start = 0, end; start < text.length; start = end) {
    end = text.indexOf("\n", start + BLOCK_LENGTH) + 1 || text.length;
    blocks.push(Object.assign(make("div"), { start, end, marks: null }));
  }
  return blocks;
}

/** Every place in the document that tells an entry which has not been rejected. */
function placesIn(paper) {
  const found = [];
  for (const row of model.rows) {
    for (const place of row.places) if (place.paper === paper && row.section !== "rejected") found.push({ row, place });
  }
  return found;
}

function evidenceOf({ offsets }) {
  return offsets.flatMap((start, index) => (index >= 4 && index % 2 === 0 ? [[start, offsets[index + 1]]] : []));
}

/** `marks` are [start, end, class], and may overlap. */
function drawBlock(block, marks) {
  if (block.marks === marks.join()) return;
  block.marks = marks.join();
  const inside = marks.flatMap(([start, end]) => [start, end]).filter((at) => block.start < at && at < block.end);
  const edges = [...new Set([block.start, ...inside, block.end])].sort((a, b) => a - b);
  const waiting = marks.toSorted((a, b) => b[0] - a[0]);
  let open = [];
  fill(block, edges.slice(1).map((end, index) => {
    const start = edges[index], words = reader.paper.text.slice(start, end);
    while (waiting.at(-1)?.[0] <= start) open.push(waiting.pop());
    open = open.filter((mark) => mark[1] > start);
    return open.length ? Object.assign(make(`mark.${open.map((mark) => mark[2]).join(".")}`, words), { start }) : words;
  }));
}

/** Without a `place`, it opens at the first match. */
function drawSource(paper, place, patterns) {
  if (reader.paper !== paper) {
    Object.assign(reader, { paper, blocks: paper ? blocksOf(paper.text) : [], target: "" });
    fill($("paper"), reader.blocks);
  }
  if (!paper) return;
  const marks = [
    ...placesIn(paper).map(({ place: { offsets } }) => [offsets[2], offsets[3], "told"]),
    ...hitsIn(paper.text, patterns).map((hit) => [...hit, "hit"]),
    ...(place ? [[...place.offsets.slice(0, 2), "sentence"], [...place.offsets.slice(2, 4), "chosen"]] : []),
    ...(place ? evidenceOf(place).map((span) => [...span, "evidence"]) : []),
  ];
  const byBlock = reader.blocks.map(() => []);
  for (const mark of marks) {
    let index = countBefore(reader.blocks, (block) => block.end > mark[0]);
    while (reader.blocks[index]?.start < mark[1]) byBlock[index++].push(mark);
  }
  reader.blocks.forEach((block, index) => drawBlock(block, byBlock[index]));

  const target = place ? `${place.offsets[0]}` : `${patterns}.`;
  if (target !== reader.target) scrollSourceTo($("paper").querySelector(place ? ".sentence" : ".hit"));
  reader.target = target;
}

function scrollSourceTo(mark) {
  $("paper").scrollTop = mark ? mark.offsetTop - $("paper").clientHeight / 3 : 0;
}

/** The [start, end] of the words that are selected in the document, or null. */
function selectedSpan() {
  const selection = getSelection();
  if (selection.isCollapsed || !selection.rangeCount) return null;
  const range = selection.getRangeAt(0);
  if (!$("paper").contains(range.commonAncestorContainer)) return null;
  const before = new Range();
  before.setStart($("paper"), 0);
  before.setEnd(range.startContainer, range.startOffset);
  const start = before.toString().length;
  return [start, start + range.toString().length];
}

$("paper").onclick = ({ target }) => {
  if (!target.matches(".told") || selectedSpan()) return;
  const { row, place } = placesIn(reader.paper).find(({ place: { offsets } }) => offsets[2] <= target.start && target.start < offsets[3]);
  reader.target = `${place.offsets[0]}`;  // it is in sight already
  choose(row, row.places.indexOf(place));
};
