"""From character offsets to sentences and words."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import TypeVar

from tlink.document.model import Document, Event, Sentence, Time

Mention = TypeVar("Mention", Event, Time)


def words_of(sentence: Sentence, mention: Event | Time) -> range:
    """The indices of the sentence's words that the mention touches."""
    return range(
        bisect_right(sentence.ends, mention.start), bisect_left(sentence.starts, mention.end)
    )


def first_word(sentence: Sentence, mention: Event | Time) -> int:
    """The start of `words_of`, at a third of its cost."""
    return bisect_right(sentence.ends, mention.start)


def by_sentence(
    sentences: Sequence[Sentence], mentions: Iterable[Mention]
) -> dict[int, list[Mention]]:
    """Group mentions by the index of the sentence that holds their first word."""
    ends = [sentence.ends[-1] for sentence in sentences]
    groups: dict[int, list[Mention]] = {}
    for mention in mentions:
        index = bisect_right(ends, mention.start)
        if index == len(sentences):
            continue
        sentence = sentences[index]
        if sentence.starts[first_word(sentence, mention)] < mention.end:  # not just white space
            groups.setdefault(index, []).append(mention)
    return groups


def is_judged_in(document: Document) -> Callable[[int], bool]:
    """A test of whether annotators looked at an offset. Without `judged`, they saw everything."""
    spans = sorted(document.judged, key=lambda span: span.start)
    starts, reaches = [s.start for s in spans], list(accumulate((s.end for s in spans), max))

    def is_judged(offset: int) -> bool:
        place = bisect_right(starts, offset)
        return not spans or (place > 0 and offset < reaches[place - 1])

    return is_judged
