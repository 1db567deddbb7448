"""A text's lines, and which of them only go on with the line above."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from tlink.english.dates import MONTH
from tlink.english.stamps import DATE, LEADING_STAMP
from tlink.parser.words import LEADING_ABBREVIATIONS

# After "Inc." or "U.S.", only a word like these shows that a new sentence has begun.
SENTENCE_OPENERS = frozenset(
    """A After Also Although An And As At Because Before Both But By During Earlier Even For From
    He Her Here His How However I If In It Its Last Later Many Meanwhile More Most Mr. Mrs. Ms. My
    Next No Now On One Other Our Please She Since So Some Such That The Their Then There These They
    This Those Today Tomorrow Under We What When While Why With Yesterday Yet You " “ ``""".split()
)
# A line that ends in one of these goes on in the next.
_UNFINISHED_WORDS = frozenset(
    """a an and are as at be between but by dated during for from had has have her his in is its
    last next of on or our said since than that the their this to until was were which who will
    with""".split()
)
_UNFINISHED_MARKS = (",", ";", "(", "“", "``", "&", "$")
_LINE = re.compile(r"[^\s\ufeff](?:[^\n\r\f\v\x85\u2028\u2029]*\S)?")
_LINE_BREAK = re.compile(r"\r\n|[\n\r\f\v\x85\u2028\u2029]")
_LONE_RETURN = re.compile(r"\r(?!\n)")
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f]")
_FIRST_WORD = re.compile(r"M(?:rs?|s)\.|\w+|\S")
_LAST_WORD = re.compile(r"(?<![\w.])[\w.]*+$")
_FINAL_STOP = re.compile(r"""[.!?:…]["'”’)\]]*$""")
_DATE = re.compile(rf"\b{DATE}")
_INSIDE_A_DATE = re.compile(rf"(?i)\d|of |{MONTH}")
_USUAL_GAPS = {"\n": (0, 0), "\n\n": (0, 1), "\r\n": (0, 0)}
_NARROWEST_WRAP = 30
_WIDEST_WRAP = 130


@dataclass(slots=True)
class Line:
    """A line that is not blank, without the white space around it."""

    text: str
    start: int
    indent: int
    blanks_before: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def width(self) -> int:
        return self.indent + len(self.text)

    @property
    def has_final_stop(self) -> bool:
        return bool(_FINAL_STOP.search(self.text[-6:]))

    @property
    def is_unfinished(self) -> bool:
        """Whether it ends in a word or mark that no sentence ends in."""
        if self.text.endswith(_UNFINISHED_MARKS) or (
            self.text.endswith("-") and not self.text.endswith("--")
        ):
            return True
        last_word = _LAST_WORD.findall(self.text[-12:])[0]
        return last_word in _UNFINISHED_WORDS or (
            last_word.endswith(".") and last_word[:-1].lower() in LEADING_ABBREVIATIONS
        )


def with_plain_spaces(text: str) -> str:
    """The text with no-break spaces and old Macs' line ends made ordinary. Offsets stay."""
    return _LONE_RETURN.sub("\n", _ODD_SPACE.sub(" ", text))


def split_lines(text: str, margins: str | None = None) -> list[Line]:
    """The lines that are not blank.

    If `text` has its markup blanked out, `margins` is the original, which tells the indents.
    """
    lines: list[Line] = []
    previous_end = 0
    for match in _LINE.finditer(text):
        start, end = match.span()
        gap = (margins or text)[previous_end:start]
        indent, blanks = _USUAL_GAPS.get(gap) or _indent_and_blanks(gap)
        lines.append(Line(match[0], start, indent, blanks if lines else 1))
        previous_end = end
    return lines


def _indent_and_blanks(gap: str) -> tuple[int, int]:
    *breaks, margin = _LINE_BREAK.split(gap)
    margin = margin.expandtabs(4)
    return len(margin) - len(margin.lstrip()), len(breaks) - 1


def find_wrapped(lines: Sequence[Line]) -> list[bool]:
    """For each line, whether it began only because the line above was full."""
    double_spaced = _is_double_spaced(lines)
    wrapped = [False] * len(lines)
    for index in range(1, len(lines)):
        above, line = lines[index - 1], lines[index]
        if line.blanks_before <= double_spaced and _splits_a_date(above, line):
            wrapped[index] = True
        elif not line.blanks_before:
            wrapped[index] = above.is_unfinished or _fills_width(lines, index)
        elif above.width >= _NARROWEST_WRAP and line.blanks_before > 2 and line.text[0].islower():
            wrapped[index] = not above.has_final_stop  # a page ended here
        elif double_spaced and above.width <= _WIDEST_WRAP:
            wrapped[index] = _wraps_over_blank(lines, index)
    return wrapped


def _splits_a_date(above: Line, line: Line) -> bool:
    """As in "… in March" and "2021.", however much room the first line had left."""
    if len(above.text) < _NARROWEST_WRAP or not _INSIDE_A_DATE.match(line.text):
        return False
    ending = above.text[-20:]
    seam = f"{ending} {line.text[:20]}"
    is_split = any(date.start() < len(ending) < date.end() for date in _DATE.finditer(seam))
    return is_split and not _DATE.match(line.text) and not LEADING_STAMP.match(line.text)


def _is_double_spaced(lines: Sequence[Line]) -> bool:
    """Whether blank lines often fall inside sentences, as in a court's opinion."""
    after_blank = [(above, line) for above, line in pairwise(lines) if line.blanks_before]
    inside = sum(
        line.text[0].islower() and above.width >= _NARROWEST_WRAP and not above.has_final_stop
        for above, line in after_blank
    )
    return inside >= 3 and inside >= 0.15 * len(after_blank)


def _wraps_over_blank(lines: Sequence[Line], index: int) -> bool:
    above, line = lines[index - 1], lines[index]
    if len(above.text) < _NARROWEST_WRAP:
        return False
    if line.text[0].islower() and above.text[-1] != ":":
        return True
    if line.indent > above.indent + 2 or above.text.isupper() != line.text.isupper():
        return line.indent <= above.indent + 2 and above.is_unfinished
    return above.is_unfinished or _fills_width(lines, index)


def _fills_width(lines: Sequence[Line], index: int) -> bool:
    """Whether the line's first word had no room in the line above, or can open no sentence."""
    first_word = _FIRST_WORD.findall(lines[index].text[:40])[0]
    if first_word[0].islower():
        return True
    if first_word in SENTENCE_OPENERS and first_word != "I" and first_word[0].isalpha():
        return False
    nearby = lines[max(index - 3, 0) : index + 3]
    width = max(_NARROWEST_WRAP, *(line.width for line in nearby))
    needed = lines[index - 1].width + len(lines[index].text[:200].split(maxsplit=1)[0])
    return needed >= 0.8 * width
