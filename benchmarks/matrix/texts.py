"""Text that no bundled model was trained on: news, web pages, e-mail, reviews, talk and papers."""

import datetime
import re
from functools import cache
from itertools import pairwise

from benchmarks.news import articles, sentences
from benchmarks.timeline_accuracy import storyline
from tlink.document import Document
from tlink.formats.corpus import read_corpus
from training.corpora import DATA

SIZES = {
    "sentence": "One sentence",
    "article": "One article",
    "book": "A book",
    "documents": "2,000 short documents",
}
_DATE = datetime.date(2013, 3, 22)


@cache
def unseen() -> list[Document]:
    """The development parts of Event StoryLine and of both treebanks, as raw text."""
    treebanks = DATA.glob("ud-*/dev.conllu")
    documents = storyline(development=True) + read_corpus(sorted(treebanks)).documents
    return [Document(str(n), d.text, d.date or _DATE) for n, d in enumerate(documents)]


@cache
def texts(size: str) -> list[Document]:
    """The book and the 2,000 documents are each the whole text once, since caches love repeats."""
    documents = unseen()
    news = [document for document in documents if document.date != _DATE]
    article = min(news, key=lambda document: abs(len(document.text) - 4000))
    match size:
        case "sentence":
            return [next(s for s in sentences(news[:20]) if re.search(r" on \w+day", s.text))]
        case "article":
            return [article]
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
