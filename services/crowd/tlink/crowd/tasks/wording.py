"""How a question is put, on the page and on the platforms alike."""

import re
from itertools import pairwise
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from tlink.document.ranges import date_range
from tlink.protocols.items import BAD_SENTENCE, UNKNOWN, Answer, Item, ItemSpan
from tlink.protocols.tasks import TEMPLATES

_WORD = re.compile(r"\w+(?:[-.,:/'’]\w+)*")
_CONTEXT_WORDS = 3


class Choice(NamedTuple):
    """An answer that is offered.

    `sentence` quotes the event and the time, so that no one has to recall a direction.
    """

    label: str
    sentence: str


_UNRELATED = Choice("NOT-RELATED", "Not related: there is no way to tell which comes first")
_BAD = Choice(BAD_SENTENCE, "Bad sentence: it is garbled, or a highlight is wrong")
ANOTHER = Choice("ANOTHER", "Another date, which I type below")
"""On a platform, where a choice must be made even if the answer is typed."""


def comparisons(of_events: bool) -> list[Choice]:
    """The answers on an event and a time, or on two events."""
    during = "at the same time as, or during," if of_events else "at or during"
    return [
        Choice("BEFORE", "{event} happens before {time}"),
        Choice("OVERLAP", f"{{event}} happens {during} {{time}}"),
        Choice("AFTER", "{event} happens after {time}"),
        _UNRELATED,
        _BAD,
    ]


def choices(item: Item) -> list[Choice]:
    """The answers that are offered on an item that is not ticked."""
    if item.second:
        return comparisons(of_events=bool(item.other))
    dates = [Choice(option, _date_in_words(option)) for option in item.options]
    return [*dates, Choice(UNKNOWN, "The passage does not say"), _BAD]


def _date_in_words(answer: str) -> str:
    return period.label if (period := date_range(answer)) else answer


def quote(item: Item, span: ItemSpan | None) -> str:
    """The words of a span of the item."""
    return item.text[span.start : span.end] if span else ""


def in_words(item: Item, answer: Answer) -> str:
    """An answer as people would say it, with spans quoted."""
    return "; ".join(item.words_of(answer) or map(_date_in_words, answer))


def pieces(item: Item) -> list[tuple[str, str]]:
    """The sentence in pieces, each with its role: event, time, candidate or none."""
    marks = [(span, role) for span, role in ((item.event, "event"), (item.second, "time")) if span]
    marks += [(span, "candidate") for span in item.candidates]
    cuts = {0, len(item.text)}.union(*((span.start, span.end) for span, _ in marks))
    return [
        (item.text[start:end], next((r for s, r in marks if s.start <= start < s.end), ""))
        for start, end in pairwise(sorted(cuts))
    ]


def context(item: Item, span: ItemSpan) -> tuple[str, str]:
    """A few words from each side, which tell two occurrences of a word apart."""
    before, after = item.text[: span.start].split(" "), item.text[span.end :].split(" ")
    return " ".join(before[-_CONTEXT_WORDS - 1 :]), " ".join(after[: _CONTEXT_WORDS + 1])


def words(item: Item) -> list[tuple[str, str]]:
    """The sentence in pieces, each word with its span's label."""
    found, place = [], 0
    for word in _WORD.finditer(item.text):
        found += [(item.text[place : word.start()], ""), (word[0], ItemSpan(*word.span()).label)]
        place = word.end()
    return [*found, (item.text[place:], "")]


def highlighted_words(item: Item, answer: Answer) -> list[str]:
    """The labels of the words within those spans of an answer that are not candidates."""
    spans = {ItemSpan.from_label(label) for label in answer if ":" in label} - set(item.candidates)
    return [
        ItemSpan(*word.span()).label
        for word in _WORD.finditer(item.text)
        if any(span.start <= word.start() < span.end for span in spans)
    ]


_TEMPLATES = Environment(
    loader=PackageLoader("tlink.crowd.tasks"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals.update(
    {
        function.__name__: function
        for function in (
            quote,
            in_words,
            pieces,
            context,
            words,
            highlighted_words,
            choices,
            comparisons,
        )
    },
    ANOTHER=ANOTHER,
    TEMPLATES=TEMPLATES,
)


def render(template: str, **values: object) -> str:
    """Fills one of the task's templates."""
    return _TEMPLATES.get_template(template).render(values)


def macro(name: str, *arguments: object) -> str:
    """One part of a question, as HTML."""
    return str(getattr(_TEMPLATES.get_template("question.html").module, name)(*arguments)).strip()
