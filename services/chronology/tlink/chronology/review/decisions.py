"""The review file's format: a header, then one decision a line, as JSON.

Lines are never changed or removed, and their order does not matter, so files may be joined.
"""

import datetime
import json
import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from tlink.chronology.review.dates import Dates
from tlink.document.model import Status
from tlink.formats.outputs import REVIEW_KEY
from tlink.runtime.errors import InputError, LimitError

VERSION = 1
HEADER = f'{{"{REVIEW_KEY}":{VERSION}}}\n'
MAX_CHARACTERS = 32_000_000
MAX_TEXT = 10_000

_GAP = re.compile(r"[\s\ufeff]*")


class Action(StrEnum):
    """What a person did. The last three are about a document or a decision, not an entry."""

    ACCEPT = "accept"
    REJECT = "reject"
    DATE = "date"
    REWORD = "reword"
    STATUS = "status"
    STAR = "star"
    UNSTAR = "unstar"
    NOTE = "note"
    MERGE = "merge"
    SPLIT = "split"
    ADD = "add"
    DOCUMENT_DATE = "document-date"
    ORIGIN = "origin"
    UNDO = "undo"


class DocumentKey(Struct, frozen=True, omit_defaults=True):
    """Knows a document again. `digest` is of all its words, and `sketch` of a few sentences.

    `date` is left out if it came from the file's name, which may change.
    """

    id: str
    digest: str
    sketch: str
    date: datetime.date | None = None


class Shown(Struct, frozen=True, omit_defaults=True):
    """An entry as the person saw or wrote it. `unreviewed` is a hash of the machine's own entry."""

    phrase: Annotated[str, Meta(max_length=MAX_TEXT)]
    status: Status = Status.FACT
    when: Dates | None = None
    unreviewed: str = ""


class Place(Struct, frozen=True, omit_defaults=True):
    """`words` in a document, with the rest of their sentence. Without any, the document itself.

    `start` is their offset. If the sentence occurs several times, `is_repeated` says so, and the
    text that leads up to it and trails it tells which is meant. `time` tells apart the entries of
    one word ("won in 1990 and 1995"). `added` is the decision that made the entry, if one did.
    """

    document: DocumentKey
    before: str = ""
    words: str = ""
    after: str = ""
    start: Annotated[int, Meta(ge=0)] = 0
    lead: str = ""
    trail: str = ""
    is_repeated: bool = False
    time: str | None = None
    added: str | None = None


class Decision(Struct, frozen=True, omit_defaults=True):
    """One thing that a person did, at a moment, to the entry that is told in `places`.

    `when`, `text` and `status` are the new values; for an origin, `text` is its name. A new date
    that is `alone` moves no other entry. An addition is `alone` if its words already told another.
    """

    id: str
    at: Annotated[datetime.datetime, Meta(tz=True)]
    action: Action
    by: str = ""
    when: Dates | None = None
    text: Annotated[str, Meta(max_length=MAX_TEXT)] = ""
    status: Status | None = None
    alone: bool = False
    undoes: str | None = None
    shown: Shown | None = None
    places: tuple[Place, ...] = ()

    def __post_init__(self) -> None:
        for name in _NEEDS.get(self.action, ("places", "shown")):
            if not getattr(self, name):
                raise ValueError(f"a decision to {self.action} needs `{name}`")
        if self.action in (Action.DOCUMENT_DATE, Action.ORIGIN):
            assert self.when is not None
            self.when.single_day()

    def line(self) -> bytes:
        return msgspec.json.encode(self) + b"\n"

    def describe(self) -> str:
        """Such as "Rejected “The mill closed”"."""
        when = self.when.as_when().label if self.when else "no date"
        subject = f"“{self.shown.phrase}”" if self.shown else ""
        name = self.places[0].document.id.rpartition("/")[2] if self.places else ""
        return _DESCRIPTIONS[self.action].format(
            it=subject, when=when, text=self.text, status=self.status, document=name
        )


_NEEDS = {
    Action.REWORD: ("places", "shown", "text"),
    Action.NOTE: ("places", "shown", "text"),
    Action.STATUS: ("places", "shown", "status"),
    Action.DOCUMENT_DATE: ("places", "when"),
    Action.ORIGIN: ("places", "when", "text"),
    Action.UNDO: ("undoes",),
}
_DESCRIPTIONS = {
    Action.ACCEPT: "Accepted {it}",
    Action.REJECT: "Rejected {it}",
    Action.DATE: "Dated {it}: {when}",
    Action.REWORD: "Reworded {it} as “{text}”",
    Action.STATUS: "Marked {it} as {status}",
    Action.STAR: "Starred {it}",
    Action.UNSTAR: "Took the star off {it}",
    Action.NOTE: "Noted on {it}: {text}",
    Action.MERGE: "Merged another entry into {it}",
    Action.SPLIT: "Split a source off {it}",
    Action.ADD: "Added {it}: {when}",
    Action.DOCUMENT_DATE: "Dated the document {document}: {when}",
    Action.ORIGIN: "Dated {text} in {document}: {when}",
    Action.UNDO: "Undid a decision",
}


class Log(NamedTuple):
    """A file's `decisions` in the order they were made, and a warning for each unreadable line."""

    decisions: list[Decision]
    warnings: list[str]


def read_log(text: str, known: Log | None = None, start: int = 0) -> Log:
    """Raises `InputError` if this is not a review file, or is one of a later version.

    If the lines before the offset `start` were read before, `known` is what they gave.
    """
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"a review file may have at most {MAX_CHARACTERS:,} characters")
    found = {decision.id: decision for decision in known.decisions} if known else {}
    warnings, has_header = list(known.warnings) if known else [], known is not None
    for line, value in _values(text[start:], text.count("\n", 0, start) + 1):
        if isinstance(value, dict) and REVIEW_KEY in value:
            has_header = True
            if value[REVIEW_KEY] != VERSION:
                raise InputError(
                    f"the review file has version {repr(value[REVIEW_KEY])[:20]}, "
                    f"and this tlink reads version {VERSION}: upgrade tlink"
                )
            continue
        try:
            decision = msgspec.convert(value, Decision)
            found.setdefault(decision.id, decision)
        except msgspec.ValidationError as error:
            cause = "it is cut short, or is not JSON" if value is None else str(error)[:200]
            warnings.append(f"line {line} of the review file was passed over: {cause}")
    if warnings and not (has_header or found):
        raise InputError(f"this is not a review file, which begins with {HEADER.strip()}")
    return Log(sorted(found.values(), key=lambda each: (each.at, each.id)), warnings)


def in_force(decisions: Sequence[Decision]) -> list[Decision]:
    """Of decisions in the order they were made, those that are not undone."""
    undone = undoings(decisions)
    return [each for each in decisions if each.action is not Action.UNDO and each.id not in undone]


def undoings(decisions: Sequence[Decision]) -> dict[str, str]:
    """By the id of a decision that is undone, the id of its undoing. That can be undone in turn."""
    undone: dict[str, str] = {}
    for decision in reversed(decisions):
        if decision.action is Action.UNDO and decision.undoes and decision.id not in undone:
            undone[decision.undoes] = decision.id
    return undone


def _values(text: str, first_line: int) -> Iterator[tuple[int, object]]:
    """Each JSON value with its line's number, and None for a line that holds none."""
    decoder = json.JSONDecoder()
    for number, line in enumerate(text.split("\n"), first_line):
        # Joining a file that lacks its last line's end puts two values on a line.
        at = 0
        while (gap := _GAP.match(line, at)) and gap.end() < len(line):
            try:
                value, at = decoder.raw_decode(line, gap.end())
            except (ValueError, RecursionError):
                value, at = None, len(line)
            yield number, value
