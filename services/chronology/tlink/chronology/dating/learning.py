"""Learns a correction to the dating network from the entries that people have checked."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.dating import corrected
from tlink.chronology.dating.candidates import SLOTS, Candidates
from tlink.chronology.dating.choice import Stretches
from tlink.chronology.dating.dater import LISTED, date_words
from tlink.chronology.dating.network import STATUSES, Floats, Network, Opinions
from tlink.chronology.dating.period import DAY, story_days
from tlink.chronology.dating.story import Place, Story
from tlink.chronology.dating.table import FAR
from tlink.chronology.ordering import seconds_of
from tlink.document.model import Document, Event, Status, When
from tlink.document.pairs import head_word
from tlink.document.ranges import day_number
from tlink.document.spans import is_judged_in, words_of
from tlink.protocols.corrections import Lesson
from tlink.protocols.labels import is_checked
from tlink.runtime.penalised import fit_penalised

_NO_AXIS = 2
_FOLDS = 3
_FREEDOMS = (1, 4)
"""How far the weights may move. They get more room only if that is clearly better."""
_CLEARLY_LESS = 0.8


class Answer(NamedTuple):
    """What people said of a word. Either part is None where they said nothing."""

    when: When | None
    status: Status | None


@dataclass
class Choices:
    """Questions of one kind: the features of each, the network's chances, and the right options."""

    rows: list[tuple[Floats, Floats, NDArray[np.bool_]]] = field(default_factory=list)

    def fit(
        self,
        size: int,
        terms: Callable[[Floats, Floats], Floats],
        gradient: Callable[[Floats, Floats], Floats],
    ) -> Floats:
        """The weights under which the right options are likeliest, taken together.

        They are zero unless those from a part of the labels also help with the rest of them.
        """
        nothing = np.zeros(size, np.float32)
        if len(self.rows) < _FOLDS:
            return nothing
        columns = list(map(np.array, zip(*self.rows, strict=True)))

        def loss(rows: NDArray[np.bool_], freedom: float, weights: Floats) -> tuple[float, Floats]:
            features, chances, right = (column[rows] for column in columns)
            now = corrected.reweighed(chances, terms(features, freedom * weights))
            of_right = (now * right).sum(1, keepdims=True) + 1e-20
            slope = freedom * gradient(features, now - now * right / of_right)
            return -float(np.log(of_right).sum()), slope

        def fitted(rows: NDArray[np.bool_], freedom: float) -> Floats:
            return freedom * fit_penalised(partial(loss, rows, freedom), size)

        folds = np.arange(len(self.rows)) * _FOLDS // len(self.rows)
        best, least = nothing, loss(folds >= 0, 1, nothing)[0]
        for freedom in _FREEDOMS:
            held_out = (loss(folds == n, 1, fitted(folds != n, freedom))[0] for n in range(_FOLDS))
            if (surprise := sum(held_out)) < _CLEARLY_LESS * least - 1:
                best, least = fitted(folds >= 0, freedom), surprise
        return best


def learn_dates(
    network: Network, labelled: Sequence[Document], parsed: Sequence[Document]
) -> Lesson:
    """Dates teach where their basis is `reviewed`. In `judged` sentences, the statements are all
    that is to be listed, and their statuses are right."""
    listed, statuses, periods, sentences, examples = Choices(), Choices(), Choices(), [], 0
    for labels, document in zip(labelled, parsed, strict=True):
        if not document.sentences:
            continue
        story, answers = Story(document), dict(_answers(labels, document))
        listener = _Listener(network, answers, periods, statuses)
        date_words(story, listener)
        is_judged = is_judged_in(labels)
        taught = {place for place in story.rows if place in answers}
        for (index, word), row in story.rows.items() if labels.judged else ():
            if row < len(listener.chances) and is_judged(story.sentences[index].starts[word]):
                chance, is_listed = listener.chances[row], (index, word) in answers
                options = np.array([1 - chance, chance]), np.array([not is_listed, is_listed])
                listed.rows.append((listener.features[row], *options))
                if chance >= LISTED:  # an entry that was rejected is a label too
                    taught.add((index, word))
        examples += len(taught)
        own = (story.sentences[index] for index in sorted({index for index, _ in taught}))
        sentences += [document.text[sentence.start : sentence.end] for sentence in own]
    sizes = corrected.SIZES
    weights = corrected.Weights(
        listed.fit(sizes[0], corrected.listing_terms, lambda words, errors: errors[:, 1] @ words),
        statuses.fit(sizes[1], corrected.status_terms, lambda words, errors: words.T @ errors),
        periods.fit(sizes[2], corrected.period_terms, _period_gradient),
    )
    return Lesson(weights.to_bytes(), examples, sentences)


def closest_periods(
    candidates: Candidates, extents: Sequence[tuple[float, float, int]]
) -> NDArray[np.bool_]:
    """The pairs of slots that come closest to each truth; or else the last column, for none.

    `extents` has each event's true first and last second, and its axis.
    """
    firsts, lasts, axes = np.array(extents, np.float64).T[:, None]
    truths = Stretches(firsts, lasts, axes.astype(np.int64))
    count = len(candidates.anchors)
    pairs = np.divmod(np.arange(SLOTS**2)[:, None].repeat(count, 1), SLOTS)
    _, _, alike = Stretches.between(candidates, *pairs).compare(truths)
    alike = alike[:, 0].T * candidates.allowed.reshape(count, -1)
    best = alike.max(1, keepdims=True)
    return np.hstack([(alike >= 0.98 * best) & (best > 0), best == 0])


class _Listener(Network):
    """The network, noting what it is asked about the words that have answers."""

    def __init__(
        self, network: Network, answers: dict[Place, Answer], periods: Choices, statuses: Choices
    ) -> None:
        vars(self).update(vars(network))
        self._answers, self._periods, self._statuses = answers, periods, statuses

    def read(self, story: Story) -> tuple[Floats, Floats]:
        nodes, self.chances = super().read(story)
        self.features = corrected.word_features(nodes)
        self._by_row = {story.rows[at]: a for at, a in self._answers.items() if at in story.rows}
        return nodes, self.chances

    def listed(self, nodes: Floats, chances: Floats) -> Floats:
        """Has every word with an answer dated."""
        return np.maximum(chances, np.isin(np.arange(len(chances)), list(self._by_row)))

    def judge(
        self, nodes: Floats, rows: list[int], candidates: Candidates, statuses: list[Status]
    ) -> Opinions:
        opinions = super().judge(nodes, rows, candidates, statuses)
        answers = [self._by_row.get(row, Answer(None, None)) for row in rows]
        extents = [_extent(answer.when) for answer in answers]
        right = closest_periods(candidates, extents)
        for n, (when, status) in enumerate(answers):
            # A date that no candidate comes near says nothing about the choice among them.
            if when and (extents[n][2] == _NO_AXIS or not right[n, -1]):
                self._periods.rows.append((candidates.features[n], opinions.periods[n], right[n]))
            if status:
                is_right = np.arange(len(STATUSES)) == STATUSES.index(status)
                self._statuses.rows.append((self.features[rows[n]], opinions.statuses[n], is_right))
        return opinions


def _answers(labels: Document, parsed: Document) -> Iterator[tuple[Place, Answer]]:
    """A statement's word stands for its other events, which are not entries of their own."""
    checked = [s for s in labels.statements if labels.judged or is_checked(s.when)]
    told = {event for statement in checked for event in statement.events}
    marks = [(e.start, e.end, e.when, None) for e in labels.events if e.id not in told]
    answered: list[tuple[int, int, When | None, Status | None]] = [
        *(mark for mark in marks if is_checked(mark[2])),
        *((s.word.start, s.word.end, s.when, s.status) for s in checked),
    ]
    ends = [sentence.end for sentence in parsed.sentences]
    for start, end, when, status in answered:
        index, mention = min(bisect_right(ends, start), len(ends) - 1), Event("", start, end, "")
        if words_of(sentence := parsed.sentences[index], mention):
            answer = Answer(when if is_checked(when) else None, status)
            yield (index, head_word(sentence, mention)), answer


def _extent(when: When | None) -> tuple[float, float, int]:
    """Its first and last second, and its axis. "The text does not say" has an axis of its own."""
    if when and (when.start or when.end):
        first, last = -FAR, FAR
        if when.start:
            first = day_number(when.start) * DAY + seconds_of(when.start_time or "00:00")
        if when.end:
            last = day_number(when.end) * DAY + seconds_of(when.end_time or "23:59") + 59
        return first, last, 0
    if when and (days := [day for day in (when.day, when.end_day) if day is not None]):
        return story_days(days[0], days[-1]).extent
    return 0, 0, _NO_AXIS


def _period_gradient(features: Floats, errors: Floats) -> Floats:
    pairs = errors[:, :-1].reshape(-1, SLOTS, SLOTS)
    sides = [np.einsum("es,esf->f", pairs.sum(axis), features) for axis in (2, 1)]
    return np.append(corrected.CANDIDATE_SCALE * np.concatenate(sides), errors[:, -1].sum())
