"""The text of each size, from every genre of the pool."""

import datetime
import re
from functools import cache
from itertools import pairwise

from benchmarks.genres import documents_in, pool_files
from benchmarks.news import articles, sentences
from tlink.document import Document

SIZES = {
    "sentence": "One sentence",
    "article": "One article",
    "book": "A book",
    "documents": "2,000 short documents",
}
_DATE = datetime.date(2025, 3, 22)
_EVERY = 10


@cache
def dated_pool(every: int) -> list[Document]:
    """One file in `every`, as plain text with a date."""
    documents = documents_in(pool_files(every))
    return [Document(str(n), d.text, d.date or _DATE) for n, d in enumerate(documents)]


@cache
def texts(size: str) -> list[Document]:
    """The book and the 2,000 documents are each the whole text once, since caches love repeats."""
    documents = dated_pool(_EVERY)
    match size:
        case "sentence":
            return [next(s for s in sentences(documents) if re.search(r" on \w+day", s.text))]
        case "article":
            return [min(documents, key=lambda document: abs(len(document.text) - 4000))]
        case "book":
            return [book(documents)]
    pieces = sentences(documents)
    cuts = [number * len(pieces) // 2000 for number in range(2001)]
    return [book(pieces[start:end], str(start)) for start, end in pairwise(cuts)]


def warm_up_text() -> list[Document]:
    """As little as every feature accepts, and none of the text above."""
    return sentences(articles(8))


def book(documents: list[Document], name: str = "book") -> Document:
    return Document(name, "\n\n".join(document.text for document in documents), documents[0].date)
