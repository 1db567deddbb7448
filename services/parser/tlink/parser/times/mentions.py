"""A document's times, each with its words, its meaning and its part in the text."""

import re
from dataclasses import dataclass
from itertools import pairwise

from tlink.document import Sentence, Time
from tlink.document.model import BlockKind
from tlink.document.pairs import head_word, lineage
from tlink.document.spans import words_of
from tlink.english.signals import is_bracketed_year
from tlink.parser.times.candidates import TimeWords
from tlink.parser.times.grammar import meaning_of
from tlink.parser.times.habits import Habits
from tlink.parser.times.lexicon import UNITS
from tlink.parser.times.phrases import canonical
from tlink.parser.times.ranges import are_joined, completed
from tlink.parser.times.rules import Meaning
from tlink.runtime.properties import cached_property

_LONGEST_PHRASE = 16
# Parts that do not tell what the whole means, as in "the fourth seat".
_MEANS_LITTLE = re.compile(rf"(?:the )?\d+th|\d{{1,3}}|{'|'.join(UNITS)}")
_NUMBERED_WEEK = re.compile(r"week \d+")
_NOT_THE_STORY = frozenset({BlockKind.FURNITURE, BlockKind.CODE, BlockKind.MARKUP})
_RELATIVE_CLAUSE = frozenset({"acl", "acl:relcl"})
_LAWS = frozenset("Act Code Law Rules Convention Amendments".split())


@dataclass
class TimeMention:
    """A time in its sentence. `text` is canonical, with what it borrows from a range's other end.

    `blocks` are the kinds of the blocks that hold it, and `above` the relations on the way from
    its head word to the root.
    """

    time: Time
    words: TimeWords
    text: str
    head: int
    above: set[str]
    blocks: set[BlockKind]

    @property
    def before(self) -> str:
        return self.words.before.lower()

    @cached_property
    def meaning(self) -> Meaning | None:
        return meaning_of(self.text) or _longest_known(self.text)

    @property
    def is_heading(self) -> bool:
        return BlockKind.HEADING in self.blocks

    @cached_property
    def is_label(self) -> bool:
        """Whether the time is in a heading, or is the stamp that opens a line of a log."""
        return (
            self.is_heading
            or (self.words.opens_line and not self.words.after.islower())
            or (self.words.opens_line and ":" in self.text)
        )

    @cached_property
    def is_aside(self) -> bool:
        """Whether the time is named in passing: in a stamp, a citation, a name or a comparison."""
        words = self.words
        if not _NOT_THE_STORY.isdisjoint(self.blocks) or self.before == "since":
            return True
        if not self.text.isdigit() or self.is_label:
            return False
        is_law = self.before == "of" and words.word(words.span.start - 2) in _LAWS
        return is_law or is_bracketed_year(words.sentence, words.span.start)

    @property
    def is_incidental(self) -> bool:
        """Whether a bare year only describes a noun: "the 1969 goal", "a man, jailed in 2019,"."""
        describes = self.words.is_modifier or bool(self.above & _RELATIVE_CLAUSE)
        return self.text.isdigit() and describes and not self.is_label


def mentions_in(
    sentence: Sentence, times: list[Time], blocks: list[set[BlockKind]], habits: Habits
) -> list[TimeMention]:
    """The sentence's times. `blocks` holds, for each, the kinds of the blocks around it."""
    words, mentions = habits.respell(sentence), []
    for time, kinds in zip(times, blocks, strict=True):
        candidate, head = TimeWords(sentence, words_of(sentence, time)), head_word(sentence, time)
        text = canonical(words[candidate.span.start : candidate.span.stop][:_LONGEST_PHRASE])
        written = sentence.words[candidate.span.start : candidate.span.stop]
        if explained := habits.own_words and habits.own_words.explain(written):
            text = explained
        elif candidate.before.lower() == "in" and _NUMBERED_WEEK.fullmatch(text):
            text = f"calendar {text}"  # unlike "at week 5" of a trial
        elif candidate.is_beside_happening:
            text = f"{text} {candidate.after} _"
        above = {sentence.deprels[word] for word in lineage(sentence.heads, head)[1:]}
        mentions.append(TimeMention(time, candidate, text, head, above, kinds))
    # Forwards for the month of "June 18, 20 and 22", then backwards for that of "18, 20 June".
    pairs = list(pairwise(mentions))
    for first, second in [*pairs, *reversed(pairs)]:
        between = words[first.words.span.stop : second.words.span.start]
        if are_joined(between, second.text) and (ends := completed(first.text, second.text)):
            first.text, second.text = ends
    return mentions


def _longest_known(phrase: str) -> Meaning | None:
    """The meaning of the longest part that the rules know: "a flat second quarter"."""
    words = phrase.split()
    for length in range(len(words) - 1, 0, -1):
        for start in range(len(words) - length, -1, -1):
            part = " ".join(words[start : start + length])
            if not _MEANS_LITTLE.fullmatch(part) and (meaning := meaning_of(part)):
                return meaning
    return None
