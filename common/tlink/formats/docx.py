"""Word documents."""

import datetime
from io import BytesIO

import docx
from docx.oxml.ns import qn

from tlink.formats.extract import Extract
from tlink.formats.zips import open_zip

MAX_UNPACKED_BYTES = 256 << 20
# python-docx's template carries this date, and so does every file that a script makes from it.
_TEMPLATE_CREATED = datetime.datetime(2013, 12, 23, 23, 15, tzinfo=datetime.UTC)
# Text boxes are stored twice, and text that was moved is kept in its old place too.
_RUNS = ".//w:r[not(ancestor::*[local-name()='Fallback' or local-name()='moveFrom'])]"


def read_docx(content: bytes, name: str) -> Extract:
    """The paragraphs of the body, its tables and its text boxes, with tracked changes accepted."""
    file = BytesIO(content)
    with open_zip(file, name, ".docx document", MAX_UNPACKED_BYTES):
        document = docx.Document(file)
        created = document.core_properties.created
        paragraphs: dict[object, list[str]] = {}
        for run in document.element.body.xpath(_RUNS):
            paragraphs.setdefault(next(run.iterancestors(qn("w:p")), None), []).append(run.text)
    text = "\n\n".join(filter(str.strip, map("".join, paragraphs.values())))
    stamp = created.date().isoformat() if created and created != _TEMPLATE_CREATED else None
    return Extract(text, created=stamp)
