"""Scores as labels to keep: a table, or a corpus of relations to train on."""

from collections import Counter
from collections.abc import Iterator

from tlink.crowd.exports.answers import QuotedSpan, has_astral, in_code_points
from tlink.document import Document, Event, Link, Time
from tlink.formats.corpora.merge import only_place
from tlink.formats.relations import parse_relation
from tlink.formats.tables.cells import whole_number
from tlink.formats.tables.date_cells import Day, with_dates
from tlink.formats.tables.table import InputTable
from tlink.protocols.scores import ROUNDING, Scores, UnitScore
from tlink.runtime.errors import InputError

LABEL_HEADER = ("unit", "label", "score", "unit_quality", "judgments", "tied", "text", "document")


def accepted_labels(unit: UnitScore, scores: Scores, threshold: float | None) -> list[str]:
    """The unit's best label or, in a multiple-choice task, all that score 0.5; or `threshold`."""
    if unit.label is None:
        return []
    least = (0.5 * scores.multiple_choice if threshold is None else threshold) - ROUNDING
    ranked = sorted(unit.scores, key=lambda label: (-unit.scores[label], label))
    choices = ranked if scores.multiple_choice else [unit.label]
    return [label for label in choices if unit.scores[label] >= least]


def label_rows(scores: Scores, threshold: float | None) -> Iterator[tuple[object, ...]]:
    """A row for each accepted label, and one with no label for a unit that has none."""
    for unit in scores.units:
        shown = (unit.inputs.get(name, "") for name in ("text", "document"))
        rest = unit.quality, unit.judgments, "|".join(unit.tied), *shown
        for label in accepted_labels(unit, scores, threshold) or [""]:
            yield unit.id, label, unit.scores.get(label), *rest


def relation_corpus(scores: Scores, threshold: float = 0) -> tuple[list[Document], Counter[str]]:
    """A document for each text, whose links weigh their label's score; and the units left out."""
    documents: dict[tuple[str, Day], Document] = {}
    skipped: Counter[str] = Counter()
    cells = enumerate([unit.inputs.get("date", "")] for unit in scores.units)
    dates = with_dates(InputTable("the units", ["date"], cells), 0)
    for unit, (_, day) in zip(scores.units, dates, strict=True):
        if unit.label is None or unit.tied or unit.scores[unit.label] < threshold - ROUNDING:
            skipped["tied" if unit.tied else "too few judgments or too low a score"] += 1
        elif (relation := parse_relation(unit.label)) is None:
            skipped[f"labelled {unit.label[:40]!r}, which is not a relation"] += 1
        else:
            try:
                document = _document(unit, day, documents)
                event = _mention(document.events, Event, _span(unit, "event"))
                time = _mention(document.times, Time, _span(unit, "time"))
            except InputError as error:
                raise InputError(f"unit {unit.id[:80]}: {error}") from error
            document.links.append(Link(event, time, relation, weight=unit.scores[unit.label]))
    if not documents:
        causes = "; ".join(f"{count:,} {cause}" for cause, count in skipped.most_common(3))
        raise InputError(f"no unit gives a relation to train on: {causes}")
    for document in documents.values():
        document.events.sort(key=lambda event: event.start)
        document.times.sort(key=lambda time: time.start)
    return list(documents.values()), skipped


def _document(unit: UnitScore, day: Day, documents: dict[tuple[str, Day], Document]) -> Document:
    if "text" not in unit.inputs:
        raise InputError("a corpus needs the column `text` or `sentence`")
    if isinstance(day, InputError):
        raise day
    text, _ = key = unit.inputs["text"], day
    if key not in documents:
        name = f"{unit.inputs.get('document', 'unit')}#{unit.id}"
        documents[key] = Document(name, text, day, events_given=True, times_given=True)
    return documents[key]


def _span(unit: UnitScore, role: str) -> tuple[int, int, str]:
    """From the offsets, or from the words if they stand in the text just once."""
    text, words = unit.inputs["text"], unit.inputs.get(role, "").strip()
    start, end = (whole_number(unit.inputs.get(f"{role}_{side}", "")) for side in ("start", "end"))
    if start is not None and end is not None:
        if (
            words
            and has_astral(text)
            and (span := in_code_points(QuotedSpan(words, start, end), text))
        ):
            start, end = span.start, span.end
        if end > len(text) or not text[start:end].strip():
            raise InputError(f"{role}_start and {role}_end ({start}, {end}) miss the text")
        if words and not QuotedSpan(words, start, end).fits(text):
            raise InputError(f"the text at {start}-{end} is not the {role} {words[:60]!r}")
        return start, end, text[start:end]
    if not (place := only_place(words, text)):
        raise InputError(
            f"a corpus needs {role}_start and {role}_end, or a column `{role}` whose words stand"
            " in the text just once"
        )
    return *place, words


def _mention(
    mentions: list[Event] | list[Time], kind: type[Event | Time], span: tuple[int, int, str]
) -> str:
    for mention in mentions:
        if (mention.start, mention.end) == span[:2]:
            return mention.id
    name = f"{kind.__name__[0].lower()}{len(mentions) + 1}"
    mentions.append(kind(name, *span))  # type: ignore[arg-type]
    return name
