// Turns what was typed into patterns that match whole words in the text as it is written, so that
// a match can be highlighted where it stands.

const LETTER = "[0-9A-Za-z\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u024f\\u0300-\\u052f\\u1e00-\\u1eff]";
const WITHOUT_STROKE = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th", ﬁ: "fi", ﬂ: "fl" };
const MARKS = { "'": "['‘’ʼ]", "-": "[-‐‑–—]", " ": "\\s+" };
const MOST_TYPED = 300;

const plain = (text) => text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "")
  .replace(/[^\0-\x7f]/g, (letter) => WITHOUT_STROKE[letter] ?? letter).normalize("NFC");

/** By a plain letter or pair, the other letters that count as it. */
const VARIANTS = {};
for (const [first, last] of [[0xc0, 0x24f], [0x370, 0x4ff], [0x1e00, 0x1eff], [0xfb01, 0xfb02]]) {
  for (let code = first; code <= last; code++) {
    const letter = String.fromCharCode(code), base = plain(letter);
    if (base !== letter.toLowerCase()) VARIANTS[base] = (VARIANTS[base] ?? "") + letter;
  }
}

function letterPattern(letter) {
  if (MARKS[letter]) return MARKS[letter];
  return VARIANTS[letter] ? `[${letter}${VARIANTS[letter]}][\\u0300-\\u036f]*` : letter.replace(/[$()*+./?[\\\]^{|}]/, "\\$&");
}

/** With `isOpen`, the last word may go on. */
function wordPattern(words, isOpen) {
  const text = plain(words).replace(/[‘’ʼ]/g, "'").replace(/[‐‑–—]/g, "-").trim().replace(/\s+/g, " ");
  const body = text.replace(/ss|ae|oe|th|fi|fl|[^]/g, (unit) => {
    const spelled = unit.split("").map(letterPattern).join("");
    return unit.length > 1 ? `(?:${spelled}|[${VARIANTS[unit]}])` : spelled;
  });
  const edge = (at, guard) => (new RegExp(LETTER).test(text.at(at)) ? guard : "");
  return new RegExp(edge(0, `(?<!${LETTER})`) + body + (isOpen ? `${LETTER}*` : edge(-1, `(?!${LETTER})`)), "gi");
}

const holds = (text, pattern) => text.search(pattern) >= 0;

/** A pattern for each word, and for each phrase in quotes of any kind. */
function patternsOf(typed) {
  const terms = typed.slice(0, MOST_TYPED).replace(/[“”„«»]/g, '"').match(/"[^"]*"?|[^\s"]+/g) ?? [];
  return terms.flatMap((term) => {
    const words = term.replace(/^["'‘’]+|["'‘’*,]+$/g, "").trim();
    return plain(words) ? wordPattern(words, /\*"?$/.test(term)) : [];
  });
}

/** Where any of the patterns matches, as [start, end] in order. */
function hitsIn(text, patterns) {
  const hits = patterns.flatMap((pattern) => Array.from(text.matchAll(pattern), (hit) => [hit.index, hit.index + hit[0].length]));
  return hits.sort((a, b) => a[0] - b[0]);
}

/** The text as nodes, with its matches marked. */
function highlighted(text, patterns) {
  const nodes = [];
  let at = 0;
  for (const [start, end] of hitsIn(text, patterns)) {
    if (start < at) continue;
    nodes.push(text.slice(at, start), make("mark.hit", text.slice(start, end)));
    at = end;
  }
  return [...nodes, text.slice(at)];
}
