"""The chronology as a PDF, set by Typst from `chronology.typ`."""

import re
from importlib.resources import files

import orjson
import typst

from tlink.formats.outputs import MARK
from tlink.runtime.errors import InputError, LimitError
from tlink.views.exports.handout import HEADER, NOT_READ, Handout, HandoutRow

MAX_ROWS = 20_000
"""Typst holds every page in memory, and these take about 1.5 GB."""

_LONG_ROW = 600  # characters; fewer fit on a page even in the narrowest column
_PRIVATE_USE = re.compile("[\\ue000-\\uf8ff\\U000f0000-\\U0010ffff]")  # such as Word's bullets
_SPELLED_OUT = re.compile(r"\\u\{(\w+)\}")
_NO_GLYPH = re.compile(r'the text `"(.+?)"` could not be displayed')


def render(handout: Handout) -> bytes:
    """PDF/A, which courts and archives ask for. It embeds its fonts, and allows no missing glyph.

    Latin, Greek and Cyrillic are in Typst's own font. Other scripts take the computer's.
    """
    if len(handout.entries) > MAX_ROWS:
        raise LimitError(
            f"a PDF holds at most {MAX_ROWS:,} entries, not {len(handout.entries):,}; "
            "choose fewer with `top`, or write a .docx"
        )
    data = {
        "title": handout.title,
        "mark": MARK,
        "preamble": handout.preamble,
        "header": HEADER,
        "sections": [(heading, list(map(_row, rows))) for heading, rows in handout.sections()],
        "unread": {"heading": NOT_READ, "lines": handout.unread},
    }
    content = _PRIVATE_USE.sub(lambda sign: _code(sign[0]), orjson.dumps(data).decode())
    try:
        return _typeset(content)
    except typst.TypstError as error:
        if not (missing := _without_glyphs(error.diagnostic)):
            raise
    if letters := "".join(sorted(filter(str.isalpha, missing))):
        raise InputError(
            f"no font on this computer has these letters: {letters[:20]}. Install one, such as "
            "Noto Sans for that script, or write a .docx"
        )
    # One emoji in a mailbox should not cost the whole file.
    codes = {ord(sign): _code(sign) for sign in missing}
    return _typeset(content.translate(codes))


def _without_glyphs(diagnostic: str) -> set[str]:
    """The characters that Typst's errors name. It spells out the unprintable ones."""
    named = "".join(_NO_GLYPH.findall(diagnostic))
    signs = _SPELLED_OUT.sub(lambda code: chr(int(code[1], 16)), named)
    return {sign for sign in signs if not sign.isascii()}


def _code(sign: str) -> str:
    return f"[U+{ord(sign):04X}]"


def _typeset(data: str) -> bytes:
    template = (files(__package__) / "chronology.typ").read_bytes()
    return typst.compile(
        template, format="pdf", sys_inputs={"data": data}, pdf_standards="a-2b", pdf_tags=False
    )


def _row(row: HandoutRow) -> dict[str, object]:
    texts = (row.date, row.fact, *row.remarks, *row.sources, row.status)
    return {
        "number": row.number,
        "date": row.date,
        "fact": row.fact,
        "remarks": row.remarks,
        "sources": row.sources,
        "status": row.status,
        "is_long": sum(map(len, texts)) > _LONG_ROW,
    }
