"""From labelled documents to the sentences that teach, and so to a correction."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from random import Random

from tlink.document import Document, Sentence
from tlink.document.spans import Mention, by_sentence, is_judged_in, words_of
from tlink.parser.adapting.fitting import LabelledSentence, fit_head
from tlink.parser.adapting.news import holds_news
from tlink.parser.adapting.words import UNKNOWN, event_words, time_words, word_labels
from tlink.parser.bundled.encoder import Encoder, EncoderOutput
from tlink.parser.times import Habits, find_times, may_hold_time
from tlink.protocols.corrections import EVENTS, TIMES, Lesson
from tlink.runtime.cores import on_all_cores
from tlink.runtime.errors import InputError
from tlink.runtime.parts import batched
from tlink.runtime.stopping import checkpoint

MAX_SENTENCES = 5_000
"""Past this, a random sample is learnt from: its vectors take about 700 MB while it is fitted."""
_SENTENCES_AT_ONCE = 200

Split = Callable[[Sequence[Document]], list[Document]]
"""Gives documents their sentences, as the parser would without knowing their mentions."""


def learn(documents: Sequence[Document], part: str, encoder: Encoder, split: Split) -> Lesson:
    """The correction that the documents' events, or times, teach."""
    if part not in (EVENTS, TIMES):
        raise InputError(f"the parser learns {EVENTS} or {TIMES}, not {part!r:.40}")
    sentences, left_out = labelled_sentences(documents, part, encoder, split)
    texts = [sentence.text for sentence in sentences]
    head = replace(fit_head(sentences), spares_news=not holds_news(texts))
    reason = f"sentences past the {MAX_SENTENCES:,} that {part} are learnt from"
    skipped = {reason: left_out} if left_out else {}
    return Lesson(head.to_bytes(), sum(each.mentions for each in sentences), texts, skipped)


def labelled_sentences(
    documents: Sequence[Document], part: str, encoder: Encoder, split: Split
) -> tuple[list[LabelledSentence], int]:
    """The judged sentences, and the number that were left out for being too many.

    Of two copies of a document, the first says what a sentence holds.
    """
    readers = map(_Reader, documents, split(documents), [part] * len(documents))
    places: dict[tuple[str, int], tuple[_Reader, int]] = {}
    for reader in readers:
        for index in reader.judged():
            places.setdefault((reader.text, reader.sentences[index].start), (reader, index))
    chosen = list(places.values())
    if len(chosen) > MAX_SENTENCES:
        chosen = Random(0).sample(chosen, MAX_SENTENCES)

    def read(some: list[tuple[_Reader, int]]) -> list[LabelledSentence]:
        checkpoint()
        sentences = [reader.sentences[index] for reader, index in some]
        suspected = [may_hold_time(own.sentences[index], own.habits) for own, index in some]
        readings = encoder.read(sentences, suspected, all_trees=True)
        return [
            reader.labelled(index, reading)
            for (reader, index), reading in zip(some, readings, strict=True)
        ]

    read_all = chain.from_iterable(on_all_cores(read, batched(chosen, _SENTENCES_AT_ONCE)))
    return list(read_all), len(places) - len(chosen)


class _Reader:
    """One document's labels of one kind, sentence by sentence."""

    def __init__(self, labels: Document, split: Document, part: str) -> None:
        self._id, self._part, self._is_judged_at = labels.id, part, is_judged_in(labels)
        self.text, self.sentences, self.habits = split.text, split.sentences, Habits(split)
        self._mentions = (
            _words_by_sentence(self.sentences, labels.events)
            if part == EVENTS
            else _words_by_sentence(self.sentences, labels.times)
        )

    def judged(self) -> Iterator[int]:
        """The sentences that have a judged word."""
        return (index for index in range(len(self.sentences)) if any(self._is_judged(index)))

    def labelled(self, index: int, reading: EncoderOutput) -> LabelledSentence:
        sentence = self.sentences[index]
        sentence = sentence if sentence.heads else reading.parsed or sentence
        mentions = self._mentions.get(index, [])
        labels = word_labels(len(sentence.words), mentions)
        labels[[not is_judged for is_judged in self._is_judged(index)]] = UNKNOWN
        count = sum(labels[words.start] != UNKNOWN for words in mentions)
        if self._part != EVENTS and reading.times is not None:
            # The bundled times always stay, so there is only what they miss to learn.
            found = set(chain.from_iterable(find_times(sentence, reading.times, self.habits)))
            known = [word for words in mentions if not found.isdisjoint(words) for word in words]
            labels[[*found, *known]] = UNKNOWN
        words = (event_words if self._part == EVENTS else time_words)(sentence, reading)
        text = self.text[sentence.start : sentence.end]
        return LabelledSentence(self._id, text, sentence.words, words, labels, int(count))

    def _is_judged(self, index: int) -> list[bool]:
        return list(map(self._is_judged_at, self.sentences[index].starts))


def _words_by_sentence(
    sentences: Sequence[Sentence], mentions: Iterable[Mention]
) -> dict[int, list[range]]:
    return {
        index: [words_of(sentences[index], mention) for mention in own]
        for index, own in by_sentence(sentences, mentions).items()
    }
