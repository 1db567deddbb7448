"""Auditing and repairing a corpus: what an audit finds, what a repair changes, and the Protocol."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from tlink.document.model import Document
from tlink.protocols.items import Item, Kind
from tlink.protocols.verdicts import Verdict

DEFAULT_THRESHOLD = 0.6
"""The score at which Inel & Aroyo's crowd agreed best with the experts about events."""

ITEMS_FILE, CHANGES_FILE = "items.jsonl", "changes.csv"
"""The names under which a repair saves its candidates, and the list of its changes."""

FINDING_KINDS = {
    "shared-document": "Documents that occur twice",
    "dangling-link": "Links to ids that do not exist",
    "contradictory-links": "Contradictory links on one pair",
    "invalid-time-value": "Invalid time values",
    "type-conflict": "Text marked as an event in one place and a time in another",
    "numeral-event": "Numerals marked as events",
    "multi-word-event": "Events of several words",
    "overlapping-mentions": "Mentions that overlap",
    "omission": "Likely omissions, the likeliest first",
    "partly-marked": "Lemmas that are marked only some of the time",
    "unmarked-sentence": "Sentences with verbs or known event lemmas, but no event",
}
"""Each kind of finding and its title, in the order of a report."""


@dataclass(frozen=True, slots=True)
class Problem:
    """A fault that a reader found. `mentions` are the ids of the events and times involved."""

    kind: str
    document: str
    detail: str
    mentions: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class NamedCorpus:
    """A corpus to audit. `problems` are what its reader found, and `test` marks a test set."""

    name: str
    documents: list[Document]
    problems: list[Problem] = field(default_factory=list)
    test: bool = False


@dataclass(frozen=True, slots=True)
class Place:
    """A span of a document, within its sentence. Sentences count from 1.

    `mark` is "event" or "time" if the corpus marks the span so, and is otherwise empty.
    """

    corpus: str
    document: str
    sentence: int
    start: int
    end: int
    before: str
    text: str
    after: str
    mark: str = ""


@dataclass(frozen=True, slots=True)
class Finding:
    """The first place is the one to look at; others are to compare. An omission has a `score`."""

    kind: str
    text: str
    detail: str
    places: list[Place]
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Coverage:
    """How many `words` have this part of speech, and how many of them are `marked`."""

    pos: str
    words: int
    marked: int
    share: float


@dataclass(frozen=True, slots=True)
class Inconsistency:
    """Tokens or lemmas that are marked somewhere: their unmarked uses, and how many have one."""

    unmarked: int
    unmarked_share: float
    distinct: int
    distinct_share: float


@dataclass(frozen=True, slots=True)
class Completeness:
    """A row of Inel & Aroyo's Table 4. `pos` is "ALL" or the first two letters of a Penn tag."""

    pos: str
    tokens: Inconsistency
    lemmas: Inconsistency


@dataclass(frozen=True, slots=True)
class MentionSummary:
    """A corpus's events or its times. Tokens and lemmas differ if their part of speech does."""

    count: int
    sentences: int
    distinct_tokens: int
    distinct_lemmas: int
    coverage: list[Coverage]
    completeness: list[Completeness]


@dataclass(frozen=True, slots=True)
class UnmarkedSentences:
    """For each sentence without an event, longest first: counts of its words and suspects."""

    words: list[int]
    verbs: list[int]
    event_lemmas: list[int]


@dataclass(frozen=True, slots=True)
class CorpusSummary:
    """The size of a corpus, and how much of it is marked."""

    name: str
    documents: int
    sentences: int
    words: int
    events: MentionSummary
    times: MentionSummary
    unmarked_sentences: UnmarkedSentences


@dataclass(frozen=True, slots=True)
class Audit:
    """A summary of each corpus and of their groups; the last one is of them all."""

    summaries: list[CorpusSummary]
    findings: list[Finding]

    def as_record(self) -> dict[str, object]:
        """Its JSON form: the totals, each corpus's summary, and the findings."""
        whole = self.summaries[-1]
        return {
            "documents": whole.documents,
            "sentences": whole.sentences,
            "words": whole.words,
            "events": whole.events.count,
            "times": whole.times.count,
            "corpora": self.summaries,
            "findings": [
                {
                    "kind": finding.kind,
                    "text": finding.text,
                    "detail": finding.detail,
                    "score": finding.score,
                    "document": finding.places[0].document,
                    "sentence": finding.places[0].sentence,
                    "places": finding.places,
                }
                for finding in self.findings
            ],
        }


@dataclass(frozen=True, slots=True)
class Change:
    """An "event", "time" or "link" that a repair "added", "removed", "resized" or "refused".

    A mention is refused if the crowd accepted it but it overlaps one that stands.
    """

    action: str
    kind: str
    id: str
    text: str
    start: int | None = None
    end: int | None = None
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Repaired:
    """A repaired document as TimeML, with what was changed."""

    document: str
    timeml: str
    changes: list[Change]


class CorpusAuditor(Protocol):
    """Audits and repairs corpora, in process or on a server."""

    def audit(self, corpora: Sequence[NamedCorpus]) -> Audit:
        """How consistent and complete the corpora are, each alone and together."""

    def candidates(
        self, documents: Sequence[Document], kind: Kind, systems: Sequence[Document] = ()
    ) -> list[Item]:
        """An item for each sentence that has a candidate, the most doubtful sentences first.

        `systems` are other tools' annotations of the same texts.
        """

    def repair(
        self,
        documents: Sequence[Document],
        verdicts: Sequence[Verdict],
        threshold: float,
        sources: Mapping[str, bytes],
    ) -> list[Repaired]:
        """Each document as TimeML, with the mentions that scored at least `threshold`.

        `sources` are the documents' own TimeML files, by id, whose other content is then kept.
        """
