"""Turns printed pages, from a PDF or from OCR, into a text with headings, tables and pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from tlink.document.model import BlockKind
from tlink.english.stamps import LEADING_STAMP
from tlink.formats.documents.composing import Composer, Passage, row_passage
from tlink.formats.documents.extract import Extract
from tlink.formats.documents.printed.columns import reading_order
from tlink.formats.documents.printed.hyphens import Hyphens
from tlink.formats.documents.printed.margins import split_margins
from tlink.formats.documents.printed.runs import LIST_MARKER, PrintedRow, TextRun, find_rows
from tlink.formats.documents.printed.tables import TableRow

_FINAL_STOP = re.compile(r"""[.!?:]["'”’)\]]*$""")
_FIELD = re.compile(r"[A-Z][\w -]{1,30}:\s")
_LONGEST_HEADING = 150
_SHORTEST_FULL_LINE = 25


@dataclass(slots=True)
class PrintedPage:
    """The words of one page, with their places.

    `asides` are words that run in another direction, each direction turned upright.

    Sizes that OCR has measured are too rough to tell a heading or a footnote by.
    """

    words: list[TextRun]
    asides: list[list[TextRun]] = field(default_factory=list)
    is_scanned: bool = False


def compose_pages(pages: Sequence[PrintedPage]) -> Extract:
    """The text and blocks of these pages."""
    rows = [find_rows(page.words) for page in pages]
    typesetting = _Typesetting([run for page in rows for line in page for run in line])
    composer = Composer()
    unfinished = ""  # the last line of the page before, if it ended inside a sentence
    for number, (page, parts) in enumerate(zip(pages, split_margins(rows), strict=True)):
        passages, notes = typesetting.body_and_notes(page, parts.body)
        heads, feet = (
            [Passage(text, BlockKind.FURNITURE) for text in texts]
            for texts in (parts.heads, parts.feet)
        )
        # Nothing may stand inside a sentence that runs on from one page to the next.
        runs_on = number + 1 < len(pages) and bool(passages) and _is_unfinished(passages[-1])
        if runs_on and unfinished and len(passages) == 1 and (heads or notes or feet):
            passages = _before_last_sentence(passages[0])
        place = len(passages) - runs_on
        passages[place:place] = [*notes, *feet]
        place = 1 if unfinished else 0
        passages[place:place] = heads
        composer.start_page()
        for index, passage in enumerate(passages):
            if index or passage.kind or not unfinished:
                composer.add(passage)
            else:
                is_full = len(unfinished) >= _SHORTEST_FULL_LINE and not _opens_item(passage.text)
                composer.add(passage, " " if is_full else "\n")
        if passages:
            unfinished = passages[-1].text.rpartition("\n")[2] if runs_on else ""
    return composer.extract()


def _is_unfinished(passage: Passage) -> bool:
    return passage.kind is None and not _FINAL_STOP.search(passage.text[-6:])


def _before_last_sentence(passage: Passage) -> list[Passage]:
    """Splits a paragraph that fills a whole page, to make a place for the page's footnotes."""
    stops = list(re.finditer(r"(?<=[a-z]{3}\.)\s+(?=[A-Z])", passage.text))
    if not stops:
        return [passage]
    return [Passage(passage.text[: stops[-1].start()]), Passage(passage.text[stops[-1].end() :])]


class _Typesetting:
    """What the whole document's type shows: the size of its body, and those of its headings."""

    def __init__(self, runs: Sequence[TextRun]) -> None:
        sizes: Counter[int] = Counter()
        for run in runs:
            # Tables' cells are short, and often in smaller type than the prose.
            sizes[round(run.size)] += len(run.text) ** 2
        self._body = max(sizes, key=sizes.__getitem__, default=1)
        self._larger = sorted((size for size in sizes if size > 1.12 * self._body), reverse=True)
        self._is_all_bold = sum(run.is_bold for run in runs) > len(runs) * 0.8
        self._hyphens = Hyphens(run.text for run in runs)

    def body_and_notes(
        self, page: PrintedPage, rows: list[PrintedRow]
    ) -> tuple[list[Passage], list[Passage]]:
        """The notes are the footnotes, and whatever runs in another direction."""
        parts = list(reading_order(rows))
        split = len(parts) if page.is_scanned else self._notes_start(parts)
        notes = list(self._passages(parts[split:], is_plain=True))
        for words in page.asides:
            notes += self._passages(list(reading_order(find_rows(words))), is_plain=True)
        return list(self._passages(parts[:split], page.is_scanned)), notes

    def _notes_start(self, parts: Sequence[TextRun | TableRow]) -> int:
        """Where the small type at the foot of a page begins."""
        start = len(parts)
        while (
            start
            and isinstance(line := parts[start - 1], TextRun)
            and line.size < 0.92 * self._body
        ):
            start -= 1
        return start or len(parts)

    def _passages(self, parts: Sequence[TextRun | TableRow], is_plain: bool) -> Iterator[Passage]:
        pitch = _usual_pitch(parts)
        lines: list[TextRun] = []
        for part in parts:
            if lines and (
                isinstance(part, TableRow) or _starts_paragraph(lines[-1], part, pitch, is_plain)
            ):
                yield self._paragraph(lines, is_plain)
                lines = []
            if isinstance(part, TableRow):
                yield row_passage(" ".join(self._hyphens.mend(cell).split()) for cell in part.cells)
            else:
                lines.append(part)
        if lines:
            yield self._paragraph(lines, is_plain)

    def _paragraph(self, lines: Sequence[TextRun], is_plain: bool) -> Passage:
        text = self._hyphens.mend("".join(_unwrapped(lines)))
        passage, size = Passage(text), round(lines[0].size)
        if is_plain or len(text) > _LONGEST_HEADING or text.endswith((".", ",")):
            return passage
        if size in self._larger:
            return replace(passage, kind=BlockKind.HEADING, depth=self._larger.index(size) + 1)
        if lines[0].is_bold and not self._is_all_bold and len(lines) <= 2:
            return replace(passage, kind=BlockKind.HEADING, depth=len(self._larger) + 1)
        return passage


def _unwrapped(lines: Sequence[TextRun]) -> Iterator[str]:
    """A paragraph's text, with only the line breaks that its author meant."""
    left = min(line.left for line in lines)
    flows = any(line.text[0].islower() for line in lines)
    yield lines[0].text
    for index, (above, line) in enumerate(pairwise(lines)):
        is_split_word = above.text.endswith(("-", "\xad"))  # for `Hyphens` to mend
        is_full = (flows or len(above.text) >= _SHORTEST_FULL_LINE) and not _had_room(lines, index)
        if is_split_word or _opens_item(line.text) or not (is_full or line.text[0].islower()):
            yield "\n" + _indented(line, left)
        else:
            yield " " + line.text


def _had_room(lines: Sequence[TextRun], index: int) -> bool:
    """Whether the next line's first word would have fitted on this one."""
    line, below = lines[index], lines[index + 1]
    nearby = lines[max(index - 4, 0) : index + 5]
    right = max(other.right for other in nearby if other.left <= line.right)
    letter = (below.right - below.left) / len(below.text)
    return line.right + letter * (len(below.text.partition(" ")[0]) + 4) < right


def _opens_item(text: str) -> bool:
    marker = LIST_MARKER.fullmatch(text.partition(" ")[0])
    return bool(marker or LEADING_STAMP.match(text) or _FIELD.match(text))


def _indented(line: TextRun, left: float) -> str:
    """A list item keeps its indent, from which the parser tells how deep it lies."""
    is_item = LIST_MARKER.fullmatch(line.text.partition(" ")[0])
    return (
        " " * min(round((line.left - left) / line.size), 20) + line.text if is_item else line.text
    )


def _usual_pitch(parts: Sequence[TextRun | TableRow]) -> float:
    """The distance from line to line inside a paragraph, in ems."""
    pitches = sorted(
        (line.baseline - above.baseline) / line.size
        for above, line in pairwise(parts)
        if isinstance(above, TextRun)
        and isinstance(line, TextRun)
        and line.baseline > above.baseline
    )
    return min(pitches[len(pitches) // 3], 2.6) if pitches else 1.2


def _starts_paragraph(above: TextRun, line: TextRun, pitch: float, is_plain: bool) -> bool:
    has_stop = bool(_FINAL_STOP.search(above.text[-6:]))
    if not has_stop and line.text[0].islower() and line.baseline - above.baseline < 5 * line.size:
        return False
    if not is_plain and abs(line.size - above.size) > 0.1 * line.size:
        return True
    if above.is_bold != line.is_bold and (has_stop or above.right < line.right - 4 * line.size):
        return True
    if line.baseline < above.baseline:  # the top of the next column
        return has_stop
    is_indented = line.left - above.left > line.size and not LIST_MARKER.match(line.text)
    return line.baseline - above.baseline > 1.3 * pitch * line.size or (has_stop and is_indented)
