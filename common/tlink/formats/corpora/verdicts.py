"""Crowd scores of spans, placed in the documents that they are about."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from tlink.document import Document
from tlink.formats.corpora.alignment import Alignment
from tlink.formats.corpora.merge import document_name, only_place, plain_words
from tlink.formats.notes import Notes
from tlink.formats.tables.cells import read_score, unguarded, whole_number
from tlink.formats.tables.items import read_typed
from tlink.formats.tables.table import open_table
from tlink.formats.text import opening_text
from tlink.protocols.items import ItemSpan, Kind
from tlink.protocols.scores import NONE_LABELS
from tlink.protocols.tasks import ItemResult
from tlink.protocols.verdicts import ELSEWHERE, Verdict, verdicts_of_results

_RESULT = TypeAdapter(ItemResult)
_RESULTS = re.compile(r'(?s)[\[{].*?"item"\s*:\s*\{')
_LABEL = re.compile(r"(?s)(.+)__([0-9]{1,9})__([0-9]{1,9})")
_COLUMNS = (
    ("document", "doc_id", "input.doc_id"),
    ("sentence", "input.sentence", "text"),
    ("label", "validated_event", "validated_time"),
    ("score", "validated_event_final_score", "validated_time_final_score"),
)
_TELLING_LETTERS = 60
_SENTENCE_NUMBER = ("sentence_id", "input.sentence_id")


def read_scores(
    path: Path, kind: Kind, documents: Sequence[Document], notes: Notes
) -> list[Verdict]:
    """Reads a campaign's results as JSON Lines, or else a table of scores of this `kind`."""
    with path.open("rb") as file:
        if not _RESULTS.match(opening_text(file)):
            return _read_table(path, kind, documents, notes)
        results = read_typed(_RESULT, file, str(path))
    verdicts, skipped = verdicts_of_results(results, documents)
    notes.skipped += skipped
    return verdicts


@dataclass
class _ScoredSentence:
    number: int
    text: str
    scores: dict[str, float] = field(default_factory=dict)


def _read_table(
    path: Path, kind: Kind, documents: Sequence[Document], notes: Notes
) -> list[Verdict]:
    """From a table, zipped or not, with a row for each `text__start__end` label of a sentence.

    The sentences may be spelled in other tokens than the documents are.
    """
    sentences: dict[str, dict[tuple[str, str], _ScoredSentence]] = defaultdict(dict)
    with open_table(path, [name for names in _COLUMNS for name in names]) as table:
        columns = [table.column(*names) for names in _COLUMNS]
        numbers = table.find(*_SENTENCE_NUMBER)
        for row, cells in table.rows:
            name, text, label, score = (unguarded(cells[column]) for column in columns)
            if not (label + score).strip():
                notes.skip("rows without a label")
                continue
            number = "" if numbers is None else cells[numbers].strip()
            order = whole_number(number)
            scored = _ScoredSentence(row if order is None else order, text)
            scored = sentences[document_name(name)].setdefault((number, text), scored)
            scored.scores[label.strip()] = read_score(score, f"{path}, row {row}")
    verdicts: list[Verdict] = []
    for document in documents:
        own = sentences.pop(document_name(document.id), {}).values()
        verdicts += _place(document, kind, _in_order(own, document), notes)
    notes.skip(ELSEWHERE, sum(map(len, sentences.values())))
    return verdicts


def _in_order(sentences: Iterable[_ScoredSentence], document: Document) -> list[_ScoredSentence]:
    """As the document has them. One that is not found there follows the one numbered before it."""
    numbered = sorted(sentences, key=lambda scored: scored.number)
    letters = "".join(plain_words(document.text)) if numbered else ""
    placed, place = [], 0
    for scored in numbered:
        own = "".join(plain_words(scored.text))[:_TELLING_LETTERS]
        starts = (letters.find(own, place), letters.find(own), place)
        place = next(start for start in starts if start >= 0)
        placed.append((place, scored))
    return [scored for _, scored in sorted(placed, key=lambda each: each[0])]


def _place(
    document: Document, kind: Kind, sentences: list[_ScoredSentence], notes: Notes
) -> Iterator[Verdict]:
    alignment = Alignment("\n".join(scored.text for scored in sentences), document.text)
    end = -1
    for scored in sentences:
        start, end = end + 1, end + 1 + len(scored.text)
        if not (whole := alignment.span(start, end, share=0.5)):
            notes.skip("scored sentences that are not in their document")
            continue
        scores: dict[ItemSpan, float] = {}
        unplaced = []
        for label, score in scored.scores.items():
            found = _find(label, scored.text)
            if found and (span := alignment.span(start + found[0], start + found[1], share=1)):
                scores[ItemSpan(*span)] = max(score, scores.get(ItemSpan(*span), 0))
            elif _LABEL.fullmatch(label):
                unplaced.append(score)
            elif label.lower() not in NONE_LABELS:
                notes.skip("labels without offsets, whose words are not in the sentence just once")
        notes.skip("labels that match no words of their document", len(unplaced))
        yield Verdict(document.id, kind, ItemSpan(*whole), scores, tuple(unplaced))


def _find(label: str, sentence: str) -> tuple[int, int] | None:
    """Where the label's text stands. Published offsets are sometimes a character or two off."""
    if label.lower() in NONE_LABELS:
        return None
    if not (parts := _LABEL.fullmatch(label)):
        return only_place(label.lower(), sentence.lower())
    text, lowered, claimed = parts[1].lower(), sentence.lower(), int(parts[2])
    starts = (lowered.rfind(text, 0, claimed + len(text)), lowered.find(text, claimed))
    start = min((s for s in starts if s >= 0), key=lambda s: abs(s - claimed), default=None)
    return None if start is None else (start, start + len(text))
