"""Where a text speaks from: its own date, a quoted message's, or the story that it tells."""

import re

from tlink.document import Document
from tlink.document.model import DOCUMENT_DATE, BlockKind
from tlink.parser.times.lexicon import WEEKDAYS
from tlink.parser.times.mentions import TimeMention
from tlink.parser.times.periods import Anchor, anchor_of
from tlink.parser.times.story import Story
from tlink.parser.times.years import Stated, Years

_YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")
_FROM_TODAY = re.compile(
    rf"(?<!the )\b(?:last|this|next) (?!day|morning|\d)|yesterday|today|tomorrow|tonight"
    rf"|^this |^[^\d]*(?:{'|'.join(WEEKDAYS)})[^\d]*$"
)
# A case report opens with a patient's age, and was published long after what it tells.
_CASE_REPORT = re.compile(
    r"(?s)(?:(?:years?|months?|weeks?|days?)[- ]old|aged \d).{0,300}?"
    r"\b(?:present(?:ed|s|ing)|admitted|referred|consulted|history of)\b"
)
_OPENING_CHARACTERS = 2000
_HEADER_BEFORE = re.compile(r"(?:^\W*(?:Sent|Date):|(?:Forwarded by|From:|@).* on|^\W*)\s*$")
_LONGEST_HEADER = 200


def begin_story(document: Document, mentions: list[TimeMention]) -> Story:
    """The story before its first sentence, from what the whole text shows of its kind."""
    today = Anchor(document.date, source=DOCUMENT_DATE) if document.date else None
    told = [mention for mention in mentions if not mention.is_aside]
    near = sum(bool(_FROM_TODAY.search(mention.text)) for mention in told)
    stated = [
        Stated(mention.time.start, anchor.named_by(mention.time.id))
        for mention in told
        if mention.meaning and (anchor := anchor_of(mention.meaning.shape or ""))
    ]
    days = [anchor.day for _, anchor in stated if anchor.knows("day")]
    in_title = stated and "\n" not in document.text[: min(stated[0].offset, _LONGEST_HEADER)]
    has_title = in_title and stated[0].offset < _LONGEST_HEADER
    years = Years(stated, stated[0].anchor if has_title else None)
    if document.message:
        return Story(today, is_news=True, speaks_of_today=True, years=years)
    if not near and _CASE_REPORT.search(document.text, 0, _OPENING_CHARACTERS):
        today = None
    named = [int(year) for mention in told for year in _YEAR.findall(mention.text)]
    if today is None:
        is_news = near > len(named)
    else:
        distant = sum(year < today.day.year - 1 for year in named)
        earlier = sum(day < today.day for day in days)
        is_news = 5 * (near + len(named) - distant) >= distant and earlier <= 2 * near
    return Story(today, is_news, speaks_of_today=near > 0, years=years)


def heads_a_message(document: Document, mention: TimeMention) -> bool:
    """Whether the time says when a quoted or forwarded message was sent."""
    if not (document.message or BlockKind.QUOTED_MESSAGE in mention.blocks):
        return False
    time, text = mention.time, document.text
    before = text[max(time.start - _LONGEST_HEADER, 0) : time.start].rpartition("\n")[2]
    after = text[time.end : time.end + _LONGEST_HEADER]
    if re.fullmatch(r"\W*On ", before):
        return "wrote:" in after
    if not _HEADER_BEFORE.search(before):
        return False
    # With no label, only a mail program's stamp counts: a date in figures and a clock time.
    is_stamp = bool(re.match(r"\d\d/\d\d/\d{4}\s+\d\d:\d\d", text[time.start : time.end + 200]))
    return is_stamp or any(map(str.isalpha, before))
