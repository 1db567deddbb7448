"""Finds quoted headers in the form of a sentence: "On 1 March 2024, Ann wrote:"."""

import re
from collections.abc import Sequence

from tlink.document.model import Message
from tlink.formats.mail.header import (
    LONGEST_STAMPED_TEXT,
    Header,
    MailLine,
    joined_text,
    next_filled,
)
from tlink.formats.mail.people import LONGEST_NAME_WORDS, has_address, read_person
from tlink.formats.mail.stamps import Stamp, find_stamp

_MOST_LINES = 6
_VERB = re.compile(
    r"""(?x)\b(?:(?:has\ )?(?:wrote|written|writes|said)|schrieb|a\ écrit|escribió|escreveu|schreef
    |heeft|het\ volgende\ geschreven
    |ha\ scritto|skrev|kirjoitti|napisał(?:a|\(a\))?|pisze|napsal(?:a|\(a\))?|írta|yazdı|пишет
    |написал(?:а|\(а\))?)(?!\w)|写道|寫道|작성"""
)
# What may stand before the date: "On", "Le mardi", "Il giorno mer", "In a message dated".
_OPENING = re.compile(r"[-*\s]*(?:In a message dated |(?:[^\W\d_]{1,13}\.?,? ){0,3}|在 ?|于 ?)")
_USUAL = re.compile(r"(?:On |At \d\d:\d\d [AP]M \d).* wrote:")
_BESIDE_THE_NAME = re.compile(r"^(?:[\s,:*-]|Uhr\b|г\.)+|(?:[\s,:：*\[-]|\b(?:on|am|le|at)\b)+$")


def attribution(lines: Sequence[MailLine], last: int, floor: int) -> Header | None:
    """The attribution that ends at the line `last`. It may be wrapped, back to `floor`."""
    ending = lines[last].text.rstrip(" *\xa0\t")
    if ending.endswith(">>>"):
        return _groupwise(lines, last)
    if not ending.endswith((":", "：")):
        return None
    body = next_filled(lines, last + 1)
    is_above_quote = body is not None and lines[body].depth > lines[last].depth
    for start in reversed(range(max(floor, last + 1 - _MOST_LINES), last + 1)):
        text = joined_text(lines[start : last + 1])
        if len(text) > LONGEST_STAMPED_TEXT:
            break
        if not (is_above_quote or has_address(text) or _USUAL.fullmatch(text)):
            continue  # prose, whatever date it holds
        if (stamp := find_stamp(text)) and (sender := _sender(text, stamp, is_above_quote)):
            message = Message(sender, time=stamp.time, zone=stamp.zone)
            return Header(message, stamp, start, last + 1, is_attribution=True)
    name, *rest = _VERB.split(ending[:LONGEST_STAMPED_TEXT], maxsplit=1)
    if is_above_quote and rest and len(rest[0]) < 3 and (sender := _name(name)):
        return Header(Message(sender), None, last, last + 1, is_attribution=True)
    return None


def _sender(text: str, stamp: Stamp, is_above_quote: bool) -> str | None:
    """Who wrote, if the text is an attribution, and not prose such as "On 1 May Ann said:"."""
    has_verb = bool(_VERB.search(text))
    signs = [has_verb, has_address(text), bool(stamp.time), is_above_quote]
    # "At 09:20 on 1 May 2024, the pilot said:" has a verb and a time, and is prose all the same.
    is_usual = stamp.time and _USUAL.fullmatch(text)
    if not (is_usual or (sum(signs) >= 2 and (has_address(text) or is_above_quote))):
        return None
    before, after = (_VERB.sub("", side) for side in (text[: stamp.start], text[stamp.end :]))
    if re.search(r"\w", after):
        return _name(after) if _OPENING.fullmatch(before) else None
    return _name(before)


def _name(text: str) -> str | None:
    name = read_person(_BESIDE_THE_NAME.sub("", text))
    return name if 0 < len(name.split()) <= LONGEST_NAME_WORDS else None


def _groupwise(lines: Sequence[MailLine], last: int) -> Header | None:
    """GroupWise writes ">>> Ann Reed 02/14/24 09:20AM >>>", which looks like a quoted line."""
    start = last if lines[last].depth >= 3 else last - 1
    if start < 0 or lines[start].depth < 3:
        return None
    text = joined_text(lines[start : last + 1])[:LONGEST_STAMPED_TEXT]
    if not (stamp := find_stamp(text)) or not (sender := _name(text[: stamp.start])):
        return None
    lines[last].depth = lines[start].depth = lines[start].depth - 3
    message = Message(sender, time=stamp.time, zone=stamp.zone)
    return Header(message, stamp, start, last + 1, is_attribution=True)
