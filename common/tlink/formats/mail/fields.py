"""Finds quoted headers that are made of labelled fields, as Outlook and Lotus Notes write them."""

import re
from collections.abc import Sequence

from tlink.formats.mail.header import (
    LONGEST_STAMPED_TEXT,
    Header,
    MailLine,
    joined_text,
    make_header,
    next_filled,
    wraps,
)
from tlink.formats.mail.labels import Field, read_field, split_label
from tlink.formats.mail.people import has_address
from tlink.formats.mail.stamps import find_stamp

_RULE = re.compile(r"\s*[-_=]{3}|.*[-_=]{3}\s*$")
_NOTES_ASIDE = re.compile(r"(?i)\s*(?:sent by:|please respond to)")
_LINES_ABOVE = 9
_LONGEST_NAME = 120
_MOST_UNKNOWN_FIELDS = 6
_BOX_TO = re.compile(r".{12,60}  (?=To:(?:\s\s|\s*$))")
_BOX_HEIGHT = 80
_RUN_ON_LABEL = re.compile(r"(?<![^\s-])(From|Sent|Date|To|[Cc]c|Subject):")
_LONGEST_SUBJECT = 200


def labelled_header(lines: Sequence[MailLine], start: int, floor: int) -> Header | None:
    """The header whose first field is at `start`. Its sender may stand above, back to `floor`."""
    opening = read_field(lines[start].text)
    if opening is None or opening[0] is Field.OTHER:
        return None
    fields, end = _read_fields(lines, start)
    if Field.DATE not in fields and fields.keys() & {Field.TO, Field.SUBJECT}:
        if Field.SENDER in fields:
            fields |= _sender_and_date(fields[Field.SENDER]) or {}
        elif len(fields) > 1 and (above := _unlabelled_sender(lines, start, floor)):
            start, fields = above[0], fields | above[1]
    header = make_header(fields, start, end)
    if Field.SENDER in fields and header.stamp:
        # An itinerary has From, To and Date too, but no subject and no address.
        is_header = Field.SUBJECT in fields or Field.CC in fields or _has_addresses(fields)
        is_header = is_header or (start > floor and bool(_RULE.match(lines[start - 1].text)))
    else:
        is_header = {Field.TO, Field.SUBJECT} < fields.keys() - {Field.DATE}
    return header if is_header else None


def foreign_header(lines: Sequence[MailLine], start: int, floor: int) -> Header | None:
    """A header whose labels are unknown: an address first, a date and time, and a subject last."""
    values: list[str] = []
    for line in lines[start : start + _MOST_UNKNOWN_FIELDS]:
        if (labelled := split_label(line.text)) is None or not has_address(lines[start].text):
            break
        values.append(labelled[1][:LONGEST_STAMPED_TEXT])
    dates = [value for value in values[1:] if _is_stamp(value)]
    if len(values) < 3 or len(dates) != 1:
        return None
    sender, *recipients, subject = (value for value in values if value is not dates[0])
    fields = {Field.SENDER: sender, Field.DATE: dates[0], Field.SUBJECT: subject}
    return make_header(fields | {Field.TO: "; ".join(recipients)}, start, start + len(values))


def boxed_header(lines: Sequence[MailLine], index: int, floor: int) -> Header | None:
    """Notes' header in two columns: sender and date on the left, labelled fields on the right."""
    if (margin := _BOX_TO.match(lines[index].text)) is None:
        return None
    start = end = index
    while start > max(floor, index - _LINES_ABOVE) and _is_in_box(lines[start - 1]):
        start -= 1
    last = min(len(lines), index + _BOX_HEIGHT)
    while end < last and "Subject:" not in lines[end].text:
        end += 1
    if end == last:
        return None
    while end < last and _is_in_box(lines[end]):
        end += 1
    # A line at the margin is the overflow of the line above it, from the right column.
    cuts = [(line.text, margin.end() * line.text.startswith(" ")) for line in lines[start:end]]
    left = [line.text for line in lines[start:index]]
    left += [text[:cut] for text, cut in cuts[index - start :]]
    _, fields = _run_on_fields(" ".join(text[cut:] for text, cut in cuts[index - start :]))
    sender = _sender_and_date(" ".join(left))
    return make_header(fields | sender, start, end) if sender else None


def one_line_header(lines: Sequence[MailLine], index: int, floor: int) -> Header | None:
    """A header whose line breaks were lost: "Ann 02/14/2024 09:20 AM To: Bo cc: Subject: Pump"."""
    if "Subject:" not in lines[index].text:
        return None
    opening, fields = _run_on_fields(lines[index].text)
    if Field.DATE not in fields:
        fields |= _sender_and_date(fields.get(Field.SENDER, opening)) or {}
    elif opening.strip(" \t-").lower() not in ("", "original message"):
        return None
    header = make_header(fields, index, index + 1)
    # A subject that is longer has run on into the body, and cannot be told from it.
    is_whole = len(header.message.subject) <= _LONGEST_SUBJECT and Field.TO in fields
    return header if is_whole and header.message.sender and header.message.time else None


def _run_on_fields(text: str) -> tuple[str, dict[Field, str]]:
    """What stands before the first label, and the fields."""
    opening, *rest = _RUN_ON_LABEL.split(text)
    labelled = (read_field(f"{a}: {b}") for a, b in zip(rest[::2], rest[1::2], strict=True))
    return opening, dict(filter(None, labelled))


def _is_in_box(line: MailLine) -> bool:
    return not line.is_blank and not _RULE.match(line.text)


def _read_fields(lines: Sequence[MailLine], start: int) -> tuple[dict[Field, str], int]:
    """The fields that follow one another from `start`, and the line after them."""
    fields: dict[Field, str] = {}
    index: int | None = start
    end = start
    while index is not None and (labelled := read_field(lines[index].text)):
        field, value = labelled
        is_complete = {Field.SENDER, Field.DATE, Field.SUBJECT} <= fields.keys()
        is_apart = index > end and Field.SUBJECT in fields and field is not Field.OTHER
        if field in fields or (is_apart and (is_complete or Field.TO in fields)):
            break
        end = _field_end(lines, index, field)
        if field is not Field.OTHER:
            fields[field] = f"{value} {joined_text(lines[index + 1 : end])}"
        index = next_filled(lines, end)
    return fields, end


def _field_end(lines: Sequence[MailLine], index: int, field: Field) -> int:
    """The line after a field, which may be wrapped with no indent."""
    end = index + 1
    while end < len(lines) and not (lines[end].is_blank or read_field(lines[end].text)):
        end += 1
    following = next_filled(lines, end)
    if following is not None and read_field(lines[following].text) and field is not Field.SUBJECT:
        return end
    # The body may follow with no blank line, so only lines that must be wrapped ones are taken.
    if field in (Field.TO, Field.CC):
        rest = range(index + 1, end)
        return next((n for n in rest if not wraps(lines[n - 1], lines[n])), end)
    is_wrapped = all(wraps(lines[n - 1], lines[n]) for n in range(index + 1, end))
    return end if field is Field.SUBJECT and is_wrapped and end - index <= 3 else index + 1


def _unlabelled_sender(
    lines: Sequence[MailLine], index: int, floor: int
) -> tuple[int, dict[Field, str]] | None:
    """Notes writes the sender and the date above the fields, with no labels."""
    taken: list[MailLine] = []
    for number in reversed(range(max(floor, index - _LINES_ABOVE), index)):
        line = lines[number]
        if _RULE.match(line.text) or len(line.text) > LONGEST_STAMPED_TEXT:
            break
        if not (line.is_blank or _NOTES_ASIDE.match(line.text)):
            taken.insert(0, line)
            text = joined_text(taken).removeprefix("From:")
            # A long sender is wrapped between the name and the address.
            is_cut = text[0:1] == "<" and number > floor and wraps(lines[number - 1], line)
            if not is_cut and (found := _sender_and_date(text)):
                return number, found
    return None


def _sender_and_date(text: str) -> dict[Field, str] | None:
    """From "Ann Reed on 02/14/2024 09:20 AM"."""
    text = " ".join(text[:LONGEST_STAMPED_TEXT].split())
    stamp = find_stamp(text)
    sender = f" {text[: stamp.start]}".removesuffix(" on ").strip() if stamp else ""
    if stamp is None or not stamp.time or not 0 < len(sender) <= _LONGEST_NAME:
        return None
    return {Field.SENDER: sender, Field.DATE: text[stamp.start : stamp.end]}


def _is_stamp(value: str) -> bool:
    stamp = find_stamp(value)
    return bool(stamp and stamp.time and stamp.end - stamp.start > len(value) / 2)


def _has_addresses(fields: dict[Field, str]) -> bool:
    return any("@" in value for value in fields.values())
