"""Fitting the CRF with CRFsuite."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, starmap
from pathlib import Path
from tempfile import TemporaryDirectory

import pycrfsuite

from tlink.batching.parsing import Progress, no_progress, parsed_blind
from tlink.document import Document
from tlink.document.spans import by_sentence, is_judged_in, words_of
from tlink.parser.crf.features import word_features
from tlink.parser.crf.tagger import LABELS, NEVER, CrfTagger, encode_labels
from tlink.protocols.parser import DocumentParser
from tlink.runtime.errors import InputError

# Chosen on documents held out of TimeBank and AQUAINT.
_SETTINGS = {"c1": 0.15, "c2": 0.7, "max_iterations": 60, "feature.possible_transitions": True}
_RECALL_BIAS = 0.5  # taken off the weight of "O": the likeliest labels mark too little for F1

Example = tuple[Sequence[Sequence[str]], Sequence[str]]
"""The features and the label of each word of a sentence."""


def train_tagger(
    documents: Sequence[Document], parser: DocumentParser, progress: Progress = no_progress
) -> CrfTagger:
    """A tagger that marks events and times as these documents do. Unjudged text is left out."""
    if not any(document.events or document.times for document in documents):
        raise InputError("the corpus marks no events or times, so there is nothing to learn")
    marked = [d for d in documents if d.events or d.times or d.events_given or d.times_given]
    # One that has only times must not teach that it has no events, if others do have both.
    needs_events, needs_times = any(d.events for d in marked), any(d.times for d in marked)
    whole = [
        d
        for d in marked
        if (d.events or d.events_given or not needs_events)
        and (d.times or d.times_given or not needs_times)
    ]
    marked = whole or marked
    examples = chain.from_iterable(starmap(_examples, parsed_blind(marked, parser, progress)))
    return fit_tagger(examples, [document.id for document in marked])


def fit_tagger(examples: Iterable[Example], documents: Sequence[str] = ()) -> CrfTagger:
    """Fits a CRF to the examples. `documents` are the ids of those that they came from."""
    trainer = pycrfsuite.Trainer(params=_SETTINGS, verbose=False)
    # CRFsuite reports weights as text, in which only a number is sure to come back as it went in.
    numbers: dict[str, str] = defaultdict(lambda: str(len(numbers)))
    for words, labels in examples:
        trainer.append([[numbers[feature] for feature in word] for word in words], labels)
    with TemporaryDirectory() as folder:
        trainer.train(path := str(Path(folder) / "model"))
        with pycrfsuite.Tagger().open(path) as model:
            learned = model.info()
    # A label that never occurred has no weights, and must not win for want of them.
    transitions = [
        [learned.transitions.get((a, b), 0.0) if b in learned.labels else NEVER for b in LABELS]
        for a in LABELS
    ]
    for row in transitions:
        row[0] -= _RECALL_BIAS
    names = list(numbers)
    weights: dict[str, list[float]] = defaultdict(lambda: [0.0] * len(LABELS))
    for (number, label), weight in learned.state_features.items():
        weights[names[int(number)]][LABELS.index(label)] = weight
    return CrfTagger(list(weights), list(weights.values()), transitions, documents)


def _examples(document: Document, parsed: Document) -> Iterator[Example]:
    sentences = parsed.sentences
    events, times = by_sentence(sentences, document.events), by_sentence(sentences, document.times)
    is_judged = is_judged_in(document)
    for index, sentence in enumerate(sentences):
        if not any(map(is_judged, sentence.starts)):
            continue
        labels = encode_labels(
            len(sentence.words),
            (words_of(sentence, event) for event in events.get(index, ())),
            (words_of(sentence, time) for time in times.get(index, ())),
        )
        yield word_features(sentence), labels
