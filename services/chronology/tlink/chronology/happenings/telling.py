"""One place where a happening is told, with all that decides whether it may join another."""

from math import inf

from msgspec import Struct

from tlink.chronology.happenings.dates import Extent, extent_of
from tlink.document.model import Basis, Document, Signature, Status, When

_HEADLINE_WITHIN = 300
_CONTEXT = Basis.CONTEXT


class Telling(Struct, array_like=True, gc=False):
    """A signature, with the `words` that name the happening, their `sentence` and a whole `phrase`.

    `written` is the day of its document, and `document` the place of that in the collection.
    `extent` is its date, and `basis` how that was worked out. `time` is the words that date it, and
    `unplaced` their value if they have no place in the calendar.

    `mention` is the place, among its document's, of the mention that has an entry for it. One that
    has none can only join an entry. One that `is_a_subject`, as the quake of "a quake struck" is,
    follows the telling of its verb, which is the same happening.
    """

    lemma: str
    tag: str
    arguments: dict[str, str]
    amounts: dict[str, str]
    start: int
    words: str
    sentence_start: int
    sentence: str
    phrase: str
    status: Status
    is_headline: bool
    written: float
    document: int = 0
    extent: Extent | None = None
    basis: Basis = Basis.CONTEXT
    is_sure: bool = True
    time: str = ""
    unplaced: str | None = None
    mention: int | None = None
    is_a_subject: bool = False

    @property
    def is_claimed(self) -> bool:
        """Whether its date is the text's own, and was not just inferred from the context."""
        return self.basis is not _CONTEXT

    def date_by(self, when: When | None) -> None:
        if when:
            self.extent, self.basis = extent_of(when, self.document), when.basis

    def shares_a_sentence(self, other: "Telling") -> bool:
        return self.sentence_start == other.sentence_start and self.document == other.document


def telling_of(document: Document, signature: Signature, status: Status | None) -> Telling:
    """It has no date yet, and its phrase is the words of its roles."""
    word, span = signature.word, signature.sentence
    sentence = document.text[span.start : span.end]
    return Telling(
        signature.lemma,
        signature.tag,
        signature.arguments,
        signature.amounts,
        word.start,
        document.text[word.start : word.end],
        span.start,
        sentence,
        " ".join(signature.arguments.values()),
        status or Status.FACT,
        span.start < _HEADLINE_WITHIN and not sentence.endswith("."),
        day_written(document),
    )


def day_written(document: Document) -> float:
    """An undated document comes after all others."""
    return document.date.toordinal() if document.date else inf
