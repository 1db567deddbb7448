"""Picks the sentences whose events, or times, are most worth labelling."""

import heapq
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from random import Random

from tlink.document import Document, Sentence
from tlink.document.doubt import WordDoubts, best_first
from tlink.document.model import Span
from tlink.document.spans import by_sentence, is_judged_in, words_of
from tlink.formats.corpora.merge import fingerprint
from tlink.formats.tables.sentence_sheet import MarkedSentence
from tlink.protocols.corrections import EVENTS

_SHORTLIST = 20
"""A large pool is cut to this many times the budget, by doubt alone, before variety counts."""


@dataclass(frozen=True)
class PickedSentences:
    """The picks, the best first, and the pool's counts. `left_out` were repeated or are taken."""

    task: str
    items: list[MarkedSentence]
    words: int
    documents: int
    sentences: int
    left_out: int


def pick_sentences(
    pool: Iterable[Document],
    task: str,
    limit: int,
    *,
    taken: Collection[str] = (),
    seed: int | None = None,
) -> PickedSentences:
    """Picks up to `limit` sentences to label.

    The pool must have been parsed with its `chances`. With a `seed`, it picks at random.

    `taken` are the fingerprints of sentences that must not be picked.
    """
    seen, counts, random = set(taken), Counter[str](), Random(seed)

    def candidates() -> Iterator[tuple[float, WordDoubts, MarkedSentence]]:
        for document in pool:
            counts.update(documents=1, sentences=len(document.sentences))
            found, is_judged = _found(document, task), is_judged_in(document)
            for index, sentence in enumerate(document.sentences):
                text = document.text[sentence.start : sentence.end]
                if (key := fingerprint(text)) in seen or (
                    document.judged and is_judged(sentence.start)
                ):
                    counts["left out"] += 1
                    continue
                seen.add(key)
                spans = [_span(sentence, words, sentence.start) for words in found.get(index, [])]
                marked = MarkedSentence(document.id, document.date, task, text, spans)
                unsure = WordDoubts.of(sentence.words, _chances(sentence, task))
                yield unsure.worth() if seed is None else random.random(), unsure, marked

    best = heapq.nlargest(limit * _SHORTLIST, candidates(), key=lambda each: each[0])
    order = best_first([unsure for _, unsure, _ in best]) if seed is None else range(len(best))
    picks = [best[index] for index, _ in zip(order, range(limit), strict=False)]
    items, words = [marked for *_, marked in picks], sum(unsure.length for _, unsure, _ in picks)
    sizes = counts["documents"], counts["sentences"], counts["left out"]
    return PickedSentences(task, items, words, *sizes)


def _chances(sentence: Sentence, task: str) -> list[float]:
    return sentence.event_chances if task == EVENTS else sentence.time_chances


def _found(parsed: Document, task: str) -> dict[int, list[range]]:
    sentences = parsed.sentences
    events, times = by_sentence(sentences, parsed.events), by_sentence(sentences, parsed.times)
    return {
        index: [words_of(sentences[index], mention) for mention in mentions]
        for index, mentions in (events if task == EVENTS else times).items()
    }


def _span(sentence: Sentence, words: range, origin: int = 0) -> Span:
    return Span(sentence.starts[words[0]] - origin, sentence.ends[words[-1]] - origin)
