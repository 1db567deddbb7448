"""The event-time pairs of a parsed document, with Ng & Kan's Levels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from tlink.document.model import ROOT, Document, Event, Sentence, Time
from tlink.document.spans import by_sentence, words_of

LEVELS = ("0", "1", "2", "3+")
"""How Levels are counted: the columns of Ng & Kan's Table 7."""


@dataclass(slots=True)
class Pair:
    """An event and a time in one sentence.

    `path` lists the words on the tree path from the event's head word to the time's, both included.
    `level` is the event's rank by the length of that path among the sentence's events, from 0.
    """

    sentence: Sentence
    event: Event
    time: Time
    path: tuple[int, ...]
    level: int

    @property
    def event_word(self) -> int:
        return self.path[0]

    @property
    def time_word(self) -> int:
        return self.path[-1]

    @property
    def top(self) -> int:
        """The place on the path of its highest word."""
        path, heads, top = self.path, self.sentence.heads, 0
        while top + 1 < len(path) and heads[path[top]] == path[top + 1]:
            top += 1
        return top

    @property
    def ids(self) -> tuple[str, str]:
        """The event's and the time's, by which a link names the pair."""
        return self.event.id, self.time.id


def pairs_of(document: Document) -> Iterator[Pair]:
    """Every pair, time by time and then by Level."""
    return chain.from_iterable(pairs_by_sentence(document))


def asked_about(document: Document) -> Callable[[Pair], bool]:
    """Tells the pairs that the document's links name. With no links, it asks about them all."""
    named = {(link.event, link.time) for link in document.links}
    return lambda pair: not named or pair.ids in named


def pairs_by_sentence(document: Document) -> Iterator[list[Pair]]:
    """The pairs of each sentence that has any.

    Of events equally far in the tree, the one nearer in the text ranks first, and then the earlier.
    """
    if not (document.events and document.times):
        return
    events = by_sentence(document.sentences, document.events)
    for index, times in by_sentence(document.sentences, document.times).items():
        sentence = document.sentences[index]
        if index not in events or not sentence.heads:
            continue
        lineages = [_head_lineage(sentence, event) for event in events[index]]
        pairs = []
        for time in times:
            above_time = _head_lineage(sentence, time)
            paths = [tree_path(above_event, above_time) for above_event in lineages]
            ranked = sorted(
                (len(path), abs(path[0] - path[-1]), place) for place, path in enumerate(paths)
            )
            for level, (_, _, place) in enumerate(ranked):
                pairs.append(Pair(sentence, events[index][place], time, paths[place], level))
        yield pairs


def head_word(sentence: Sentence, mention: Event | Time) -> int:
    """The mention's word that is nearest the root; of several, the last."""
    words = words_of(sentence, mention)
    return words[0] if len(words) == 1 else _head_lineage(sentence, mention)[0]


def lineage(heads: Sequence[int], word: int) -> list[int]:
    """The word, its head, and so on up to the root word."""
    words = [word]
    # The bound keeps a caller's own cyclic "tree" from looping for ever.
    while (word := heads[word]) != ROOT and len(words) < len(heads):
        words.append(word)
    return words


def _head_lineage(sentence: Sentence, mention: Event | Time) -> list[int]:
    words = words_of(sentence, mention)
    if len(words) == 1:
        return lineage(sentence.heads, words[0])
    candidates = [word for word in words if sentence.deprels[word] != "punct"] or words
    return min((lineage(sentence.heads, word) for word in reversed(candidates)), key=len)


def tree_path(first: list[int], second: list[int]) -> tuple[int, ...]:
    """The words on the path up one lineage and down the other."""
    for steps, word in enumerate(first):
        if word in second:
            return (*first[:steps], *second[second.index(word) :: -1])
    return (*first, *reversed(second))
