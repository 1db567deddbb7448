from dataclasses import replace

import pytest

from tests.fixtures.classifier import DATE, report
from tlink.classifier.cues import time_cues
from tlink.document import Sentence, Time
from tlink.document.pairs import pairs_of
from tlink.english.clauses import Clauses


def sentence(rows):
    """From `word/lemma/tag/head/relation` for each word."""
    words, lemmas, tags, heads, deprels = zip(
        *(row.split("/") for row in rows.split()), strict=True
    )
    return Sentence(words, [], [], lemmas, [], tags, list(map(int, heads)), deprels)


@pytest.mark.parametrize(
    ("rows", "form", "tense"),
    [
        ("will/will/MD/1/aux go/go/VB/-1/root", "future", "future"),
        ("had/have/VBD/1/aux gone/go/VBN/-1/root", "pluperfect", "pluperfect"),
        ("was/be/VBD/1/cop ill/ill/JJ/-1/root", "past", "past"),
        ("plans/plan/VBZ/-1/root to/to/TO/2/mark go/go/VB/0/xcomp", "infinitive", "present"),
        ("may/may/MD/1/aux buy/buy/VB/-1/root sell/sell/VB/1/conj", "modal", "modal"),
        ("a/a/NN/1/dep b/b/NN/0/dep", "noun", ""),
    ],
)
def test_a_word_has_the_tense_of_its_auxiliary_or_of_its_head(rows, form, tense):
    clause = Clauses(sentence(rows))[len(rows.split()) - 1]
    assert (clause.form, clause.tense) == (form, tense)


@pytest.mark.parametrize(
    ("text", "kind", "value", "date", "expected"),
    [
        ("1994", "DATE", "1994", DATE, ("past", "year")),
        ("Monday", "DATE", "2024-03-11", DATE, ("recent", "day")),
        ("tonight", "TIME", "2024-03-13TNI", DATE, ("today", "clock")),
        ("this week", "DATE", "2024-W11", DATE, ("current", "week")),
        ("summer", "DATE", "2024-SU", DATE, ("future", "season")),
        ("now", "DATE", "PRESENT_REF", None, ("now", "reference")),
        ("next month", "DATE", "XXXX-XX", None, ("future", "month")),
        ("1994", "DATE", "1994", None, ("past", "year")),
        ("the past week", "DURATION", "P1W", DATE, ("DURATION past", "DURATION")),
        ("a while", None, None, DATE, ("past", "")),
    ],
)
def test_a_time_is_placed_with_or_without_a_date(text, kind, value, date, expected):
    pair = next(pairs_of(report("d")))
    pair = replace(pair, time=Time("t1", pair.time.start, pair.time.end, text, kind, value))
    cues = time_cues(pair, Clauses(pair.sentence), date)
    assert (cues.when, cues.unit) == expected
    assert (cues.preposition, cues.host_lemma) == ("in", "leave")
