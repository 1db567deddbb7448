// Reads and writes dates. Days are counted as Python's date.toordinal counts them, a moment is a
// minute, and a period is its first and last moment.

const DAY = 1440;
const EPOCH = 719163;
const DAY_MS = 86400000;
const MONTHS = "January February March April May June July August September October November December".split(" ");

const dayOf = (moment) => Math.floor(moment / DAY);
const toDate = (day) => new Date((day - EPOCH) * DAY_MS);
const toDay = (year, month = 0, date = 1) => new Date(0).setUTCFullYear(year, month, date) / DAY_MS + EPOCH;
const isoDay = (day) => toDate(day).toISOString().split("T")[0].replace(/^(-)00|^\+0/, "$1");
const ofDays = (first, last = first) => [first * DAY, (last + 1) * DAY - 1];
const ofMonths = (year, month, count) => ofDays(toDay(year, month), toDay(year, month + count) - 1);
const twoDigits = (count) => `${count}`.padStart(2, "0");
const clockOf = (moment) => `${twoDigits(Math.floor((moment - dayOf(moment) * DAY) / 60))}:${twoDigits(((moment % 60) + 60) % 60)}`;

function yearWords(day) {
  const year = toDate(day).getUTCFullYear();
  return year < 1 ? `${1 - year} BC` : `${year}`.padStart(4, "0");
}
const monthWords = (day) => `${MONTHS[toDate(day).getUTCMonth()]} ${yearWords(day)}`;
const dayWords = (day) => `${toDate(day).getUTCDate()} ${monthWords(day)}`;
const shortened = (words) => words.replace(/(?<=[A-Z][a-z]{2})[a-z]+/, "");

/** The fewest words that `readPeriod` reads as starting at this moment or, with `isEnd`, ending. */
function edgeWords(moment, isEnd) {
  const day = dayOf(moment), turn = toDate(day + isEnd);
  if ((moment + isEnd) % DAY) return `${dayWords(day)} ${clockOf(moment)}`;
  if (turn.getUTCDate() !== 1) return dayWords(day);
  return turn.getUTCMonth() ? monthWords(day) : yearWords(day);
}

const CLOCK = /(?:^|[\s,]+(?:at )?|(?<=\d)t)(\d{1,2})(?::(\d\d)(:[0-5]\d)?)?\s*(am|pm)?$/;

/** {span, clock} for "2024", "March 2024", "5 Mar 2024 2:05 pm" and the like. Throws the reason. */
function readPeriod(typed) {
  const text = typed.trim().toLowerCase(), time = CLOCK.exec(text);
  if (!time || !(time[2] || time[4])) return { span: readDays(text, typed) };
  const span = readDays(text.slice(0, time.index), typed);
  const [, hours, minutes = "00", seconds = "", half] = time;
  const hour = half ? (hours % 12) + 12 * (half === "pm") : Number(hours);
  if (hours > (half ? 12 : 23) || minutes > 59) throw new Error(`There is no such time as in “${typed}”.`);
  if (span[1] - span[0] >= DAY) throw new Error(`A time needs a whole date: “${typed}” has no day.`);
  const moment = span[0] + hour * 60 + Number(minutes);
  return { span: [moment, moment], clock: clockOf(moment) + seconds };
}

function readDays(text, typed) {
  const isBC = /\bbce?$/.test(text), isNegative = /^-\d{4}/.test(text);
  const parts = text.replace(/\b(?:bce?|ad|the|of|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b|(?<=\d)(?:st|nd|rd|th)\b/g, " ")
    .match(/q[1-4]|\d+s?|\p{L}+/gu) ?? [];
  const isYear = (part) => /^\d{4}$/.test(part) || ((isBC || /\bad\b/.test(text)) && part === parts.at(-1) && /^\d{1,4}$/.test(part));
  if (parts.length === 1 && /^\d{3}0s$/.test(parts[0])) return ofMonths(parseInt(parts[0]), 0, 120);
  const place = parts.findIndex(isYear), others = parts.filter((_, index) => index !== place);
  const unreadable = new Error(`“${typed}” is not a date. Write it as 2024, March 2024 or 5 March 2024.`);
  if (place < 0 || others.length > 2) throw unreadable;
  const year = isBC ? 1 - parts[place] : isNegative ? -parts[place] : Number(parts[place]);
  if (!others.length) return ofMonths(year, 0, 12);
  if (others.length === 1 && /^q\d$/.test(others[0])) return ofMonths(year, 3 * others[0][1] - 3, 3);

  const monthOf = (part) => (/^\d\d?$/.test(part) ? part - 1
    : MONTHS.findIndex((name) => part.length > 2 && name.toLowerCase().startsWith(part)));
  if (others.length === 2 && place > 0 && (/^\D/.test(others[1]) || others[0] > 12)) others.reverse();
  else if (others.length === 2 && place > 0 && others.every((part) => part <= 12) && +others[0] !== +others[1]) {
    throw new Error(`“${typed}” could mean two days. Spell the month.`);
  }
  const month = monthOf(others[0]), date = Number(others[1]);
  if (month < 0 || month > 11 || (others[1] && !/^\d\d?$/.test(others[1]))) throw unreadable;
  if (others.length === 1) return ofMonths(year, month, 1);
  const day = toDay(year, month, date);
  if (toDate(day).getUTCDate() !== date) throw new Error(`${monthWords(toDay(year, month))} has no day ${date}.`);
  return ofDays(day);
}

/** As `readPeriod`, for "day 3" of a story's own count. */
function readStoryDay(typed) {
  const match = /^(?:days?\s*)?([+-]?\d{1,6})$/i.exec(typed.trim().replace("−", "-"));
  if (!match) throw new Error(`“${typed}” is not a number of days. Write it as 3, or day 3.`);
  return { span: ofDays(Number(match[1])) };
}
