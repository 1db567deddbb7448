// Draws the entries over time. A bar counts those that lie wholly in it, which a click then lists.

const NARROWEST_BAR = { small: 22, large: 11 };
const TICK_WIDTH = 96;
const SAMPLED = 2000;

/** Bars of so many minutes. Weeks start on Mondays, as day 1 was one. */
function ofLength(name, length, words, offset = 0) {
  return { name, length, words, floor: (at) => Math.floor((at - offset) / length) * length + offset, next: (at) => at + length };
}

function ofMonthCount(name, count, words) {
  const index = (at) => Math.floor((toDate(dayOf(at)).getUTCFullYear() * 12 + toDate(dayOf(at)).getUTCMonth()) / count);
  return {
    name, length: count * 30.44 * DAY, words: (at) => shortened(words(dayOf(at))),
    floor: (at) => toDay(0, index(at) * count) * DAY,
    next: (at) => toDay(0, (index(at) + 1) * count) * DAY,
  };
}

const shortDay = (at) => shortened(dayWords(dayOf(at)));
const shortTime = (at) => `${shortDay(at).replace(/ \d{4}.*/, "")} ${clockOf(at)}`;
const CALENDAR_UNITS = [
  ofLength("a minute", 1, shortTime), ofLength("five minutes", 5, shortTime), ofLength("an hour", 60, shortTime),
  ofLength("three hours", 180, shortTime), ofLength("a day", DAY, shortDay), ofLength("a week", 7 * DAY, shortDay, DAY),
  ofMonthCount("a month", 1, monthWords), ofMonthCount("a year", 12, yearWords), ofMonthCount("five years", 60, yearWords),
  ofMonthCount("a decade", 120, yearWords), ofMonthCount("a century", 1200, yearWords), ofMonthCount("a millennium", 12000, yearWords),
];
const STORY_UNITS = [1, 7, 30, 365, 3650, 365000].map((days) => ofLength(days > 1 ? `${number(days)} days` : "a day", days * DAY, (at) => `day ${dayOf(at)}`));

const chartWidth = () => $("left").clientWidth - 40;
const chart = { bins: [], pressed: null, axis: "", width: chartWidth() };

function sortedSample(rows, measure) {
  const stride = Math.ceil(rows.length / SAMPLED);
  return Float64Array.from({ length: Math.ceil(rows.length / stride) }, (_, index) => measure(rows[index * stride])).sort();
}

/** A few far dates would squeeze all the others into one bar. */
function usualRange(rows) {
  const [starts, ends] = [0, 1].map((side) => sortedSample(rows, ({ span }) => span[side]));
  const outliers = Math.floor(starts.length / 50);
  return [starts[outliers], ends.at(-1 - outliers)];
}

function binsOf(rows, range, axis) {
  const usual = isFinite(range.from) && isFinite(range.to) ? [] : usualRange(rows);
  const first = isFinite(range.from) ? range.from : usual[0], last = isFinite(range.to) ? range.to : usual[1];
  const most = chart.width / NARROWEST_BAR[isSmall() ? "small" : "large"];
  // Bars finer than most of the entries would stand empty.
  const lengths = sortedSample(rows, ({ span }) => span[1] - span[0]);
  const finest = lengths[Math.floor(lengths.length / 3)], units = axis ? STORY_UNITS : CALENDAR_UNITS;
  const unit = units.find(({ length }) => (last - first) / length < most && length * 1.03 > finest) ?? units.at(-1);
  const bins = [];
  for (let at = unit.floor(first); at <= last; at = unit.next(at)) {
    bins.push({ first: Math.max(at, range.from), last: Math.min(unit.next(at) - 1, range.to), count: 0 });
  }
  for (const { span: [start, end] } of rows) {
    const bin = bins[countBefore(bins, (each) => each.last >= start)];
    if (bin && bin.first <= start && end <= bin.last) bin.count++;
  }
  return { bins, unit };
}

function drawHistogram({ plotted, range, axis }) {
  $("histogram").hidden = !plotted.length;
  if (!plotted.length) return;
  const { bins, unit } = binsOf(plotted, range, axis);
  Object.assign(chart, { bins, axis });
  const tallest = Math.max(...bins.map((bin) => bin.count), 1);
  fill($("bars"), bins.map((bin) => {
    const column = make("i");
    column.style.height = bin.count ? `max(2px, ${(100 * bin.count) / tallest}%)` : "0";
    // The From and To boxes do the same from the keyboard.
    return Object.assign(make("button", column), { title: `${unit.words(bin.first)}: ${entries(bin.count)}`, tabIndex: -1 });
  }));
  const step = Math.ceil(bins.length / (chart.width / TICK_WIDTH));
  fill($("ticks"), bins.map((bin, index) => {
    if (index % step || index + step / 1.5 > bins.length) return null;
    const tick = make("span", unit.words(bin.first));
    tick.style.left = `${(100 * index) / bins.length}%`;
    return tick;
  }));
  const unseen = plotted.length - bins.reduce((sum, bin) => sum + bin.count, 0);
  $("scale").textContent = `Each bar is ${unit.name}; click or drag to zoom in.`
    + (unseen ? ` Longer than a bar, or further out: ${number(unseen)}.` : "");
  $("zoom-out").hidden = !range.isSet;
}

function zoom(first, last) {
  const [earliest, latest] = chart.axis ? ofDays(-999999, 999999) : ofDays(toDay(-9998), toDay(9999, 11, 31));
  const words = (at, isEnd) => (chart.axis ? `day ${dayOf(at)}` : edgeWords(at, isEnd));
  // The bars counted key entries, or all: the list must go on doing the same.
  const key = view.key || ($("key").checked ? "yes" : "");
  go({ from: words(Math.max(first, earliest), false), to: words(Math.min(last, latest), true), wider: "", key });
}

function draggedBins(event) {
  const box = $("bars").getBoundingClientRect(), count = chart.bins.length;
  const binAt = (x) => Math.max(0, Math.min(count - 1, Math.floor(((x - box.left) / box.width) * count)));
  return [binAt(chart.pressed), binAt(event.clientX)].sort((a, b) => a - b);
}

$("bars").onpointerdown = (event) => {
  if (event.button) return;
  chart.pressed = event.clientX;
  $("bars").setPointerCapture(event.pointerId);
};
$("bars").onpointermove = (event) => {
  if (chart.pressed === null) return;
  const [low, high] = draggedBins(event);
  [...$("bars").children].forEach((bar, index) => bar.classList.toggle("picked", low <= index && index <= high));
};
$("bars").onpointerup = (event) => {
  if (chart.pressed === null) return;
  const [low, high] = draggedBins(event);
  zoom(chart.bins[low].first, chart.bins[high].last);
};
$("bars").onlostpointercapture = () => (chart.pressed = null);
$("zoom-out").onclick = () => {
  const first = chart.bins[0].first, last = chart.bins.at(-1).last, margin = 2 * (last - first + 1);
  const unit = (chart.axis ? STORY_UNITS : CALENDAR_UNITS).findLast(({ length }) => length <= margin);
  zoom(unit.floor(first - margin), unit.next(unit.floor(last + margin)) - 1);
};
