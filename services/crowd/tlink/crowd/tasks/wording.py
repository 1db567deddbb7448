"""How a question is put, on the page and on the platforms alike."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from tlink.protocols.tasks import NONE, TEMPLATES, Answer, Item, Kind, Span

_WORD = re.compile(r"\w+(?:[-.,:/]\w+)*")
_CONTEXT_WORDS = 3


class Choice(NamedTuple):
    """`sentence` quotes the event and the time, so that no one has to recall a direction."""

    label: str
    sentence: str


CHOICES = (
    Choice("BEFORE", "{event} happens before {time}"),
    Choice("OVERLAP", "{event} happens at or during {time}"),
    Choice("AFTER", "{event} happens after {time}"),
    Choice("NOT-RELATED", "Not related: there is no way to tell which comes first"),
    Choice("BAD-SENTENCE", "Bad sentence: it is garbled, or a highlight is wrong"),
)


def quote(item: Item, span: Span | None) -> str:
    return item.text[span.start : span.end] if span else ""


def in_words(item: Item, answer: Answer) -> str:
    """An answer as people would say it, with spans quoted."""
    if item.event or answer == (NONE,):
        return "; ".join(answer)
    return "; ".join(quote(item, Span.from_label(label)) for label in answer)


def pieces(item: Item) -> list[tuple[str, str]]:
    """The sentence in pieces, each with its role: event, time, candidate or none."""
    marks = [(span, role) for span, role in ((item.event, "event"), (item.time, "time")) if span]
    marks += [(span, "candidate") for span in item.candidates]
    cuts = {0, len(item.text)}.union(*((span.start, span.end) for span, _ in marks))
    return [
        (item.text[start:end], next((r for s, r in marks if s.start <= start < s.end), ""))
        for start, end in pairwise(sorted(cuts))
    ]


def context(item: Item, span: Span) -> tuple[str, str]:
    """A few words from each side, which tell two occurrences of a word apart."""
    before, after = item.text[: span.start].split(" "), item.text[span.end :].split(" ")
    return " ".join(before[-_CONTEXT_WORDS - 1 :]), " ".join(after[: _CONTEXT_WORDS + 1])


def words(item: Item) -> list[tuple[str, str]]:
    """The sentence in pieces, each word with its span's label."""
    found, place = [], 0
    for word in _WORD.finditer(item.text):
        found += [(item.text[place : word.start()], ""), (word[0], Span(*word.span()).label)]
        place = word.end()
    return [*found, (item.text[place:], "")]


def highlighted(kind: Kind, labels: Iterable[str]) -> list[str]:
    """The spans that highlighted words make: a time runs over neighbours, an event is one word."""
    spans: list[Span] = []
    for span in sorted(map(Span.from_label, labels)):
        if kind is Kind.TIMES and spans and span.start - spans[-1].end <= len(", "):
            span = Span(spans.pop().start, span.end)
        spans.append(span)
    return [span.label for span in spans]


_TEMPLATES = Environment(
    loader=PackageLoader("tlink.crowd.tasks"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals.update(
    {function.__name__: function for function in (quote, in_words, pieces, context, words)},
    CHOICES=CHOICES,
    TEMPLATES=TEMPLATES,
)


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)


def macro(name: str, *arguments: object) -> str:
    """One part of a question, as HTML."""
    return str(getattr(_TEMPLATES.get_template("question.html").module, name)(*arguments)).strip()
