"""TimeBank-Dense's list of links, whose ids are those of TimeBank's TimeML files."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from tlink.document import Document
from tlink.formats.corpora.links import CorpusLink, attach_links
from tlink.formats.corpora.tabs import read_rows
from tlink.formats.corpora.timeml import read_timeml
from tlink.formats.notes import Notes
from tlink.runtime.errors import InputError

ROW = re.compile(r"(?i)[\t,;]\"?[et]\d+\W{1,3}[et]\d+\W{1,3}(?:ii|[abisv])[\" ]*[\t\r\n]")
"""Also finds a list that has been given a title or commas, which is then refused, not ignored."""
_LABELS = {
    "b": "BEFORE",
    "a": "AFTER",
    "i": "INCLUDES",
    "ii": "IS_INCLUDED",
    "s": "SIMULTANEOUS",
    "v": "VAGUE",
}


def read_dense(path: Path, texts: Iterable[Path], notes: Notes | None = None) -> list[Document]:
    """The listed documents with the list's links alone, each from its first file in `texts`."""
    statements = defaultdict(list)
    for _, (name, source, target, label) in read_rows(path, 4):
        statements[name].append(CorpusLink(source, _LABELS.get(label.lower(), label), target))
    documents = []
    for name, file in listed_files(path, statements, texts).items():
        documents.append(read_timeml(file))
        attach_links(documents[-1], statements[name], notes or Notes())
    return documents


def listed_files(path: Path, names: Collection[str], texts: Iterable[Path]) -> dict[str, Path]:
    """The first of `texts` for each of the documents that the list at `path` names."""
    files = {file.stem: file for file in reversed(list(texts))}
    if missing := next((name for name in names if name not in files), None):
        raise InputError(
            f"{path}: this list has no texts, and {missing}.tml was not found; "
            "put its corpus's TimeML files in its folder, or name their folder too"
        )
    return {name: files[name] for name in names}
