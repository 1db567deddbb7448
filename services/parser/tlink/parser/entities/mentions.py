"""The names, nouns and pronouns of a document: all that can refer to someone or something."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from tlink.document import Document, Sentence
from tlink.document.model import BlockKind
from tlink.parser.entities.sexes import FEMALE_CHANCES
from tlink.parser.entities.spans import name_spans
from tlink.parser.entities.weights import FEMALE, PERSON, EntityWeights, Floats

_NOUNS = frozenset({"NN", "NNS"})
_PRONOUNS = frozenset({"PRP", "PRP$"})
_WANTED = _NOUNS | _PRONOUNS
_NOT_REFERRING = frozenset({"compound", "amod", "flat", "fixed", "obl:unmarked", "nmod:unmarked"})
_NOT_PROSE = (BlockKind.CODE, BlockKind.MARKUP)
_DESCRIBING = frozenset({"nsubj", "appos", "nmod:desc"})
_SENTENCES_AT_ONCE = 16


class MentionForm(IntEnum):
    """How a mention refers."""

    NAME = 0
    NOUN = 1
    PRONOUN = 2
    PAIR = 3
    """Two or more joined by "and", for which "they" may stand."""


NAME, NOUN, PRONOUN, PAIR = MentionForm  # a sixth of the cost of `MentionForm.NAME`


@dataclass(slots=True, eq=False)
class Referent:
    """Whoever or whatever some mentions refer to.

    `kind` is a column of `EntityWeights.kinds`. `female` is the chance that a person is a woman.
    A pair has its `members`.
    """

    name: str
    kind: int
    is_named: bool
    female: float = 0.5
    members: Sequence["EntityMention"] = ()


@dataclass(slots=True, eq=False)
class EntityMention:
    """A name, noun or pronoun in the sentence at `index`. `head` is its top word in the tree.

    `text` is a name as written, or else the head in lower case. `chances` has the columns of
    `EntityWeights.kinds`. `descriptions` are the nouns beside a name that say what it is. A mention
    that is `beside` another is the same thing said twice: "Ann Lee, the mayor".
    """

    sentence: Sentence
    index: int
    words: range
    head: int
    form: MentionForm
    text: str
    title: str = ""
    chances: Sequence[float] = ()
    referent: Referent | None = None
    beside: "EntityMention | None" = None
    descriptions: tuple[str, ...] = ()

    @property
    def start(self) -> int:
        return self.sentence.starts[self.words.start]

    @property
    def end(self) -> int:
        return self.sentence.ends[self.words.stop - 1]

    @property
    def relation(self) -> str:
        return self.sentence.deprels[self.head]

    @property
    def is_plural(self) -> bool:
        return self.form is PAIR or self.sentence.xpos[self.head] in ("NNS", "NNPS")

    def word_before(self, distance: int = 1) -> str:
        place = self.words.start - distance
        return self.sentence.words[place].lower() if place >= 0 else ""

    def below(self, *relations: str) -> list[int]:
        """The head's dependents that have one of these relations."""
        heads, deprels, head = self.sentence.heads, self.sentence.deprels, self.head
        return [w for w, above in enumerate(heads) if above == head and deprels[w] in relations]


class MentionFinder:
    """Finds a document's mentions as its sentences are parsed.

    The encoder's vectors are too large to keep, and only those of the mentions are worth weighing.
    """

    def __init__(self, document: Document, weights: EntityWeights) -> None:
        self._document, self._weights = document, weights
        self._is_code = bytearray(len(document.text))
        for block in document.blocks:
            if block.kind in _NOT_PROSE:
                self._is_code[block.start : block.end] = b"\1" * (block.end - block.start)
        self._mentions: list[EntityMention] = []
        self._kinds: list[Floats] = []
        self._unweighed: list[Floats] = []

    def add(self, index: int, timed: set[int], hidden: Floats) -> None:
        """Takes the next sentence, with the words of its times and the vectors of all its words."""
        sentence = self._document.sentences[index]
        rows: list[int] = []
        for mention in _of_sentence(self._document.text, sentence, index, timed):
            if not self._is_code[sentence.starts[mention.head]]:
                self._mentions.append(mention)
                rows += mention.words
        self._unweighed.append(hidden.take(rows, 0))
        if len(self._unweighed) == _SENTENCES_AT_ONCE or index + 1 == len(self._document.sentences):
            self._kinds.append(self._weights.kinds(np.concatenate(self._unweighed)))
            self._unweighed.clear()

    def mentions(self) -> list[EntityMention]:
        """The mentions in text order, once every sentence has been added."""
        if not self._mentions:
            return []
        lengths = np.array([len(mention.words) for mention in self._mentions])
        rows = _chances(np.concatenate(self._kinds), lengths)
        for mention, chances in zip(self._mentions, rows, strict=True):
            first = mention.sentence.words[mention.words.start].lower()
            chances[FEMALE] = FEMALE_CHANCES.get(first, chances[FEMALE])
            mention.chances = chances
        return self._mentions


def _chances(kinds: Floats, lengths: NDArray[np.intp]) -> list[list[float]]:
    """For each run of rows, the mean of their log-odds as chances. The first row tells the sex."""
    starts = lengths.cumsum() - lengths
    odds = np.exp(np.add.reduceat(kinds.astype(np.float64), starts) / lengths[:, None])
    odds[:, :FEMALE] /= odds[:, :FEMALE].sum(axis=1, keepdims=True)
    odds[:, FEMALE] = np.clip(1 / (1 + np.exp(-kinds[starts, FEMALE])), 0.05, 0.95)
    chances: list[list[float]] = odds.tolist()
    return chances


def _of_sentence(text: str, sentence: Sentence, index: int, timed: set[int]) -> list[EntityMention]:
    heads, deprels = sentence.heads, sentence.deprels
    by_head: dict[int, EntityMention] = {}
    taken = set(timed)
    for words, title in name_spans(sentence, timed):
        head = words.start
        if len(words) > 1:
            tops = [word for word in words if heads[word] not in words]
            head = next((word for word in tops if deprels[word] != "compound"), tops[-1])
        name = " ".join(text[sentence.starts[words[0]] : sentence.ends[words[-1]]].split())
        name = name.replace("- ", "-")  # broken at the end of a line
        # "Judge Lee" may hang from its title.
        while title and deprels[head] == "flat" and heads[head] < head:
            head = heads[head]
        by_head[head] = EntityMention(sentence, index, words, head, NAME, name, title)
        taken.update(words, [head])
    for word, tag in enumerate(sentence.xpos):
        if tag in _WANTED and word not in taken and deprels[word] not in _NOT_REFERRING:
            form, lower = NOUN if tag in _NOUNS else PRONOUN, sentence.words[word].lower()
            by_head[word] = EntityMention(sentence, index, range(word, word + 1), word, form, lower)
    found = [by_head[head] for head in sorted(by_head)]
    for mention in found:
        if deprels[mention.head] in _DESCRIBING and (other := by_head.get(heads[mention.head])):
            _note_description(mention, other)
    pairs = _pairs(found, by_head) if "conj" in deprels else ()
    return sorted([*found, *pairs], key=attrgetter("head"))


def _note_description(below: EntityMention, above: EntityMention) -> None:
    """Links the two halves of "Ann Lee, the mayor", "the mayor, Ann Lee" and "Lee is mayor"."""
    relation = below.relation
    if relation == "nsubj" and above.form is NOUN and not above.below("case"):
        if below.form is not NOUN and below.text != "it":
            above.beside = below
    elif relation in ("appos", "nmod:desc") and {below.form, above.form} == {
        NAME,
        NOUN,
    }:
        name, noun = (below, above) if below.form is NAME else (above, below)
        if not noun.is_plural:
            noun.beside = name
            name.descriptions += (noun.text,)
            name.head = above.head if noun is above else name.head


def _pairs(
    found: list[EntityMention], by_head: dict[int, EntityMention]
) -> Iterator[EntityMention]:
    joined: dict[EntityMention, list[EntityMention]] = {}
    for mention in found:
        first = mention.relation == "conj" and by_head.get(mention.sentence.heads[mention.head])
        if first and not mention.beside:
            joined.setdefault(first, [first]).append(mention)
    for first, members in joined.items():
        pair = EntityMention(first.sentence, first.index, first.words, first.head, PAIR, "and")
        pair.referent = Referent("", PERSON, is_named=False, members=members)
        yield pair
