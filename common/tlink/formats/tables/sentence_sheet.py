"""Sheets of sentences, in which a person moves braces round the events, or round the times.

A row counts once something is written under `checked`, since the braces start as tlink's guesses.
"""

import datetime
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from tlink.document.model import Document, Event, Span, Time
from tlink.formats.tables.cells import unguarded
from tlink.formats.tables.table import open_table
from tlink.formats.tables.writing import write_table
from tlink.protocols.corrections import EVENTS, TIMES
from tlink.runtime.errors import InputError

_HEADER = ("checked", "sentence", "tlink_task", "document")
_NOT_CHECKED = {"", "no", "n", "false", "0", "bad", "skip"}
_MARK = re.compile(r"\{\s*([^{}]*?)\s*\}")
_NO_BRACES = str.maketrans("{}", "()")


@dataclass(frozen=True)
class MarkedSentence:
    """A sentence of a sheet. `spans` are the events, or the times, within `text`."""

    document: str
    date: datetime.date | None
    task: str
    text: str
    spans: list[Span]

    @property
    def marked(self) -> str:
        """On one line, with braces round each mention. The text's own become brackets."""
        text = self.text.translate(_NO_BRACES)
        for span in reversed(self.spans):
            text = f"{text[: span.start]}{{{text[span.start : span.end]}}}{text[span.end :]}"
        return " ".join(text.split())


def write_sentences(path: Path, sentences: Iterable[MarkedSentence]) -> None:
    """Writes a sheet with a row for each sentence."""
    write_table(path, _HEADER, (["", s.marked, s.task, s.document] for s in sentences))


def holds_sentences(path: Path) -> bool:
    """Whether a table is such a sheet, and not one of pairs."""
    with open_table(path, _HEADER) as table:
        return table.find("tlink_task") is not None


def read_sentence_rows(path: Path) -> Iterator[tuple[int, MarkedSentence, bool]]:
    """Each row's number and sentence, and whether it was checked."""
    with open_table(path, _HEADER) as table:
        columns = [table.column(name) for name in _HEADER]
        for number, cells in table.rows:
            checked, marked, task, name = (unguarded(cells[column]).strip() for column in columns)
            if not (marked and (task or checked)):
                continue  # the labeller's own notes or totals
            if (task := task.lower()) not in (EVENTS, TIMES):
                raise InputError(f"{path}, row {number}: tlink_task must be {EVENTS} or {TIMES}")
            text, spans = _unmarked(" ".join(marked.split()))
            if "{" in text or "}" in text:
                raise InputError(f"{path}, row {number}: a brace has no partner, or is in a pair")
            sentence = MarkedSentence(name or path.stem, None, task, text, spans)
            yield number, sentence, checked.lower() not in _NOT_CHECKED


def read_sentences(path: Path, skipped: Counter[str]) -> list[Document]:
    """A document for the checked sentences of each text and task. Other rows are counted."""
    groups: dict[tuple[str, str], dict[str, tuple[int, MarkedSentence]]] = {}
    for number, sentence, is_checked in read_sentence_rows(path):
        if not is_checked:
            skipped["rows that are not checked"] += 1
            continue
        own = groups.setdefault((sentence.document, sentence.task), {})
        first, earlier = own.setdefault(sentence.text, (number, sentence))
        if earlier.spans != sentence.spans:
            raise InputError(f"{path}, rows {first} and {number}: one sentence is marked two ways")
        if first != number:
            skipped["repeated rows"] += 1
    if not groups:
        raise InputError(f"{path}: no row is checked; put an x under `checked` when a row is done")
    # In an order of their own, so that sorting the rows changes nothing.
    return [_document([own[text][1] for text in sorted(own)]) for _, own in sorted(groups.items())]


def _unmarked(marked: str) -> tuple[str, list[Span]]:
    text, spans = "", []
    for place, piece in enumerate(_MARK.split(marked)):
        if place % 2 and piece:
            spans.append(Span(len(text), len(text) + len(piece)))
        text += piece
    return text, spans


def _document(sentences: list[MarkedSentence]) -> Document:
    """Its id is not the text's own, with which it would be merged as if it were a copy."""
    first, text = sentences[0], "\n\n".join(sentence.text for sentence in sentences)
    document, start = Document(f"{first.document}#{first.task}-{crc32(text.encode()):08x}", text), 0
    document.events_given, document.times_given = first.task == EVENTS, first.task == TIMES
    for sentence in sentences:
        document.judged.append(Span(start, start + len(sentence.text)))
        for span in sentence.spans:
            place = start + span.start, start + span.end, sentence.text[span.start : span.end]
            if first.task == EVENTS:
                document.events.append(Event(f"e{len(document.events) + 1}", *place))
            else:
                document.times.append(Time(f"t{len(document.times) + 1}", *place))
        start += len(sentence.text) + len("\n\n")
    return document
