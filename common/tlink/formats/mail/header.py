"""A message's header, and the lines of a text in which headers are looked for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tlink.document.model import Message
from tlink.formats.mail.labels import Field
from tlink.formats.mail.people import read_people, read_person
from tlink.formats.mail.stamps import Stamp, find_stamp

LONGEST_STAMPED_TEXT = 400
"""No more than this many characters are searched for a date."""
WRAP_WIDTH = 68
"""Mail programs wrap lines somewhere past this column."""
_LINE = re.compile(
    r"(?m)(?:^|(?<=\r)(?!\n))\ufeff?(?P<marks>(?:[ \t]{0,8}>)++ ?)?(?P<text>[^\r\n]*)"
)
_RUN_ON_ATTRIBUTION = re.compile(r"(On .{8,60}\d:\d\d.{1,120}@\S{1,80} wrote:) ?(\S.*)")


@dataclass(slots=True)
class MailLine:
    """The line with this `number`, less the `depth` quotation marks (">") before it."""

    text: str
    number: int
    depth: int

    @property
    def is_blank(self) -> bool:
        return not self.text.strip()


@dataclass(slots=True)
class Header:
    """What a header says. It takes up the lines from `start` to `end`, which is excluded.

    An attribution is a header in the form of a sentence: "On 1 March 2024, Ann wrote:".
    """

    message: Message
    stamp: Stamp | None
    start: int = 0
    end: int = 0
    is_attribution: bool = False


def make_header(fields: Mapping[Field, str], start: int = 0, end: int = 0) -> Header:
    """Reads the people, the subject and the time from a header's fields."""
    stamp = find_stamp(" ".join(fields.get(Field.DATE, "")[:LONGEST_STAMPED_TEXT].split()))
    recipients = [*read_people(fields.get(Field.TO, "")), *read_people(fields.get(Field.CC, ""))]
    message = Message(
        sender=read_person(fields.get(Field.SENDER, "")),
        recipients=list(dict.fromkeys(recipients)),
        subject=" ".join(fields.get(Field.SUBJECT, "").split()),
        time=stamp.time if stamp else None,
        zone=stamp.zone if stamp else None,
    )
    return Header(message, stamp, start, end)


def _parted(line: MailLine, below: MailLine) -> list[MailLine]:
    """Some phones run a quoted message's first words on after "wrote:"."""
    if not (parts := _RUN_ON_ATTRIBUTION.match(line.text)):
        return [line]
    depth = max(line.depth, below.depth)
    return [MailLine(parts[1], line.number, line.depth), MailLine(parts[2], line.number, depth)]


def split_mail_lines(text: str) -> list[MailLine]:
    """The lines, with their quotation marks counted and taken off."""
    lines = [
        MailLine(match["text"], number, (match["marks"] or "").count(">"))
        for number, match in enumerate(_LINE.finditer(text))
    ]
    if " wrote:" in text:
        pairs = zip(lines, [*lines[1:], lines[-1]], strict=True)
        lines = [each for line, below in pairs for each in _parted(line, below)]
    for above, line, below in zip(lines, lines[1:], lines[2:], strict=False):
        # A quoted line that was wrapped again spills its last words onto a line with fewer marks.
        is_spill = line.depth < above.depth and (
            line.depth < below.depth or line.text[:1].islower()
        )
        if is_spill and len(line.text) < WRAP_WIDTH // 2 and wraps(above, line):
            line.depth = above.depth
    return lines


def wraps(line: MailLine, following: MailLine) -> bool:
    """Whether a line ends only because the next word would not have fitted."""
    words = following.text.split(maxsplit=1)
    return bool(words) and 2 * line.depth + len(line.text) + len(words[0]) >= WRAP_WIDTH


def next_filled(lines: Sequence[MailLine], index: int, most_blanks: int = 4) -> int | None:
    """The first line from `index` that is not blank, if there is one near."""
    near = range(index, min(index + most_blanks + 1, len(lines)))
    return next((number for number in near if not lines[number].is_blank), None)


def joined_text(lines: Sequence[MailLine]) -> str:
    """The lines' text on one line, with single spaces."""
    return " ".join(" ".join(line.text for line in lines).split())
