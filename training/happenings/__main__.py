"""Rebuilds the bundled word table and pair scorer, and scores ECB+'s development topics."""

import argparse
import re

from tlink.api import Annotator, build_timeline
from tlink.chronology.happenings.evaluation import score_happenings
from tlink.chronology.happenings.scorer import SCORER_FILE
from tlink.chronology.happenings.words import WORDS_FILE
from tlink.classifier.evaluation.runs import judged_part
from tlink.document import Document
from training.happenings.data import UNRELATED_GENRES, ecb_plus, pool_files
from training.happenings.fitting import export, fit, labelled_pairs, unrelated_pairs

_MOST_OF_A_GENRE = 60
_FILING = re.compile(r"_\d{4}-.*")


def annotated(part: str) -> list[Document]:
    documents = (judged_part(document, document) for document in ecb_plus(part))
    return list(map(Annotator().annotate, documents))


def unrelated(genre: str) -> list[Document]:
    """Documents that are each about another matter, so with only one filing of a company."""
    files = list({_FILING.sub("", path.name): path for path in pool_files(genre)}.values())
    return build_timeline(files[:: -(-len(files) // _MOST_OF_A_GENRE)]).documents


arguments = argparse.ArgumentParser(prog="python -m training.happenings", description=__doc__)
arguments.add_argument("--words", action="store_true", help="Rebuild the word table first.")
if arguments.parse_args().words:
    from training.happenings.words import build_words

    build_words(WORDS_FILE)
examples = [unrelated_pairs(unrelated(genre)) for genre in UNRELATED_GENRES]
export(fit([labelled_pairs(annotated("training")), *examples]), SCORER_FILE)
print(score_happenings(annotated("development")))
