"""The mentions of a collection, with the words around them as numbers. No document is kept."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from math import inf

from tlink.chronology.happenings.dates import Extent, extent_of
from tlink.chronology.happenings.signing import AGENT, THEME
from tlink.chronology.happenings.words import Stems
from tlink.document.model import Basis, Document, Signature, Status, When

_IN_A_PASSAGE = 80
_NEAR_CHARACTERS = 30
_HEADLINE_WITHIN = 300


@dataclass(slots=True, eq=False)
class Telling:
    """One place where a happening is told, in the `words` that name it and a whole `phrase`.

    `extent` is its date, and `basis` how that was worked out. `unplaced` is the value of a time
    that has no place in the calendar. `written` is the day of its document. One that `is_listed`
    has an entry of its own; the others can only join one. `time` is the words that date it. The
    quake of "a quake struck" has the telling of its `verb`, which is the same happening.
    """

    signature: Signature
    document: int
    words: str
    phrase: str
    status: Status = Status.FACT
    extent: Extent | None = None
    is_sure: bool = True
    basis: Basis = Basis.CONTEXT
    is_headline: bool = False
    unplaced: str | None = None
    written: float = inf
    is_listed: bool = True
    time: str = ""
    verb: "Telling | None" = None


def telling_of(
    document: Document, number: int, signature: Signature, status: Status | None, when: When | None
) -> Telling:
    """`number` is the document's place in the collection."""
    words = document.text[signature.word.start : signature.word.end]
    telling = Telling(signature, number, words, " ".join(signature.arguments.values()))
    telling.status, telling.extent = status or Status.FACT, extent_of(when, number)
    telling.basis = when.basis if when else Basis.CONTEXT
    is_a_title = document.text[signature.sentence.end - 1 : signature.sentence.end] != "."
    telling.is_headline = is_a_title and signature.sentence.start < _HEADLINE_WITHIN
    telling.written = document.date.toordinal() if document.date else inf
    return telling


@dataclass(slots=True)
class Contexts:
    """For each of some stretches of text, the stems of its words, and those of its names alone."""

    words: list[list[int]] = field(default_factory=list)
    names: list[list[int]] = field(default_factory=list)

    def add(self, text: str, stems: Stems) -> None:
        self.words.append(stems.in_text(text))
        self.names.append(stems.names_in_text(text))


class Tellings:
    """`items` are in the order of their documents and sentences. So are the lists beside them.

    A long document is cut into passages, which are compared as if each were an article.
    """

    def __init__(self) -> None:
        self.items: list[Telling] = []
        self.stems = Stems()
        self.passages, self.sentences = Contexts(), Contexts()
        self.passage_of: list[int] = []
        self.sentence_of: list[int] = []
        self.sentence_texts: list[str] = []
        self.near: list[list[int]] = []
        self.agents: list[list[int]] = []
        self.themes: list[list[int]] = []
        self.arguments: list[list[int]] = []

    def add(self, document: Document, tellings: Sequence[Telling]) -> None:
        """Takes in a document's tellings, which are in text order."""
        text, read = document.text, 0
        for passage in _passages(tellings):
            is_last = passage[-1] is tellings[-1]
            end = len(text) if is_last else passage[-1].signature.sentence.end
            self.passages.add(text[read:end], self.stems)
            read = end
            for span, some in groupby(passage, lambda telling: telling.signature.sentence):
                self.sentence_texts.append(text[span.start : span.end])
                self.sentences.add(self.sentence_texts[-1], self.stems)
                for telling in some:
                    self._add(telling, text)

    def _add(self, telling: Telling, text: str) -> None:
        word, sentence = telling.signature.word, telling.signature.sentence
        before = text[max(sentence.start, word.start - _NEAR_CHARACTERS) : word.start]
        after = text[word.end : min(sentence.end, word.end + _NEAR_CHARACTERS)]
        stems_in = self.stems.in_text
        roles = {role: stems_in(words) for role, words in telling.signature.arguments.items()}
        self.items.append(telling)
        self.passage_of.append(len(self.passages.words) - 1)
        self.sentence_of.append(len(self.sentences.words) - 1)
        self.near.append(stems_in(f"{before} {after}"))
        self.agents.append(roles.get(AGENT, []))
        self.themes.append(roles.get(THEME, []))
        self.arguments.append([stem for stems in roles.values() for stem in stems])


def _passages(tellings: Sequence[Telling]) -> Iterator[Sequence[Telling]]:
    """Runs of nearly equal length."""
    count = -(-len(tellings) // _IN_A_PASSAGE)
    for number in range(count):
        yield tellings[len(tellings) * number // count : len(tellings) * (number + 1) // count]
