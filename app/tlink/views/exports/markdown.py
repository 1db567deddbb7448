"""The chronology as Markdown tables, as GitHub, Obsidian and Pandoc read them."""

import re
from collections.abc import Iterable

from tlink.formats.outputs import MARK
from tlink.views.exports.handout import HEADER, NOT_READ, Handout

# What starts markup, a cell or a formula; and what GitHub turns into a link unasked.
_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~$#^@=]|:(?=\S)(?!\d)|(?<=www)\.", re.IGNORECASE)
_STARTS_LIST = re.compile(r"^\d*(?=[-+.)])")


def render(handout: Handout) -> bytes:
    """A table for each section."""
    lines = [f"<!-- {MARK} -->", "", f"# {_escaped(handout.title)}"]
    for line in handout.preamble:
        lines += ["", _paragraph(line)]
    for heading, rows in handout.sections():
        lines += ["", f"## {heading}"] if heading else []
        lines += ["", _line([name] for name in HEADER), "|--:" + "|---" * len(HEADER[1:]) + "|"]
        for row in rows:
            fact = [row.fact, *row.remarks]
            lines.append(_line([[str(row.number)], [row.date], fact, row.sources, [row.status]]))
    if unread := handout.unread:
        lines += ["", f"## {NOT_READ}", "", *(f"- {_paragraph(line)}" for line in unread)]
    return "".join(f"{line}\n" for line in lines).encode()


def _paragraph(text: str) -> str:
    return _STARTS_LIST.sub(r"\g<0>\\", _escaped(text))


def _line(cells: Iterable[list[str]]) -> str:
    return f"| {' | '.join('<br>'.join(map(_escaped, cell)) for cell in cells)} |"


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)
