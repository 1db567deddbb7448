"""The whole job: what a model makes of the raw text, against the answers."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tlink.classifier.evaluation.intervals import Interval, bootstrap, interval
from tlink.classifier.evaluation.mentions import Compared, matches
from tlink.classifier.evaluation.relations import label_scores, mean_f1
from tlink.document.links import ALL_KINDS, labels_of, links_of
from tlink.document.model import DOCUMENT_DATE, Document, Event, Span, When
from tlink.document.spans import Mention, is_judged_in
from tlink.protocols.chronology import DEFAULT_CONFIDENCE
from tlink.protocols.labels import is_checked

MISSED, SPURIOUS, BOUNDARY = "missed", "not in the answers", "other boundaries"
_CONTEXT = 60
_NEAR = 8  # more than the events and statements that one word can be


@dataclass(frozen=True)
class MentionError:
    """An event or a time that was missed, added or cut differently.

    `text` is the answer's, or tlink's if there is none. `found` is tlink's where they differ.
    """

    document: str
    kind: str
    error: str
    start: int
    end: int
    text: str
    found: str
    before: str
    after: str


@dataclass(frozen=True)
class WholeJobScores:
    """The shares of the labelled links that were `found` in raw text, and got coarsely right."""

    count: int
    found: float
    accuracy: float
    accuracy_interval: Interval


@dataclass(frozen=True)
class DateScores:
    """How many checked dates were right, and the F1 of which entries were listed."""

    count: int
    accuracy: float
    accuracy_interval: Interval
    listing_f1: float | None


@dataclass(frozen=True)
class ScoreGain:
    """One model's score less another's, with its 95% interval when documents are drawn again."""

    score: str
    difference: float
    interval: Interval


class Tallies(NamedTuple):
    """For each document: those that are right, those that were found, and the answers."""

    score: str
    rows: list[tuple[int, int, int]]


def judged_part(document: Document, gold: Document) -> Document:
    """The document with only its mentions in the sentences that the gold's annotators marked."""
    is_judged = is_judged_in(gold)
    events = [event for event in document.events if is_judged(event.start)]
    return replace(document, events=events, times=[t for t in document.times if is_judged(t.start)])


def mention_errors(documents: Compared) -> Iterator[MentionError]:
    """Lists the wrong events and times, of the kinds that a document has answers for."""
    for gold, found in documents:
        if gold.events or gold.events_given:
            yield from _errors(gold, "event", gold.events, found.events)
        if gold.times or gold.times_given:
            yield from _errors(gold, "time", gold.times, found.times)


def _errors(
    gold: Document, kind: str, answers: Sequence[Mention], found: Sequence[Mention]
) -> Iterator[MentionError]:
    pairs = matches(answers, found)
    matched = {id(mention) for pair in pairs for mention in pair}
    wrong = [(a, BOUNDARY, b.text) for a, b in pairs if (a.start, a.end) != (b.start, b.end)]
    wrong += [(answer, MISSED, "") for answer in answers if id(answer) not in matched]
    wrong += [(ours, SPURIOUS, "") for ours in found if id(ours) not in matched]
    for mention, error, ours in sorted(wrong, key=lambda each: each[0].start):
        start, end, text = mention.start, mention.end, gold.text
        around = _around(text, start, end)
        yield MentionError(gold.id, kind, error, start, end, text[start:end], ours, *around)


def _around(text: str, start: int, end: int) -> tuple[str, str]:
    """The whole words on each side of a span, with "…" where the text goes on."""
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    if start > _CONTEXT:
        before = "… " + before.partition(" ")[2]
    if end + _CONTEXT < len(text):
        after = after.rpartition(" ")[0] + " …"
    return before, after


def score_whole_job(documents: Compared) -> WholeJobScores | None:
    """Scores the labelled links that tlink makes from the raw text, and makes coarsely right."""
    made, right = [], []
    for gold, found in documents:
        ids = {DOCUMENT_DATE: DOCUMENT_DATE}
        ids |= {a.id: b.id for a, b in matches(gold.events, found.events)}
        time_ids = {a.id: b.id for a, b in matches(gold.times, found.times)}
        for kind in ALL_KINDS:
            ours = {link.ids: link.relation.coarse for link in links_of(found, kind)}
            for answer in labels_of(gold, kind):
                first, second = answer.ids
                others = time_ids if kind == "links" else ids
                relation = ours.get((ids.get(first, ""), others.get(second, "")))
                made.append(relation is not None)
                right.append(relation is answer.relation.coarse)
    if not made:
        return None
    return WholeJobScores(len(made), float(np.mean(made)), float(np.mean(right)), interval(right))


def score_dates(documents: Compared) -> DateScores | None:
    """Scores the dates that people checked, and what is listed in the sentences they judged."""
    right = [is_right for pair in documents for is_right in _dates_right(*pair)]
    if not right:
        return None
    listing = np.sum([(0, 0, 0), *listing_tallies(documents).rows], 0).tolist()
    f1 = label_scores(*listing).f1 if listing[2] else None
    return DateScores(len(right), float(np.mean(right)), interval(right), f1)


def date_tallies(documents: Compared) -> Tallies:
    """Counts the checked dates that are right, by document."""
    outcomes = (list(_dates_right(*pair)) for pair in documents)
    return Tallies("dates", [(sum(own), len(own), len(own)) for own in outcomes if own])


def listing_tallies(documents: Compared) -> Tallies:
    """Counts the confidently dated statements against the reviewer's, by document."""
    rows = []
    for gold, found in documents:
        if gold.judged:
            is_judged = is_judged_in(gold)
            listed = (s for s in found.statements if s.when and not s.doubt)
            words = {s.word for s in listed if s.confidence >= DEFAULT_CONFIDENCE}
            ours = _as_events([word for word in words if is_judged(word.start)])
            wanted = {s.word for s in gold.statements if s.when and is_judged(s.word.start)}
            rows.append((len(matches(_as_events(list(wanted)), ours)), len(ours), len(wanted)))
    return Tallies("listing F1", rows)


def gain(first: Tallies, second: Tallies) -> ScoreGain | None:
    """The first model's F1 less the second's, on the same documents. None without answers."""
    if not any(expected for _, _, expected in first.rows):
        return None
    rows = np.hstack([first.rows, second.rows])

    def difference(sums: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(mean_f1(sums[:, :3]) - mean_f1(sums[:, 3:]))

    return ScoreGain(
        first.score, float(difference(rows.sum(0)[None])[0]), bootstrap(rows, difference)
    )


def _dates_right(gold: Document, found: Document) -> Iterator[bool]:
    """A date is right if it has the same days. A word that is not dated has none."""
    checked = [each for each in gold.statements if is_checked(each.when)]
    told = {event for statement in checked for event in statement.events}
    answers = [(statement.word, statement.when) for statement in checked]
    events = (each for each in gold.events if is_checked(each.when) and each.id not in told)
    answers += [(Span(event.start, event.end), event.when) for event in events]
    ours = [(event.start, event.end, event.when) for event in found.events]
    ours += [(s.word.start, s.word.end, s.when) for s in found.statements if not s.doubt]
    ours.sort(key=lambda each: each[0])
    for word, when in answers:
        last = bisect_right(ours, word.end - 1, key=lambda each: each[0])
        near = (own for _, end, own in ours[max(last - _NEAR, 0) : last] if end > word.start)
        yield _days(when) in (list(map(_days, near)) or [_days(None)])


def _days(when: When | None) -> tuple[object, ...]:
    if when and (when.start or when.end):
        return when.start, when.end
    return (when.day, when.day if when.end_day is None else when.end_day) if when else (None, None)


def _as_events(words: list[Span]) -> list[Event]:
    return [Event("", word.start, word.end, "") for word in sorted(words, key=lambda w: w.start)]
