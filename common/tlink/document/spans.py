"""From character offsets to sentences and words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import TypeVar

from tlink.document.model import Event, Sentence, Time

Mention = TypeVar("Mention", Event, Time)


def words_of(sentence: Sentence, mention: Event | Time) -> range:
    """The indices of the sentence's words that the mention touches."""
    return range(
        bisect_right(sentence.ends, mention.start), bisect_left(sentence.starts, mention.end)
    )


def by_sentence(
    sentences: Sequence[Sentence], mentions: Iterable[Mention]
) -> dict[int, list[Mention]]:
    """Group mentions by the index of the sentence that holds their first word."""
    ends = [sentence.end for sentence in sentences]
    groups: dict[int, list[Mention]] = {}
    for mention in mentions:
        index = bisect_right(ends, mention.start)
        if index < len(sentences) and words_of(sentences[index], mention):
            groups.setdefault(index, []).append(mention)
    return groups
