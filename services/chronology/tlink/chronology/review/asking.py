"""The order of asking: first the entries that are likeliest to be wrong, and that matter most."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log2, prod

from tlink.chronology.review.overlay import Outcome
from tlink.document.model import Document, Span
from tlink.protocols.chronology import Entry, Mention, Section, Verdict

_IMPORTANCE = 0.25
"""What an entry that is sure to matter weighs more than one that is sure not to."""
_DEPENDENTS = 0.05
"""What it gains each time that the number of dates which rest on its own doubles."""
_PATIENCE = (2.0, 0.5)
"""So many expected errors hold back what a few answers say: of a document, and of a date in it."""


class Urgency:
    """Scores the entries of these documents, before anything is known of their neighbours."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self._users: dict[int, Counter[Span]] = {}

    def of(self, entry: Entry) -> float:
        """0 for an entry that is not on the timeline, or that has been checked."""
        if entry.section is not Section.DATED or (entry.review and entry.review.verdict):
            return 0.0
        statement = entry.statement
        wrong = 1 - statement.confidence * statement.status_confidence
        wrong = 0.5 if entry.conflict else max(wrong, 0.001)
        dependents = self.dependents(entry.mentions[0])
        return wrong * (1 + _IMPORTANCE * entry.importance + _DEPENDENTS * log2(1 + dependents))

    def dependents(self, mention: Mention) -> int:
        """How many other statements rest on the time that this one's own sentence gives."""
        when = mention.statement.when
        if not (when and when.evidence and mention.statement.time):
            return 0
        if mention.document not in self._users:
            whens = (each.when for each in self._documents[mention.document].statements)
            self._users[mention.document] = Counter(s for w in whens if w for s in w.evidence)
        return max(self._users[mention.document][when.evidence[0]] - 1, 0)


def _circles(document: int, label: str) -> tuple[str, str]:
    """Names for the entries that tend to be wrong together: of a document, and of a date in it.

    The page makes the same names, to weigh its entries as `weight` does.
    """
    return f"{document}", f"{document} {label}"


def suspicions_after(outcome: Outcome) -> dict[str, float]:
    """For each circle with answers, how many times likelier than expected its errors now are."""
    found: defaultdict[tuple[str, float], float] = defaultdict(float)
    expected: defaultdict[tuple[str, float], float] = defaultdict(float)
    for marker in outcome.markers.values():
        for marked in marker.marked.values():
            if marked.verdict and not marked.is_made:
                is_wrong = bool(marked.dated) or marked.verdict is Verdict.REJECTED
                names = _circles(marked.mention.document, marked.mention.label)
                for circle in zip(names, _PATIENCE, strict=True):
                    found[circle] += is_wrong
                    expected[circle] += 1 - marked.mention.statement.confidence
    return {
        name: round((patience + found[name, patience]) / (patience + errors), 3)
        for (name, patience), errors in expected.items()
    }


def weight(entry: Entry, suspicions: dict[str, float]) -> float:
    """The factor by which answers about its neighbours change an entry's urgency."""
    return prod(
        suspicions.get(name, 1.0) for name in _circles(entry.mentions[0].document, entry.label)
    )
