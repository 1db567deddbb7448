"""The texts that the scorer learns from, and those that it is measured on."""

import re
from pathlib import Path

from tlink.document import Document
from tlink.formats.corpus import read_corpus
from training.corpora import DATA

_TEST = set(range(36, 46))
_STORYLINE_TEST = {3, 5, 8, 13, 16, 19, 22, 24, 32, 35, 41}
"""Event StoryLine's test topics are ECB+'s too."""
_DEVELOPMENT = {2, 5, 12, 18, 21, 23, 34, 35}
TOPICS = {
    "training": set(range(1, 46)) - {15, 17} - _TEST - _STORYLINE_TEST - _DEVELOPMENT,
    "development": _DEVELOPMENT - _STORYLINE_TEST,
    "test": _TEST,
}
UNRELATED_GENRES = ("business", "clinical", "court", "incident")
_HELD_OUT = Path(__file__).parents[1] / "chronology" / "labels" / "held-out.tsv"


def ecb_plus(part: str) -> list[Document]:
    """The documents of ECB+'s "training", "development" or "test" topics."""
    topics = DATA / "ecb-plus" / "topics"
    return read_corpus(topics / str(topic) for topic in sorted(TOPICS[part])).documents


def pool_files(genre: str = "*") -> list[Path]:
    """The unlabelled documents of a genre, less those that the dating is measured on."""
    held_out = set(re.findall(r"(?m)^#\t[^\t]*\t([^\t]*)", _HELD_OUT.read_text()))
    paths = sorted(DATA.glob(f"chronologies/pool/{genre}/*"))
    return [path for path in paths if path.relative_to(DATA).as_posix() not in held_out]
