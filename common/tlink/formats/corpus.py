"""Reading a corpus, whatever its format."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tlink.document import Document
from tlink.document.failures import raising_failures
from tlink.formats.corpora import brat, dense, inception, matres, tempeval2, timeml
from tlink.formats.corpora.cat import from_cat
from tlink.formats.corpora.conllu import read_conllu
from tlink.formats.corpora.merge import document_name, merge_documents
from tlink.formats.folders import walk
from tlink.formats.json_values import JSON_OPENING
from tlink.formats.jsonl import read_jsonl
from tlink.formats.notes import Notes
from tlink.formats.tables import sentence_sheet, sheet
from tlink.formats.text import Lines, decode, opening_text
from tlink.formats.xml import parse_xml
from tlink.runtime.errors import InputError, NotFoundError

_FORMATS = (
    "TimeML, TempEval, MATRES, CAT XML, brat, INCEpTION's XMI or TSV, JSON Lines, CoNLL-U, "
    "a labelling sheet or .txt"
)
_LISTS = {"dense": dense.read_dense, "matres": matres.read_matres}
"""Lists of links between the events and times of TimeML files."""
_ANNOTATED = {"xml", "tempeval2", "brat", "webanno", *_LISTS}
_BY_SUFFIX = {
    ".tml": "xml",
    ".xmi": "xml",
    ".ann": "brat",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".conllu": "conllu",
    **dict.fromkeys(sheet.SUFFIXES, "sheet"),
}
_BY_OPENING = {
    "xml": re.compile(r"(?s)^(?=<).*?<(?:TimeML|TempEval|xmi:XMI|Document\s[^>]*doc_name)\b"),
    "jsonl": JSON_OPENING,
    "dense": dense.ROW,
    "matres": matres.ROW,
}
EXCLUDED = "excluded documents"
_COMMENT = re.compile(r"(?<!\S)#[^\r\n]*")
_NOTICE = re.compile(r"(?i)readme|licen[sc]e|copying")


@dataclass(slots=True)
class Corpus(Notes):
    """Documents, and notes on reading them. `files` gives the file of each TimeML document."""

    documents: list[Document] = field(default_factory=list)
    files: dict[str, Path] = field(default_factory=dict)


def read_corpus(paths: Iterable[str | Path], exclude: Collection[str] = ()) -> Corpus:
    """The documents in these files and folders, each once, less those named in `exclude`."""
    corpus, names = Corpus(), {document_name(name) for name in exclude}
    given = list(map(Path, paths))
    sources = [_sources(path, corpus) for path in given]
    # MATRES orders events by their starts, so its links must not be mixed with TimeML's own.
    lists = (path for group in sources for path, kind in group.items() if kind == "matres")
    only_texts = {name for path in lists for name in matres.listed_names(path)}

    def documents(group: dict[Path, str]) -> Iterator[Document]:
        others = [path for other in sources if other is not group for path in other]
        listed = set(only_texts)
        # A list of links comes first, and stands in for the links of the files beside it.
        for path, kind in sorted(group.items(), key=lambda source: source[1] not in _LISTS):
            if path.stem in listed:
                continue
            for document in _read(path, kind, corpus, others):
                if kind in _LISTS:
                    listed.add(document.id)
                if names.isdisjoint(map(document_name, (document.id, path.name))):
                    yield document
                else:
                    corpus.skip(EXCLUDED)

    corpus.documents = merge_documents(map(documents, sources), corpus)
    if sources and not corpus.documents:
        cause = "every document is excluded" if corpus.skipped[EXCLUDED] else "there is no document"
        raise InputError(f"{', '.join(map(str, given))}: {cause}")
    return corpus


def read_exclusions(path: str | Path) -> set[str]:
    """The document names in a file: one a line, or a table's cells. `#` starts a comment."""
    text = _COMMENT.sub("", decode(Path(path).read_bytes(), str(path)))
    # A name may hold a comma itself, so the whole line counts too.
    names = (*text.splitlines(), *re.split(r"[,;\t\r\n]", text))
    return {name.strip(" \t\"',;") for name in names} - {""}


def is_corpus(path: str | Path) -> bool:
    """Whether this is a TimeML or CAT file, a list of links or a TempEval-2 folder."""
    return _format(Path(path)) in _ANNOTATED


def _format(path: Path) -> str | None:
    if path.is_dir():
        return "tempeval2" if (path / tempeval2.TOKENS).is_file() else None
    if (suffix := path.suffix.lower()) in _BY_SUFFIX and suffix != ".tsv":
        return _BY_SUFFIX[suffix]
    if not path.is_file():
        return None
    with path.open("rb") as file:
        start = opening_text(file)
    if suffix == ".tsv":
        return "webanno" if inception.TSV_OPENING.search(start) else "sheet"
    found = (kind for kind, pattern in _BY_OPENING.items() if pattern.search(start))
    return next(found, "text" if suffix in (".txt", ".text") else None)


def _sources(path: Path, notes: Notes) -> dict[Path, str]:
    """The files and TempEval-2 folders to read, each with its format."""
    if not path.exists():
        raise NotFoundError(f"{path}: there is no such file or folder")
    if path.suffix == ".tab" and _format(path.parent):
        path = path.parent
    if kind := _format(path):
        return {path: kind}
    if not path.is_dir():
        raise InputError(f"{path}: this is not {_FORMATS}")
    found = {file: _format(file) for file in walk(path, is_whole=_format)}
    annotated = not _ANNOTATED.isdisjoint(found.values())
    sources = {
        file: kind
        for file, kind in found.items()
        if kind and not _is_about_the_corpus(file, kind, annotated=annotated)
    }
    if not sources:
        raise InputError(f"{path}: no file in this folder is {_FORMATS}")
    texts = sum(file.with_suffix(".txt") in found for file in sources if sources[file] == "brat")
    notes.skip("files that are not part of a corpus", len(found) - len(sources) - texts)
    return sources


def _is_about_the_corpus(file: Path, kind: str, *, annotated: bool) -> bool:
    """Beside annotated files, texts, tables and .json files are notes, lists and settings."""
    beside = kind in ("text", "sheet") or file.suffix.lower() == ".json"
    return (annotated and beside) or bool(_NOTICE.match(file.name))


def _read(path: Path, kind: str, corpus: Corpus, others: list[Path]) -> Iterable[Document]:
    match kind:
        case "sheet" if sentence_sheet.holds_sentences(path):
            return sentence_sheet.read_sentences(path, corpus.skipped)
        case "sheet":
            return sheet.read_sheet(path, corpus.skipped)
        case "brat":
            return [brat.read_brat(path, corpus)]
        case "webanno":
            return [inception.read_webanno(path, corpus)]
        case "tempeval2":
            return tempeval2.read_tempeval2(path, corpus)
        case "dense" | "matres":
            beside = (file for file in walk(path.parent) if file.suffix.lower() == ".tml")
            return _LISTS[kind](path, [*others, *beside], corpus)
        case "xml":
            root = parse_xml(path.read_bytes(), str(path))
            if root.tag.endswith("}XMI"):
                return [inception.from_xmi(root, path, corpus)]
            if root.tag == "Document":
                return [from_cat(root, path, corpus)]
            document = timeml.from_timeml(root, path, corpus)
            corpus.files.setdefault(document.id, path)
            return [document]
        case "jsonl":
            with path.open("rb") as file:
                lines = Lines(file, str(path))
                return list(raising_failures(read_jsonl(lines, str(path), notes=corpus)))
    text = decode(path.read_bytes(), str(path))
    return read_conllu(text, str(path)) if kind == "conllu" else [Document(str(path), text)]
