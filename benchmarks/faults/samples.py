"""Small inputs that need no corpus."""

import datetime

from tests.stack import ROOT
from tlink.document import Document, Event, Link, Relation, Time
from tlink.protocols.items import Item, ItemSpan

DATE = datetime.date(2024, 3, 13)
ARTICLE = (ROOT / "examples/article.txt").read_text(encoding="utf-8")

_VERBS = ("opened", "closed", "burned", "flooded", "moved", "failed", "grew", "changed")
_PREPOSITIONS = {"before": Relation.BEFORE, "in": Relation.OVERLAP, "after": Relation.AFTER}


def article(number: int) -> Document:
    """No two have the same text, so that a cache without bounds would show."""
    return Document(f"article-{number}", f"Depot {number} opened in 1994.\n\n{ARTICLE}", DATE)


def labelled(number: int) -> Document:
    verb, (preposition, relation) = _VERBS[number % 8], list(_PREPOSITIONS.items())[number % 3]
    year = str(1900 + number % 100)
    text = f"Mill {number} {verb} {preposition} {year}."
    event, time = text.index(verb), text.rindex(year)
    return Document(
        f"mill-{number}",
        text,
        DATE,
        events=[Event("e1", event, event + len(verb), verb)],
        times=[Time("t1", time, time + 4, year)],
        links=[Link("e1", "t1", relation)],
    )


def item(number: int) -> Item:
    document = labelled(number)
    event, time = (ItemSpan(m.start, m.end) for m in (*document.events, *document.times))
    return Item(document.id, document.text, DATE, event, time)
