"""INCEpTION's and WebAnno's exports: UIMA CAS XMI, and WebAnno TSV 3.

Both count in UTF-16 units. A relation reads from its governor to its dependent, as its arrow does.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from tlink.document import Document
from tlink.formats.corpora.standoff import (
    MarkedRelation,
    MarkedSpan,
    code_point_offsets,
    standoff_document,
)
from tlink.formats.notes import Notes
from tlink.formats.text import decode
from tlink.formats.xml import Element
from tlink.runtime.errors import InputError, LimitError

TSV_OPENING = re.compile(r"^\"?#FORMAT=WebAnno TSV 3")
_XMI_ID = "{http://www.omg.org/XMI}id"
_NOT_FEATURES = {_XMI_ID, "sofa", "begin", "end", "Governor", "Dependent"}
_OWN_LAYERS = re.compile(r"custom|NamedEntity")
_OTHER_LAYERS = re.compile(r"dkpro|uima")  # sentences, words, lemmas and the like
_TOKEN = re.compile(r"(\d+-\d+(?:\.\d+)?)\t(\d{1,9})-(\d{1,9})\t[^\t]*\t?(.*)")
_NUMBERED = re.compile(r"(?s)(.*?)(?:(?<!\\)\[(\d+)(?:_(\d+))?\])?")
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
_LONGEST_TEXT = 10_000_000


def from_xmi(root: Element, path: Path, notes: Notes) -> Document:
    """Reads a document from the root of a UIMA CAS XMI file."""
    texts = root.xpath("*[local-name()='Sofa']/@sofaString", smart_strings=False)
    if not texts:
        raise InputError(f"{path}: this XMI file holds no text")
    offsets, spans, relations = code_point_offsets(texts[0]), [], []
    for element in root.iterchildren(etree.Element):
        layer, features = etree.QName(element).localname, dict(element.attrib)
        if "end" not in features or not _is_annotation(element.tag):
            continue
        own = {name: value for name, value in features.items() if name not in _NOT_FEATURES}
        names = [layer, *own.values()]
        if "Governor" in features:
            relations.append(
                MarkedRelation(features["Governor"], names, features.get("Dependent", ""))
            )
        elif features.get("begin", "0") != features["end"]:  # else it is about the whole document
            start, end = (_offset(features.get(s, "0"), offsets, path) for s in ("begin", "end"))
            spans.append(MarkedSpan(features.get(_XMI_ID, ""), start, end, names, own))
    titles = root.xpath("*[local-name()='DocumentMetaData']/@documentTitle", smart_strings=False)
    return standoff_document(titles[0] if titles else path.stem, texts[0], spans, relations, notes)


class _Layer(NamedTuple):
    """`kind` is SP for spans, RL for relations or CH for chains. `columns` are its cells."""

    kind: str
    type: str
    features: list[str]
    columns: slice

    @property
    def name(self) -> str:
        return self.type.rpartition(".")[2]

    def entries(self, cells: list[str]) -> Iterator[list[str]]:
        """Each annotation on a word, with a value for each feature."""
        stacked = [re.split(r"(?<!\\)\|", cell) for cell in cells[self.columns]]
        for place in range(len(stacked[0]) if stacked and stacked[0] not in (["_"], [""]) else 0):
            yield [values[place] if place < len(values) else "*" for values in stacked]


def read_webanno(path: Path, notes: Notes) -> Document:
    """Reads a document from a WebAnno TSV 3 file."""
    lines = re.split(r"\r\n?|\n", decode(path.read_bytes(), str(path)))
    layers = list(_layers(lines))
    text, rows = _text_and_rows(lines, max((each.columns.stop for each in layers), default=0), path)
    offsets, spans, relations, ids = code_point_offsets(text), dict[str, MarkedSpan](), [], {}
    for row in rows:
        start, end = (_offset(side, offsets, path) for side in row.group(2, 3))
        for layer in layers:
            for values in layer.entries(row[4].split("\t")):
                parts = [_NUMBERED.fullmatch(value) for value in values]
                plain = [_unescaped(part[1]) for part in parts if part]
                first, last = parts[0], parts[-1]
                assert first and last  # the pattern matches any text
                if layer.kind == "RL":
                    base = layer.features[-1].removeprefix("BT_")
                    ends = (base, last[1], last[2] or "0"), (base, row[1], last[3] or "0")
                    relations.append((ends, [layer.name, *plain[:-1]]))
                    continue
                key = f"{layer.name}[{first[2]}]" if first[2] else f"{layer.name}@{row[1]}"
                features = dict(zip(layer.features, plain, strict=False))
                names = [layer.name, *(value for value in plain if value != "*")]
                span = spans.setdefault(key, MarkedSpan(key, start, end, names, features))
                spans[key] = span._replace(start=min(start, span.start), end=max(end, span.end))
                ids[layer.type, row[1], first[2] or "0"] = key
    related = [
        MarkedRelation(ids.get(a, a[1]), names, ids.get(b, b[1])) for (a, b), names in relations
    ]
    # A project's export has a folder for each text, and in it a file for each annotator.
    name = path.parent.name if path.parent.suffix.lower() == ".txt" else path.stem
    return standoff_document(name, text, spans.values(), related, notes)


def _text_and_rows(lines: list[str], columns: int, path: Path) -> tuple[str, list[re.Match[str]]]:
    """The file keeps only the sentences, so the gaps between them become spaces or line breaks."""
    units, sentence, rows = bytearray(), list[str](), []
    for number, line in enumerate(lines, 1):
        place = f"{path}, line {number}"
        if line.startswith("#Text="):
            sentence.append(_unescaped(line.removeprefix("#Text=")))
        elif row := _TOKEN.fullmatch(line.strip(" ")):
            if int(row[3]) > _LONGEST_TEXT:
                raise LimitError(f"{place}: an offset may be {_LONGEST_TEXT:,} at most")
            if row[4].count("\t") + 1 < columns:
                raise InputError(f"{place}: a column is missing from this row")
            if sentence:
                if not 0 <= (gap := int(row[2]) - len(units) // 2) <= int(row[3]):
                    raise InputError(f"{place}: this sentence overlaps the last one")
                before = " " if gap == 1 else "\n" * gap
                units += (before + "\n".join(sentence)).encode("utf-16-le", "surrogatepass")
                sentence = []
            rows.append(row)
        elif line.strip() and not line.lstrip().startswith("#"):
            raise InputError(f"{place}: this is not a row of WebAnno TSV")
    return units.decode("utf-16-le", "replace"), rows


def _layers(lines: list[str]) -> Iterator[_Layer]:
    column = 0
    for line in lines:
        if header := re.fullmatch(r"#T_(SP|RL|CH)=(.+?)\|?", line.strip()):
            name, *features = header[2].split("|")
            columns = slice(column, column := column + max(len(features), 1))
            if header[1] != "CH" and _is_annotation(name) and (features or header[1] == "SP"):
                yield _Layer(header[1], name, features, columns)


def _is_annotation(type_name: str) -> bool:
    return bool(_OWN_LAYERS.search(type_name) or not _OTHER_LAYERS.search(type_name))


def _offset(written: str, offsets: Sequence[int], path: Path) -> int:
    if not (written.isdecimal() and len(written) < 10 and int(written) < len(offsets)):
        raise InputError(f"{path}: the offset {written[:20]!r} is not within its text")
    return offsets[int(written)]


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text)
