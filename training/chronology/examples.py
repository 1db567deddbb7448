"""Turns a labelled document into what each part of the network is asked, with the right answers.

A label gives a period, and not the times that it was worked out from. So every reading of a time,
and every pair of anchors, that comes to the labelled period counts as right.
"""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from tlink.chronology.dating.anchors import Anchors
from tlink.chronology.dating.candidates import CandidateFinder
from tlink.chronology.dating.learning import closest_periods
from tlink.chronology.dating.network import STATUSES
from tlink.chronology.dating.period import DAY, Period
from tlink.chronology.dating.readings import Form
from tlink.chronology.dating.story import ORIGIN_ROW, Place, Story, TimeMention
from tlink.chronology.dating.table import FAR
from tlink.chronology.dating.weighing import Readings
from training.chronology.encoding import Encoded
from training.chronology.labels import Label


@dataclass
class Example:
    """The inputs of each part of the network for one document, and its targets.

    The rows of `Context` are the fixed ones and then those of `Words`, so that all are trained.
    """

    words: dict[str, Tensor]
    owners: Tensor
    sentence_rows: Tensor
    sentence_features: Tensor
    is_entry: Tensor
    readings: dict[str, Tensor] | None
    events: dict[str, Tensor] | None


class Teacher:
    """Chooses each time's reading by the labels of its sentence, and notes the lessons."""

    def __init__(self, story: Story, labels: dict[Place, Label]) -> None:
        self._story = story
        self._periods: dict[int, list[Period]] = {}
        for (index, _), label in labels.items():
            self._periods.setdefault(index, []).append(label.period)
        self.lessons: list[tuple[int, NDArray[np.int64], NDArray[np.float32], NDArray]] = []

    def __call__(self, readings: Readings, features: NDArray[np.float32]) -> NDArray[np.float32]:
        mention = readings.mention
        # A heading's date is borne out by the labels that follow it.
        nearby = (self._periods.get(mention.sentence + step) for step in range(3))
        is_parsed = Form.AS_PARSED in readings.forms
        is_date = is_parsed or mention.time.offset or mention.time.type in ("DATE", "TIME")
        is_short = len(self._story.sentences[mention.sentence].words) < len(mention.words) + 4
        truths = next(filter(None, nearby), []) if is_short else next(nearby) or []
        fits = np.array([_fit(period, truths) if period else 0 for period in readings.periods])
        if fits.max() == 0 and is_date:  # no label says which reading is right
            return np.eye(len(fits), dtype=np.float32)[int(is_parsed or _is_step(mention))]
        right = fits == fits.max() if fits.max() else np.arange(len(fits)) == 0
        row = self._story.rows[mention.sentence, mention.head]
        self.lessons.append((row, readings.reference_rows(), features, right))
        return (right / right.sum()).astype(np.float32)


def _is_step(mention: TimeMention) -> bool:
    """Whether the time surely moves on from the one before, as "two days later" does."""
    return bool(mention.time.offset) and mention.time.type != "DURATION"


def _fit(period: Period, truths: list[Period]) -> int:
    """3 if the period is one of the labelled ones, 2 if it is an end of one, and 1 if it is the
    day or month around one."""
    best = 0
    for truth in (each for each in truths if each.is_relative == period.is_relative):
        is_bounded = truth.length < FAR / 2
        slack = 0.1 * truth.length * is_bounded + (truth.length > DAY) * DAY
        if period.is_relative:
            slack = 0.1 * max(abs(truth.first), abs(truth.last))
        starts = abs(period.first - truth.first) <= max(slack, 59)
        ends = abs(period.last - truth.last) <= max(slack, 59)
        is_around = period.first <= truth.first and truth.last <= period.last
        is_end = (starts or ends) and period.overlaps(truth) and period.length < truth.length
        around = is_around and period.length <= 31 * max(truth.length, DAY) and bool(period.value)
        best = max(best, 3 * (starts and ends), 2 * is_end, around)
    return best


def places_of(encoded: Encoded) -> dict[Place, Label]:
    """Each label by the place of its word, in text order."""
    sentences = encoded.document.sentences
    ends = [sentence.end for sentence in sentences]
    found = {}
    for label in encoded.labels:
        index = bisect_right(ends, label.start)
        if index < len(sentences) and not label.is_message:
            word = bisect_right(sentences[index].ends, label.start)
            if sentences[index].starts[word] < label.end:
                found[index, word] = label
    return dict(sorted(found.items()))


def example_of(encoded: Encoded) -> Example:
    story, labels = Story(encoded.document), places_of(encoded)
    teacher = Teacher(story, labels)
    anchors = Anchors(story, teacher)
    event_rows = [story.row(*place) for place in labels]
    lengths = [len(sentence.words) + 1 for sentence in story.sentences]
    roots = list(accumulate(lengths[:-1], initial=0))
    fixed = ORIGIN_ROW + 1
    rows = torch.tensor([*range(fixed), *(fixed + roots[i] + 1 + word for i, word in story.rows)])
    is_entry = torch.zeros(fixed + sum(lengths))
    is_entry[rows[event_rows]] = 1

    readings = events = None
    if teacher.lessons:
        times, *padded = zip(*teacher.lessons, strict=True)
        references, features, right = (
            pad_sequence(list(map(torch.from_numpy, each)), batch_first=True) for each in padded
        )
        readings = {"times": rows[list(times)], "references": rows[references]}
        readings |= {"features": features, "right": right}
    if labels:
        candidates = CandidateFinder(story, anchors).of(list(labels))
        used, slots = rows[candidates.rows].unique(return_inverse=True)
        ruled = [story.statuses(index).of(word) for index, word in labels]
        events = {
            "events": rows[event_rows],
            "anchors": used,
            "slots": slots,
            "features": torch.from_numpy(candidates.features).half(),
            "allowed": torch.from_numpy(candidates.allowed),
            "periods": torch.from_numpy(candidates.periods),
            "ties": torch.from_numpy(candidates.ties),
            "voices": torch.from_numpy(candidates.voices),
            "ruled": torch.tensor([STATUSES.index(status) for status in ruled]),
            "right": torch.from_numpy(
                closest_periods(candidates, [each.period.extent for each in labels.values()])
            ),
            "statuses": torch.tensor([STATUSES.index(each.status) for each in labels.values()]),
            "is_key": torch.tensor([float(each.is_key) for each in labels.values()]),
        }
    owners = torch.arange(len(lengths)).repeat_interleave(torch.tensor(lengths))
    features = torch.from_numpy(story.sentence_features())
    return Example(
        encoded.inputs, owners, torch.tensor(roots), features, is_entry, readings, events
    )
