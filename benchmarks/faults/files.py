"""Sound files of each format, and what happens when the commands are given spoiled ones."""

import io
import traceback
from collections.abc import Iterator
from pathlib import Path

import docx
import openpyxl
import orjson
from click.testing import CliRunner

from benchmarks.faults.damage import Damage
from tlink.cli.main import cli
from tlink.document import Document
from tlink.formats.corpora.conllu import write_conllu
from tlink.formats.jsonl import to_record
from tlink.formats.timeml_writer import write_timeml

_JUDGMENTS = [("unit", "worker", "answer")] + [
    (f"u{number % 4}", f"w{number % 3}", ("BEFORE", "AFTER")[number % 5 > 1])
    for number in range(12)
]
_FILES_A_FOLDER = 100


def document_files(document: Document) -> dict[str, bytes]:
    """By suffix. `document` is parsed and has links."""
    text, word_file = document.text, io.BytesIO()
    word = docx.Document()
    word.add_paragraph(text)
    word.save(word_file)
    rows = [("id", "date", "text"), ("a", "2024-03-13", text)]
    head = '<meta property="article:published_time" content="2024-03-13"><title>Mill</title>'
    return {
        "txt": text.encode(),
        "jsonl": orjson.dumps(to_record(document)) + b"\n",
        "tml": write_timeml(document).encode(),
        "conllu": write_conllu(document).encode(),
        "html": f"<html><head>{head}</head><body><article><p>{text}</p></article></html>".encode(),
        "eml": f"Date: Wed, 13 Mar 2024 09:00:00 +0000\nSubject: Mill\n\n{text}".encode(),
        "pdf": _pdf(text),
        "docx": word_file.getvalue(),
        "csv": _csv(rows),
        "xlsx": _xlsx(rows),
    }


def judgment_files() -> dict[str, bytes]:
    header, *rows = _JUDGMENTS
    records = [dict(zip(header, row, strict=True)) for row in rows]
    turk = [("HITId", "WorkerId", "Answer.relation", "AssignmentStatus")]
    choices = {"from_name": "relation", "type": "choices", "value": {"choices": ["BEFORE"]}}
    studio = [
        {"id": 1, "data": {"text": "a"}, "annotations": [{"completed_by": 2, "result": [choices]}]}
    ]
    return {
        "csv": _csv(_JUDGMENTS),
        "mturk.csv": _csv(turk + [(*row, "Approved") for row in rows]),
        "xlsx": _xlsx(_JUDGMENTS),
        "jsonl": b"\n".join(map(orjson.dumps, records)),
        "json": orjson.dumps(studio),
    }


def run_spoiled(folder: Path, damage: Damage, document: Document, count: int) -> Iterator[str]:
    """Gives the commands `count` spoiled files, and describes each crash."""
    documents, judgments = document_files(document), judgment_files()
    corpora = {suffix: documents[suffix] for suffix in ("tml", "jsonl", "conllu")}

    def spoiled(sound: dict[str, bytes], place: Path, number: int) -> Path:
        suffix = damage.chance.choice(list(sound))
        place.mkdir(parents=True, exist_ok=True)
        (path := place / f"{number}.{suffix}").write_bytes(damage.data(sound[suffix]))
        return path

    for number in range(count // 4):
        yield from _crash("crowd", "score", spoiled(judgments, folder / "judgments", number))
        yield from _crash("audit", spoiled(corpora, folder / "corpora", number))
    for number in range(count - count // 4 * 2):
        spoiled(documents, folder / f"documents-{number // _FILES_A_FOLDER}", number)
    for place in folder.glob("documents-*"):
        yield from _crash("annotate", place)


def _crash(*arguments: object) -> Iterator[str]:
    command = list(map(str, arguments))
    result = CliRunner().invoke(cli, command)
    if not isinstance(result.exception, SystemExit | None):
        stack = "".join(traceback.format_exception(result.exception, limit=-3))
        yield f"tlink {' '.join(command)}: {stack}"
    for line in result.stderr.splitlines():
        if "bug in tlink" in line or "Traceback" in line:
            yield f"tlink {' '.join(command)}: {line}"


def _csv(rows: list) -> bytes:
    return "".join(",".join(f'"{cell}"' for cell in row) + "\r\n" for row in rows).encode()


def _xlsx(rows: list) -> bytes:
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(out)
    return out.getvalue()


def _pdf(text: str) -> bytes:
    from matplotlib.figure import Figure

    figure, out = Figure(), io.BytesIO()
    figure.text(0, 0.5, text)
    figure.savefig(out, format="pdf", metadata={"CreationDate": None})
    return out.getvalue()
