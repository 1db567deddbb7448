"""Times from raw text, and the grammar on its own."""

import datetime
import random
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlink.document import Document
from tlink.parser.times.grammar import meaning_of, vocabulary
from tlink.parser.times.lexicon import WEEKDAYS
from tlink.parser.times.periods import Anchor, Direction
from tlink.parser.times.phrases import canonical
from tlink.parser.times.rules import Context

MARK = re.compile(r"\[([^|\[\]]+)\|([^ \]]+)(?: (\w+))?\]")
LINES = (Path(__file__).parent / "cases" / "times.txt").read_text("utf-8").splitlines()
DAYS = st.dates(datetime.date(1000, 1, 1), datetime.date(2199, 12, 31))
LATE = datetime.timedelta(hours=23)
TIMEX3_VALUE = re.compile(
    r"""(PAST|PRESENT|FUTURE)_REF
    | P(?=.)([\dX]+(Y|M|W|D|DE|CE))*(T([\d.X]+[HMS])+)?
    | (BC)?[\dX]{2,4}(-([\dX]{2}(-[\dX]{2})?|W[\dX]{2}(-(WE|[1-7]))?|[QH][\dX]|SP|SU|FA|WI))?
      (T(MO|AF|EV|NI|[0-2]\d:[0-5]\d(:[0-5]\d)?))?""",
    re.VERBOSE,
)


def plain_type(value):
    if value == "?" or (value.startswith("P") and not value.endswith("REF")):
        return "DURATION"
    return "TIME" if re.search(r"[\dX]T", value) else "DATE"


@pytest.mark.parametrize("line", [line for line in LINES if line and not line.startswith("#")])
def test_times_in_text(parser, line):
    date, marked = line.split(" ", 1)
    text = MARK.sub(r"\1", marked).replace(" ¶ ", "\n\n").replace(" ⏎ ", "\n")
    written = None if date == "-" else datetime.date.fromisoformat(date)
    (document,) = parser.parse([Document("case", text, written)], all_trees=False)
    found = [(text[t.start : t.end], t.value or "?", t.type) for t in document.times]
    assert found == [
        (w, value, kind or plain_type(value)) for w, value, kind in MARK.findall(marked)
    ]


def value_of(phrase, today=None, direction=Direction.NEAREST):
    anchor = today and Anchor(today)
    context = Context(anchor, anchor, anchor, anchor, direction, certain=True)
    return meaning_of(canonical(phrase.replace(",", " ,").split())).value(context)


@given(DAYS, st.sampled_from(["%B %d, %Y", "%A, %d %b %Y", "%Y-%m-%d", "%m/%d/%Y", "%d.%m.%Y"]))
def test_a_full_date_reads_back_in_any_spelling(day, spelling):
    assert value_of(day.strftime(spelling)) == day.isoformat()


@given(DAYS, st.sampled_from(list(WEEKDAYS)), st.sampled_from(["last", "next"]))
def test_last_and_next_weekdays_are_within_a_week_on_their_side(today, name, which):
    day = datetime.date.fromisoformat(value_of(f"{which} {name}", today, Direction.FUTURE))
    assert day.isoweekday() == WEEKDAYS[name]
    assert 1 <= (day - today).days * (1 if which == "next" else -1) <= 7


@given(DAYS, st.integers(1, 999))
def test_days_ago_count_back(today, days):
    assert value_of(f"{days} days ago", today) == str(today - datetime.timedelta(days))


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        ("nineteen ninety - six", "1996"),
        ("two thousand and ten", "2010"),
        ("a hundred years", "100 years"),
        ("Sept. twenty - first , 2001", "september 21th 2001"),
        ("a 30 - second", "a 30 second"),
        ("the second quarter", "the 2th quarter"),
        ("3 P.M.", "3 pm"),
    ],
)
def test_canonical_spelling(words, phrase):
    assert canonical(words.split()) == phrase


def test_any_phrase_that_is_read_gets_a_valid_value_or_none():
    rng = random.Random(0)
    numbers = [
        "0",
        "1",
        "3th",
        "12",
        "24",
        "31",
        "99",
        "1999",
        "'05",
        "0.5",
        "12:30",
        "13/13",
        "9" * 12,
    ]
    words = [*sorted(vocabulary()), *numbers * 12]
    days = [None, datetime.date.min, datetime.date(2024, 2, 29), datetime.date.max]
    read = 0
    for _ in range(30_000):
        phrase = " ".join(rng.choices(words, k=rng.randint(1, 3)))
        if meaning := meaning_of(phrase):
            unit, clock = rng.choice(
                [("day", None), ("day", LATE), ("month", None), ("year", None)]
            )
            anchor = (day := rng.choice(days)) and Anchor(day, unit, clock)
            value = meaning.value(
                Context(anchor, anchor, anchor, anchor, rng.choice(list(Direction)))
            )
            assert value is None or TIMEX3_VALUE.fullmatch(value), (phrase, value)
            read += 1
    assert read > 1000
