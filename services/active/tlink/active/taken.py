"""Finds the pairs that are taken: handed out in a sheet or a selection, or labelled in a corpus."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path

import orjson

from tlink.active.candidates import candidates_of
from tlink.batching.parsing import parsed_batches
from tlink.document import Document
from tlink.document.links import LinkKind, links_of
from tlink.formats.corpus import read_corpus
from tlink.formats.folders import entries
from tlink.formats.tables import sheet
from tlink.formats.text import decode, opening_text
from tlink.protocols.parser import DocumentParser
from tlink.protocols.questions import Question
from tlink.runtime.errors import InputError

_SELECTION = re.compile(r'\{.*?"items"\s*:\s*\[', re.DOTALL)


def taken_keys(paths: Iterable[Path], open_parser: Callable[[], DocumentParser]) -> set[str]:
    """The keys of every pair in a sheet or a JSON selection, and of a corpus's labelled pairs."""
    parser = cache(open_parser)
    keys: set[str] = set()
    for path in paths:
        if sheets := _sheets(path):
            keys.update(
                question.key for each in sheets for _, question, _ in sheet.read_pair_rows(each)
            )
        elif path.is_file() and _is_selection(path):
            keys.update(_selected(path))
        else:
            keys.update(labelled_keys(read_corpus([path]).documents, parser(), str(path)))
    return keys


def _sheets(path: Path) -> list[Path]:
    """The path if it is a sheet, or its files if it is a folder of nothing but sheets."""
    files = entries(path) if path.is_dir() else [path]
    return files if all(file.suffix.lower() in sheet.SUFFIXES for file in files) else []


def _is_selection(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_SELECTION.match(opening_text(file)))


def _selected(path: Path) -> list[str]:
    text = decode(path.read_bytes(), str(path))
    try:
        return [Question.from_json(item["question"]).key for item in orjson.loads(text)["items"]]
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: this is not a whole result of `tlink select`") from error


def labelled_keys(corpus: Iterable[Document], parser: DocumentParser, name: str) -> Iterator[str]:
    """The keys of the pairs that people labelled. `name` is the corpus's, for the error."""
    documents = [
        d
        for d in corpus
        if any(k.confidence is None for kind in LinkKind for k in links_of(d, kind))
    ]
    if not documents:
        raise InputError(f"{name}: this holds no labelled or selected pairs to exclude")
    for parsed in chain.from_iterable(parsed_batches(documents, parser, vectors=False)):
        for kind in LinkKind:
            yield from (each.question.key for each in candidates_of(parsed, kind) if each.label)
