"""Reads the model-labelled chronologies, and finds their words in what tlink reads."""

import datetime
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

from tlink.archive.inputs import Archive
from tlink.archive.source import ReadingOptions, Source
from tlink.chronology.dating.period import Period, period_of, story_days
from tlink.chronology.dating.table import FAR
from tlink.document import Document
from tlink.document.model import Basis, Status
from training.corpora import DATA

FOLDER = Path(__file__).parent / "labels"
GENRES = ("business", "clinical", "court", "history", "incident", "mail", "news")
HELD_OUT = "held-out"
WRITTEN = "written"

_BASES = {"s": Basis.STATED, "p": Basis.COMPLETED, "n": Basis.COMPUTED, "c": Basis.CONTEXT}
_WORD = re.compile(r"[^\W_]+")
_INLINE = re.compile(r"\{([^{}|]+?)(!?)\|(\S+) (\w)(?: (\w+))?\}")
_TOKENS = {"-LRB- ": "(", " -RRB-": ")", "-LSB- ": "[", " -RSB-": "]", "`` ": '"', " ''": '"'}
_TOKEN_GAP = re.compile(r" (?=[,.;:!?%]|'s\b|n't\b|' |'(?:re|ve|ll|d|m)\b)|(?<=[$£€`]) ")


@dataclass(frozen=True, slots=True)
class Label:
    """The words between these offsets name something that took place `when`."""

    start: int
    end: int
    when: str
    basis: Basis
    status: Status
    is_key: bool
    is_message: bool

    @property
    def period(self) -> Period:
        if self.when.startswith("d"):
            days = [int(day) for day in re.findall(r"-?\d+", self.when)]
            return story_days(min(days), max(days))
        sides = self.when.split("..")
        start, end = period_of(sides[0]), period_of(sides[-1])
        return Period(start.first if start else -int(FAR), end.last if end else int(FAR))


@dataclass
class Labelled:
    """A text with its labels. `path` is the file that the text is a stretch of."""

    name: str
    path: Path
    text: str
    date: datetime.date | None
    labels: list[Label] = field(default_factory=list)

    @property
    def genre(self) -> str:
        return self.name.partition("/")[0]


def read_labels(part: str) -> list[Labelled]:
    """The documents of a genre, or of `HELD_OUT`. labels/README.md describes the files."""
    found: list[Labelled] = []
    for line in (FOLDER / f"{part}.tsv").read_text("utf-8").splitlines():
        if line.startswith("#"):
            _, name, path, start, end, day = line.split("\t")
            text = _text_of(DATA / path)[int(start) : int(end)]
            found.append(Labelled(name, DATA / path, text, _date(day)))
            continue
        start, length, when, flags, *status = line.split("\t")
        labels = found[-1].labels
        place = int(start), int(start) + int(length)
        when = labels[-1].when if when == "=" else when
        marks = _BASES[flags[0]], Status(*status or ["fact"]), "K" in flags, "M" in flags
        labels.append(Label(*place, when, *marks))
    return found


def read_written() -> Iterator[Labelled]:
    """The texts that were written for training, whose labels stand inline."""
    for path in sorted((FOLDER / WRITTEN).glob("*.txt")):
        for number, entry in enumerate(f"\n{_text_of(path)}".split("\n=== ")[1:]):
            day, _, marked = entry.partition("\n")
            text, labels, done = "", [], 0
            for match in _INLINE.finditer(marked):
                word, key, when, basis, status = match.groups()
                text, done = text + marked[done : match.start()] + word, match.end()
                marks = _BASES[basis], Status(status or "fact"), bool(key), False
                labels.append(Label(len(text) - len(word), len(text), when, *marks))
            name = f"{WRITTEN}/{path.stem}-{number}"
            yield Labelled(name, path, text + marked[done:], _date(day.strip()), labels)


def _date(day: str) -> datetime.date | None:
    return None if day == "-" else datetime.date.fromisoformat(day)


def documents_of(labelled: Labelled) -> Iterator[tuple[Document, list[Label]]]:
    """What tlink reads in the file (a document for each message), with labels at its offsets."""
    if labelled.genre == "news":
        documents = [Document(labelled.name, as_published(labelled.text), labelled.date)]
    elif labelled.genre == "mail":
        sources = Archive([labelled.path], ReadingOptions())
        documents = [source.document for source in sources if isinstance(source, Source)]
    else:
        yield Document(labelled.name, labelled.text, labelled.date), labelled.labels
        return
    for document in documents:
        yield document, list(moved(labelled.labels, labelled.text, document.text))


def as_published(article: str) -> str:
    """Undoes the tokenisation of a Wikinews article, which has a sentence a line."""
    for token, written in _TOKENS.items():
        article = article.replace(token, written)
    date, _, body = _TOKEN_GAP.sub("", article).partition("\n")
    return f"{date}\n\n" + body.replace("\n", " ").replace('." ', '."\n\n')


def moved(labels: list[Label], source: str, target: str) -> Iterator[Label]:
    """The labels of one text, at the same words of another that shares long runs with it."""
    old, new = list(_WORD.finditer(source)), list(_WORD.finditer(target))
    matcher = SequenceMatcher(None, [m[0] for m in old], [m[0] for m in new], autojunk=False)
    runs = (run for run in matcher.get_matching_blocks() if run.size >= 3)
    places = {run.a + step: new[run.b + step] for run in runs for step in range(run.size)}
    starts = [match.start() for match in old]
    for label in labels:
        first, last = bisect_left(starts, label.start), bisect_left(starts, label.end) - 1
        if first in places and last in places:
            yield replace(label, start=places[first].start(), end=places[last].end())


@cache
def _text_of(path: Path) -> str:
    return path.read_text("utf-8")
