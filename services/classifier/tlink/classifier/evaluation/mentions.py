"""The scores of events and times that were found in raw text, as TempEval-3 gives them."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tlink.classifier.evaluation.intervals import Interval, bootstrap
from tlink.classifier.evaluation.relations import label_scores, mean_f1
from tlink.document import Document
from tlink.document.spans import Mention

Compared = Sequence[tuple[Document, Document]]
"""Each document with its answers, and as the parser found it."""


@dataclass(frozen=True)
class EventScores:
    """The scores of events, which must have an answer's very span."""

    count: int
    precision: float
    recall: float
    f1: float
    f1_interval: Interval


@dataclass(frozen=True)
class TimeScores:
    """The scores of times: by exact span, by overlap, and by overlap and value."""

    count: int
    strict_f1: float
    strict_f1_interval: Interval
    relaxed_f1: float
    relaxed_f1_interval: Interval
    value_f1: float | None
    value_f1_interval: Interval | None


def event_tallies(documents: Compared) -> list[tuple[int, int, int]]:
    """For each document with answers: the events that are right, found, and in the answers."""
    return [
        (_same_spans(matches(gold.events, found.events)), len(found.events), len(gold.events))
        for gold, found in documents
        if gold.events or gold.events_given
    ]


def time_tallies(documents: Compared) -> list[tuple[int, int, int]]:
    """The same for times, which are right if they overlap an answer."""
    return [
        (len(matches(gold.times, found.times)), len(found.times), len(gold.times))
        for gold, found in documents
        if gold.times or gold.times_given
    ]


def score_events(documents: Compared) -> EventScores | None:
    """Scores the events that were found, if any document has answers."""
    tallies = event_tallies(documents)
    if not any(expected for _, _, expected in tallies):
        return None
    scores = label_scores(*np.sum(tallies, 0).tolist())
    return EventScores(scores.count, scores.precision, scores.recall, *_f1(tallies))


def score_times(documents: Compared) -> TimeScores | None:
    """Scores the times that were found, if any document has answers."""
    strict, relaxed, value = [], time_tallies(documents), []
    for gold, found in documents:
        if gold.times or gold.times_given:
            pairs, sizes = matches(gold.times, found.times), (len(found.times), len(gold.times))
            strict.append((_same_spans(pairs), *sizes))
            if any(time.value for time in gold.times) or not gold.times:
                value.append((sum(a.value == b.value for a, b in pairs if a.value), *sizes))
    if not (count := sum(expected for _, _, expected in strict)):
        return None
    has_values = any(expected for _, _, expected in value)
    return TimeScores(
        count, *_f1(strict), *_f1(relaxed), *(_f1(value) if has_values else (None, None))
    )


def matches(answers: Sequence[Mention], found: Sequence[Mention]) -> list[tuple[Mention, Mention]]:
    """Each answer with the first found mention that overlaps it and is not taken.

    Found mentions are in order and never overlap, so one with an answer's very span is its match.
    """
    pairs, free = [], 0
    for answer in sorted(answers, key=lambda mention: mention.start):
        place = bisect_right(found, answer.start, free, key=lambda mention: mention.end)
        if place < len(found) and found[place].start < answer.end:
            pairs.append((answer, found[place]))
            free = place + 1
    return pairs


def _same_spans(pairs: Sequence[tuple[Mention, Mention]]) -> int:
    return sum((a.start, a.end) == (b.start, b.end) for a, b in pairs)


def _f1(tallies: Sequence[tuple[int, int, int]]) -> tuple[float, Interval]:
    return label_scores(*np.sum(tallies, 0).tolist()).f1, bootstrap(tallies, mean_f1)
