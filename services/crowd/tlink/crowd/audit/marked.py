"""A corpus as parsed sentences, each with the corpus's mentions and the tagger's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tlink.batching.parsing import Progress, no_progress, parsed_blind
from tlink.document import Document, Event, Sentence, Time
from tlink.document.spans import Mention, by_sentence, words_of
from tlink.protocols.audit import Place
from tlink.protocols.parser import DocumentParser

EVENT, TIME = "event", "time"


class Mark(NamedTuple):
    """A mention, with the words that it covers."""

    words: range
    mention: Event | Time


@dataclass(slots=True, eq=False)
class AuditedSentence:
    """A sentence of a corpus, with its mentions.

    `marks` are the corpus's and `found` the tagger's, both by EVENT and TIME.

    `tokens` and `lemmas` are in lower case, and `pos` has the first two letters of each Penn tag.
    """

    corpus: str
    document: Document
    number: int
    sentence: Sentence
    tokens: list[str]
    lemmas: list[str]
    pos: list[str]
    marks: dict[str, list[Mark]]
    found: dict[str, list[Mark]]

    def covered(self, *kinds: str) -> set[int]:
        """The words in the corpus's mentions of these kinds."""
        return {word for kind in kinds for mark in self.marks[kind] for word in mark.words}

    def span(self, words: range) -> tuple[int, int]:
        return self.sentence.starts[words[0]], self.sentence.ends[words[-1]]

    def place(self, words: range | None = None, mark: str = "") -> Place:
        """Of these words, or of the whole sentence."""
        sentence, text = self.sentence, self.document.text
        start, end = self.span(words) if words else (sentence.start, sentence.end)
        context = (text[sentence.start : start], text[start:end], text[end : sentence.end])
        return Place(self.corpus, self.document.id, self.number, start, end, *context, mark)


def mark_up(
    corpus: str,
    documents: Sequence[Document],
    parser: DocumentParser,
    progress: Progress = no_progress,
) -> list[AuditedSentence]:
    """Parses the documents, and gives each sentence the corpus's mentions and the tagger's."""
    pairs = parsed_blind(documents, parser, progress)
    return [sentence for pair in pairs for sentence in _sentences(corpus, *pair)]


def _sentences(corpus: str, document: Document, parsed: Document) -> Iterator[AuditedSentence]:
    sentences = parsed.sentences
    events, times = _marks(sentences, document.events), _marks(sentences, document.times)
    found_events, found_times = _marks(sentences, parsed.events), _marks(sentences, parsed.times)
    for index, sentence in enumerate(sentences):
        yield AuditedSentence(
            corpus,
            document,
            index + 1,
            sentence,
            [word.lower() for word in sentence.words],
            [lemma.lower() for lemma in sentence.lemmas],
            [tag[:2] for tag in sentence.xpos],
            {EVENT: events[index], TIME: times[index]},
            {EVENT: found_events[index], TIME: found_times[index]},
        )


def _marks(sentences: list[Sentence], mentions: list[Mention]) -> list[list[Mark]]:
    groups = by_sentence(sentences, mentions)
    return [
        [Mark(words_of(sentence, mention), mention) for mention in groups.get(index, ())]
        for index, sentence in enumerate(sentences)
    ]
