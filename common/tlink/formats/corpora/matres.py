"""MATRES's list of links between verbs, whose numbers are those of TempEval-3's event instances."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from tlink.document import Document
from tlink.formats.corpora.dense import listed_files
from tlink.formats.corpora.links import CorpusLink, attach_links
from tlink.formats.corpora.tabs import read_rows
from tlink.formats.corpora.timeml import events_of_instances, from_timeml
from tlink.formats.notes import Notes
from tlink.formats.xml import parse_xml

ROW = re.compile(
    r"(?i)[\t,;]\"?\d+\W{1,3}\d+\W{1,3}(?:before|after|equal|vague)[\" ]*(?:[\t\r\n]|$)"
)
"""Also finds a list that has been given a title or commas, which is then refused, not ignored."""


def listed_names(path: Path) -> set[str]:
    """The documents that the list has links for."""
    return {row[0] for _, row in read_rows(path, 6)}


def read_matres(path: Path, texts: Iterable[Path], notes: Notes | None = None) -> list[Document]:
    """The listed documents with the list's links alone. EQUAL, for equal starts, is OVERLAP."""
    rows = defaultdict(list)
    for _, (name, _, _, source, target, label) in read_rows(path, 6):
        relation = "SIMULTANEOUS" if label.upper() == "EQUAL" else label
        rows[name].append((f"ei{source}", relation, f"ei{target}"))
    documents = []
    for name, file in listed_files(path, rows, texts).items():
        root = parse_xml(file.read_bytes(), str(file))
        events = events_of_instances(root)
        links = [
            CorpusLink(events.get(a, a), label, events.get(b, b)) for a, label, b in rows[name]
        ]
        documents.append(from_timeml(root, file, Notes()))
        attach_links(documents[-1], links, notes or Notes())
    return documents
