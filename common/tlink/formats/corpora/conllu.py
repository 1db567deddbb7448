"""CoNLL-U, the format of the Universal Dependencies treebanks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tlink.document import Document, Sentence
from tlink.runtime.errors import InputError

_COLUMNS = 10
_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:\s+id\s*=\s*(.*))?")


@dataclass
class _Block:
    """The comments and rows of one sentence."""

    line: int
    comments: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)


def read_conllu(text: str, name: str) -> Iterator[Document]:
    """One document for each `# newdoc`, with its text spelled out from the words.

    `name` is used in messages, and as the id of sentences that precede any `# newdoc`.
    """
    identifier, length, count = name, 0, 0
    parts: list[str] = []
    sentences: list[Sentence] = []
    for block in _blocks(text, name):
        for opening in filter(None, map(_NEW_DOCUMENT.match, block.comments)):
            if sentences:
                yield Document(identifier, "".join(parts), sentences=sentences)
            count += 1
            identifier, length, parts, sentences = opening[1] or f"{name}#{count}", 0, [], []
        if sentences:
            paragraph = any(comment.startswith("# newpar") for comment in block.comments)
            parts.append("\n\n" if paragraph else " ")
            length += len(parts[-1])
        spelled, sentence = _sentence(block, length, name)
        parts.append(spelled)
        length += len(spelled)
        sentences.append(sentence)
    if sentences:
        yield Document(identifier, "".join(parts), sentences=sentences)


def _blocks(text: str, name: str) -> Iterator[_Block]:
    block = _Block(1)
    for number, line in enumerate([*re.split(r"\r\n|[\r\n]", text), ""], start=1):
        if line.startswith("#"):
            block.comments.append(line.strip())
        elif line.strip():
            row = line.strip().split("\t")
            if len(row) != _COLUMNS or not all(row):
                raise InputError(
                    f"{name}, line {number}: a CoNLL-U word has {_COLUMNS} non-empty columns "
                    f"separated by tabs, and this line has {sum(map(bool, row))}"
                )
            block.rows.append(row)
        elif block.rows:
            yield block
            block = _Block(number + 1)


def _sentence(block: _Block, offset: int, name: str) -> tuple[str, Sentence]:
    rows = [row for row in block.rows if row[0].isdecimal()]
    if not rows or [row[0] for row in rows] != [str(n + 1) for n in range(len(rows))]:
        raise InputError(f"{name}, sentence at line {block.line}: word ids must run 1, 2, 3, ...")
    unspaced = {row[0] for row in rows if "SpaceAfter=No" in row[9]}
    for row in block.rows:
        if token := re.fullmatch(r"(\d{1,4})-(\d{1,4})", row[0]):
            last = int(token[2]) + ("SpaceAfter=No" in row[9])
            unspaced.update(map(str, range(int(token[1]), last)))

    spelled, sentence = "", Sentence([row[1] for row in rows], [], [])
    for row in rows:
        sentence.starts.append(offset + len(spelled))
        sentence.ends.append(offset + len(spelled) + len(row[1]))
        spelled += row[1] if row[0] in unspaced or row is rows[-1] else row[1] + " "
    if all(row[6].isdecimal() and len(row[6]) < 6 and int(row[6]) <= len(rows) for row in rows):
        sentence.lemmas, sentence.upos, sentence.xpos, sentence.deprels = (
            [row[column] for row in rows] for column in (2, 3, 4, 7)
        )
        sentence.heads = [int(row[6]) - 1 for row in rows]
    return spelled, sentence


def write_conllu(document: Document) -> str:
    """A parsed document as CoNLL-U."""
    lines = [f"# newdoc id = {_one_line(document.id)}"] if document.sentences else []
    for number, sentence in enumerate(document.sentences, start=1):
        lines.append(f"# sent_id = {'_'.join(document.id.split())}-{number}")
        lines.append(f"# text = {_one_line(document.text[sentence.start : sentence.end])}")
        for index, word in enumerate(sentence.words):
            unspaced = sentence.starts[index + 1 : index + 2] == [sentence.ends[index]]
            columns = (
                str(index + 1),
                _one_line(word),
                _one_line(sentence.lemmas[index]),
                sentence.upos[index],
                sentence.xpos[index],
                "_",
                str(sentence.heads[index] + 1),
                sentence.deprels[index],
                "_",
                "SpaceAfter=No" if unspaced else "_",
            )
            lines.append("\t".join(columns))
        lines.append("")
    return "".join(line + "\n" for line in lines)


def _one_line(text: str) -> str:
    return " ".join(text.split())
