"""Reads labels of any kind: a corpus, or a review file with the documents that it is about."""

from pathlib import Path
from typing import Any

from tlink.api.corpora import Exclusions, load_corpus
from tlink.api.inputs import FilePath, Inputs, flattened
from tlink.api.reporting import Reporter
from tlink.chronology.review.decisions import HEADER
from tlink.formats.corpus import Corpus
from tlink.formats.text import opening_text
from tlink.runtime.errors import InputError, OptionError

_REVIEW_OPENING = HEADER.partition(":")[0]


def load_labels(
    inputs: Inputs,
    review: FilePath | None,
    exclude: Exclusions,
    reporter: Reporter,
    **annotating: Any,
) -> Corpus:
    """Reads a corpus, or the checked entries of reviewed documents as one.

    A review file is `review`, or among the inputs. `annotating` is as for `build_timeline`.
    """
    given = list(flattened(inputs))
    reviews = [Path(each) for each in given if isinstance(each, str) and _is_review(Path(each))]
    others = [each for each in given if not (isinstance(each, str) and Path(each) in reviews)]
    reviews += [Path(review)] if review else []
    if not reviews:
        return load_corpus(given, exclude, reporter)
    if not others:
        raise OptionError(f"{reviews[0]} holds decisions, not text: name the documents too")

    from tlink.api.timelines import build_timeline
    from tlink.chronology.review.file import read_review
    from tlink.chronology.review.labels import labelled_documents

    decisions = "\n".join(map(read_review, dict.fromkeys(reviews)))
    timeline = build_timeline(others, ignored=reviews, trees=False, reporter=reporter, **annotating)
    documents, warnings = labelled_documents(timeline.documents, decisions)
    reporter.warn(*warnings)
    if not documents:
        raise InputError(f"{reviews[0]}: no entry of these documents was accepted or corrected")
    return load_corpus(documents, exclude, reporter)


def _is_review(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return opening_text(file).replace(" ", "").startswith(_REVIEW_OPENING)
