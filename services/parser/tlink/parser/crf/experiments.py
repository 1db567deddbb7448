"""Inel & Aroyo's four experiments: train on expert or crowd events, and test on either."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from zlib import crc32

from tlink.batching.parsing import Progress, no_progress, parsed_blind
from tlink.document import Document, Event, Sentence
from tlink.document.spans import by_sentence, words_of
from tlink.parser.crf.features import word_features
from tlink.parser.crf.tagger import CrfTagger, decode_labels, encode_labels
from tlink.parser.crf.training import fit_tagger
from tlink.protocols.parser import DocumentParser
from tlink.protocols.scores import ROUNDING, THRESHOLDS
from tlink.protocols.verdicts import Verdict
from tlink.runtime.errors import InputError

_HELD_OUT = 4  # one training document in this many chooses the training threshold
_NEAR = 0.151  # how far from the test threshold it is looked for

Labels = float | None
"""The crowd's events at this threshold, or the experts' if None."""


@dataclass(frozen=True, slots=True)
class Experiments:
    """Event F1 scores on the test documents. Lists follow `thresholds`.

    `crowd_crowd` has a row for each training threshold. The `test_threshold` is where the crowd
    agrees best with the experts; the `train_threshold` does best against it on held-out documents.
    Both are chosen on the training documents alone, and `chosen` is the score at the two.
    """

    thresholds: list[float]
    expert_expert: float
    expert_crowd: list[float]
    crowd_expert: list[float]
    crowd_crowd: list[list[float]]
    train_threshold: float
    test_threshold: float
    chosen: float
    train_sentences: int
    test_sentences: int


@dataclass(slots=True)
class _Example:
    """`crowd` is None for a sentence that nobody judged; `unplaced` labels cannot be found."""

    document: str
    features: list[list[str]]
    expert: list[range]
    crowd: dict[range, float] | None
    unplaced: list[float]

    def events(self, labels: Labels) -> list[range]:
        """The highest scores come first, and so win where spans overlap."""
        if labels is None:
            return self.expert
        ranked = sorted((self.crowd or {}).items(), key=lambda item: -item[1])
        return [words for words, score in ranked if score >= labels - ROUNDING]

    def has(self, labels: Labels) -> bool:
        return labels is None or self.crowd is not None


def run_experiments(
    train: Sequence[Document],
    test: Sequence[Document],
    verdicts: Sequence[Verdict],
    parser: DocumentParser,
    thresholds: Iterable[float] = THRESHOLDS,
    progress: Progress = no_progress,
) -> Experiments:
    """Trains a tagger on the experts' events and at each threshold, and scores each on all."""
    steps = sorted(set(thresholds))
    training, testing = (
        _examples(parsed_blind(documents, parser, progress), verdicts)
        for documents in (train, test)
    )
    for role, examples in (("training", training), ("test", testing)):
        if not any(example.crowd for example in examples):
            raise InputError(f"the crowd's scores cover no sentence of the {role} documents")
    experts = [example.expert for example in training]
    test_threshold = max(steps, key=lambda step: _f1(experts, training, step))
    train_threshold = _choose(training, steps, test_threshold)

    columns: list[Labels] = [None, *steps]
    rows: list[list[float]] = []
    for labels in columns:
        progress("training", len(rows) / len(columns))
        found = _predict(_train(training, labels), testing)
        rows.append([_f1(found, testing, column) for column in columns])
    return Experiments(
        steps,
        expert_expert=rows[0][0],
        expert_crowd=rows[0][1:],
        crowd_expert=[row[0] for row in rows[1:]],
        crowd_crowd=[row[1:] for row in rows[1:]],
        train_threshold=train_threshold,
        test_threshold=test_threshold,
        chosen=rows[columns.index(train_threshold)][columns.index(test_threshold)],
        train_sentences=len(training),
        test_sentences=len(testing),
    )


def _choose(examples: list[_Example], steps: list[float], target: float) -> float:
    held: dict[bool, list[_Example]] = {True: [], False: []}
    for example in filter(lambda example: example.has(target), examples):
        held[crc32(example.document.encode()) % _HELD_OUT == 0].append(example)
    near = [step for step in steps if abs(step - target) < _NEAR]
    if len(near) == 1 or not all(held.values()):
        return target
    return max(
        near, key=lambda s: _f1(_predict(_train(held[False], s), held[True]), held[True], target)
    )


def _train(examples: list[_Example], labels: Labels) -> CrfTagger:
    return fit_tagger(
        (example.features, encode_labels(len(example.features), example.events(labels), ()))
        for example in examples
        if example.has(labels)
    )


def _predict(tagger: CrfTagger, examples: list[_Example]) -> list[list[range]]:
    return [decode_labels(tagger.label(example.features))[0] for example in examples]


def _f1(found: list[list[range]], examples: list[_Example], labels: Labels) -> float:
    right = total = 0
    for predicted, example in zip(found, examples, strict=True):
        if example.has(labels):
            expected = example.events(labels)
            right += len(set(predicted).intersection(expected))
            total += len(predicted) + len(expected)
            if labels is not None:
                total += sum(score >= labels - ROUNDING for score in example.unplaced)
    return 2 * right / total if total else 0.0


def _examples(
    documents: Iterable[tuple[Document, Document]], verdicts: Sequence[Verdict]
) -> list[_Example]:
    judged = defaultdict(list)
    for verdict in verdicts:
        judged[verdict.document].append(verdict)
    examples = []
    for document, parsed in documents:
        events = by_sentence(parsed.sentences, document.events)
        own = [
            _Example(
                document.id, word_features(s), [words_of(s, e) for e in events.get(i, ())], None, []
            )
            for i, s in enumerate(parsed.sentences)
        ]
        for verdict in judged[document.id]:
            _add_verdict(verdict, parsed.sentences, own)
        examples += own
    return examples


def _add_verdict(verdict: Verdict, sentences: list[Sentence], examples: list[_Example]) -> None:
    """The crowd's sentence may be several of ours, or part of one."""
    first = bisect_right(sentences, verdict.sentence.start, key=lambda sentence: sentence.end)
    last = bisect_left(sentences, verdict.sentence.end, key=lambda sentence: sentence.start)
    for sentence, example in zip(sentences[first:last], examples[first:last], strict=True):
        example.crowd = example.crowd or {}
        for span, score in verdict.scores.items():
            if sentence.start <= span.start < sentence.end:
                words = words_of(sentence, Event("", span.start, span.end, ""))
                example.crowd[words] = max(score, example.crowd.get(words, 0))
    if first < last:
        examples[first].unplaced += verdict.unplaced
