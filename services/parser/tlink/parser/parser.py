"""From text to sentences, trees, events, times and entities."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Protocol

from tlink.document import Document, Sentence
from tlink.document.model import ROOT
from tlink.document.unmarked import raw_text
from tlink.parser.adapting.corrector import corrector_of
from tlink.parser.blocks import with_blocks
from tlink.parser.bundled.encoder import Encoder, EncoderOutput
from tlink.parser.checks import check_document, check_pairs
from tlink.parser.dateline import with_own_date
from tlink.parser.drafts import Draft
from tlink.parser.engines import open_engine
from tlink.parser.entities.finder import find_entities
from tlink.parser.entities.mentions import MentionFinder
from tlink.parser.entities.weights import read_weights
from tlink.parser.events import find_events, with_classes
from tlink.parser.times import find_times, give_values
from tlink.protocols.corrections import Corrections, Lesson
from tlink.runtime.cores import on_all_cores
from tlink.runtime.parts import batched_by_size
from tlink.runtime.stopping import checkpoint

if TYPE_CHECKING:
    from tlink.parser.adapting.fitting import LabelledSentence

_POSITIONS_AT_ONCE = 5_000  # bounds the encoder's arrays, however long a document is
_MAY_NAME_A_HAPPENING = 0.1  # the chronology stage, which reads the whole document, decides

_Place = tuple[Draft, int]
"""A sentence, by its document and its index."""


class Tagger(Protocol):
    """Finds events and times in place of the bundled encoder."""

    @property
    def name(self) -> str: ...

    def tag(self, sentence: Sentence) -> tuple[list[range], list[range]]:
        """The words of each event, and of each time, in a parsed sentence."""


class Parser:
    """The in-process `DocumentParser`. Threads may share one."""

    def __init__(
        self,
        engine: str | None = None,
        tagger: Tagger | None = None,
        encoder: Encoder | None = None,
    ) -> None:
        self._engine, self._tagger = open_engine(engine), tagger
        self._encoder = encoder or Encoder()
        self._entity_weights = read_weights()
        self.model = self._encoder.name
        self._models = {"parser": self.model}
        if self._engine.name:
            self._models["engine"] = self._engine.name
        if tagger:
            self._models["tagger"] = tagger.name
        self._corrections, self._chances = Corrections(), False

    def adapted(self, corrections: Corrections, *, chances: bool = False) -> "Parser":
        """A parser that applies a model's corrections.

        A tagger, where there is one, still finds the events and times in the model's place.
        """
        parser = copy(self)
        parser._corrections, parser._chances = corrections, chances
        return parser

    def learn(self, documents: Sequence[Document], part: str) -> Lesson:
        from tlink.parser.adapting.lessons import learn

        return learn(documents, part, self._encoder, self._split_blind)

    def labelled_sentences(
        self, documents: Sequence[Document], part: str
    ) -> tuple[list["LabelledSentence"], int]:
        """What `learn` fits, for those who fit many subsets of it; and the number left out."""
        from tlink.parser.adapting.lessons import labelled_sentences

        return labelled_sentences(documents, part, self._encoder, self._split_blind)

    def _split_blind(self, documents: Sequence[Document]) -> list[Document]:
        """As it splits raw text: mentions would steer the splitting into words."""
        return self._split(list(map(raw_text, documents)))

    def _split(self, documents: Sequence[Document]) -> list[Document]:
        for document in documents:
            check_document(document)
        documents = [with_blocks(with_own_date(document)) for document in documents]
        split = zip(documents, self._engine.sentences(documents), strict=True)
        return [replace(document, sentences=sentences) for document, sentences in split]

    def parse(
        self, documents: Sequence[Document], *, all_trees: bool = True, vectors: bool = False
    ) -> list[Document]:
        corrector = corrector_of(self._corrections)
        drafts = [
            Draft(split, self._models, corrector.for_text(split.text), bool(given.sentences))
            for given, split in zip(documents, self._split(documents), strict=True)
        ]
        for draft in drafts:
            if all_trees and not draft.document.entities:
                draft.mention_finder = MentionFinder(draft.document, self._entity_weights)
        places = ((draft, index) for draft in drafts for index in range(len(draft.sentences)))
        chunks = list(batched_by_size(places, _positions, _POSITIONS_AT_ONCE))
        story = all_trees and vectors
        reads_all = all_trees or self._tagger is not None or corrector.has_heads or self._chances
        read = partial(self._read, all_trees=reads_all, story=story)
        # Callers share batches and jobs' steps out among the cores. What is longer is shared here.
        readings = on_all_cores(read, chunks) if len(chunks) > 4 else map(read, chunks)
        for chunk, results in zip(chunks, readings, strict=True):
            self._annotate(chunk, results, vectors)
        for draft in drafts:
            check_pairs(draft.document)
            give_values(draft.document, draft.habits)
            if draft.mention_finder:
                found = draft.mention_finder.mentions()
                draft.document.entities = find_entities(draft.document, found, self._entity_weights)
        return [draft.document for draft in drafts]

    def _read(self, chunk: list[_Place], all_trees: bool, story: bool) -> list[EncoderOutput]:
        checkpoint()
        sentences = [draft.sentences[index] for draft, index in chunk]
        suspected = [draft.may_hold_time(index) for draft, index in chunk]
        return self._encoder.read(sentences, suspected, all_trees=all_trees, story=story)

    def _annotate(self, chunk: list[_Place], readings: list[EncoderOutput], vectors: bool) -> None:
        """Each step takes all the sentences, so that its code stays in the processor's cache."""
        read = list(zip(chunk, readings, strict=True))
        for (draft, index), reading in read:
            if reading.parsed and not draft.sentences[index].heads:
                draft.sentences[index] = reading.parsed
        found = [self._find(draft, draft.sentences[at], reading) for (draft, at), reading in read]
        marked = [draft.add(at, *some) for (draft, at), some in zip(chunk, found, strict=True)]
        for ((draft, index), reading), words in zip(read, marked, strict=True):
            self._keep(draft, draft.sentences[index], reading, words, vectors)
        for ((draft, index), reading), (_, time_words) in zip(read, marked, strict=True):
            if draft.mention_finder:
                draft.mention_finder.add(index, time_words, reading.hidden)

    def _keep(
        self,
        draft: Draft,
        sentence: Sentence,
        reading: EncoderOutput,
        marked: tuple[set[int], set[int]],
        vectors: bool,
    ) -> None:
        """Puts on the sentence what later stages need of the encoder's output."""
        event_words, time_words = marked
        if self._chances:
            of_events, of_times = draft.corrector.chances(sentence, reading)
            of_events[list(time_words)], of_times[list(time_words)] = 0, 1
            sentence.event_chances, sentence.time_chances = of_events.tolist(), of_times.tolist()
        words = sorted(event_words | time_words)
        is_paired = event_words and (time_words or reading.story)  # a whole parse links all events
        if vectors and is_paired and reading.vectors is not None:
            sentence.vectors = {word: reading.vectors[word].tobytes() for word in words}
        if reading.story:
            told, chances = reading.story
            if not (self._tagger or draft.events_given):
                words += (chances[1:] >= _MAY_NAME_A_HAPPENING).nonzero()[0].tolist()
                words += _neighbours_in_tree(sentence, time_words)
            sentence.story = {word: told[word + 1].tobytes() for word in sorted({ROOT, *words})}

    def _find(
        self, draft: Draft, sentence: Sentence, reading: EncoderOutput
    ) -> tuple[list[tuple[range, str | None]], list[range]]:
        """The words and class of each event, and the words of each time."""
        if self._tagger:
            tagged, times = self._tagger.tag(sentence)
            return [(words, None) for words in tagged], times
        labels, corrector = self._encoder.event_labels, draft.corrector
        times = [] if reading.times is None else find_times(sentence, reading.times, draft.habits)
        times = corrector.times(sentence, reading, times)
        if draft.events_given or (learnt := corrector.events(sentence, reading)) is None:
            return find_events(reading.events, labels), times
        draft.document.models["tagger"] = self._corrections.model
        return with_classes(learnt, reading.events, labels), times


def _neighbours_in_tree(sentence: Sentence, words: set[int]) -> list[int]:
    """The heads of these words, and their dependents."""
    below = [word for word, head in enumerate(sentence.heads) if head in words] if words else []
    return [*below, *(sentence.heads[word] for word in words)]


def _positions(place: _Place) -> int:
    draft, index = place
    return len(draft.sentences[index].words) + 1
