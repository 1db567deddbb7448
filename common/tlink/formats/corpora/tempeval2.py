"""TempEval-2: a folder of tab-separated tables."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from tlink.document import Document, Event, Time
from tlink.formats.corpora.links import CorpusLink, attach_links
from tlink.formats.corpora.tabs import read_rows
from tlink.formats.corpora.tokens import TokenText
from tlink.formats.dates import parse_date
from tlink.formats.notes import Notes
from tlink.runtime.errors import InputError

TOKENS = "base-segmentation.tab"
_LINKS = (
    "tlinks-timex-event.tab",
    "tlinks-dct-event.tab",
    "tlinks-main-events.tab",
    "tlinks-subordinated-events.tab",
)


def read_tempeval2(
    folder: Path, notes: Notes | None = None, *, key: Path | None = None
) -> list[Document]:
    """The documents with Tasks C to F's links. A blind set takes labels and dates from `key`."""
    tokens = defaultdict(list)
    for _, (name, sentence, token, word) in read_rows(folder / TOKENS, 4):
        tokens[name].append((sentence, (sentence, token), word))
    texts = {name: TokenText(name, members) for name, members in tokens.items()}

    for text, identifier, span, attributes in _mentions(folder, "event", texts):
        text.document.events.append(Event(identifier, *span, attributes.get("class")))
    for text, identifier, span, attributes in _mentions(folder, "timex", texts):
        value = attributes.get("value") or attributes.get("val") or None
        text.document.times.append(Time(identifier, *span, attributes.get("type"), value))
    _add_dates(key or folder, texts)

    statements = defaultdict(list)
    for table in _LINKS:
        answers = {tuple(row[:3]): row[3] for _, row in _rows(key / table, 4)} if key else {}
        for line, (name, source, target, label) in _rows(folder / table, 4):
            if name not in texts:
                raise InputError(
                    f"{folder / table}, line {line}: {TOKENS} has no document {name!r}"
                )
            answer = answers.get((name, source, target), label)
            statements[name].append(CorpusLink(source, answer, target))
    for name, text in texts.items():
        attach_links(text.document, statements[name], notes or Notes())
    return [text.finish() for text in texts.values()]


def _rows(path: Path, columns: int) -> Iterator[tuple[int, list[str]]]:
    """A release leaves out the tables of the tasks that it is not for."""
    return read_rows(path, columns) if path.exists() else iter(())


def _mentions(
    folder: Path, kind: str, texts: dict[str, TokenText]
) -> Iterator[tuple[TokenText, str, tuple[int, int, str], dict[str, str]]]:
    extents, path = defaultdict(list), folder / f"{kind}-extents.tab"
    for line, (name, sentence, token, _, identifier, _) in _rows(path, 6):
        if name not in texts or (sentence, token) not in texts[name].places:
            raise InputError(
                f"{path}, line {line}: {name} has no token {token} in sentence {sentence}"
            )
        extents[name, identifier].append((sentence, token))
    attributes: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for _, row in _rows(folder / f"{kind}-attributes.tab", 8):
        attributes[row[0], row[4]][row[6]] = row[7]
    for (name, identifier), keys in extents.items():
        span = texts[name].span(keys, gaps=kind == "timex")
        yield texts[name], identifier, span, attributes[name, identifier]


def _add_dates(folder: Path, texts: dict[str, TokenText]) -> None:
    for path in sorted(folder.glob("dct*.txt")):
        for line, (name, date) in read_rows(path, 2):
            try:
                day = parse_date(date)
            except InputError as error:
                raise InputError(f"{path}, line {line}: {error}") from error
            if name in texts:
                texts[name].document.date = day
