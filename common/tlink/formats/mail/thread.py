"""Splits a text into its own message and the messages that it quotes or forwards."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby, pairwise

from tlink.document.model import Block, BlockKind, DateOrder
from tlink.formats.documents.extract import Extract
from tlink.formats.mail.attributions import attribution
from tlink.formats.mail.fields import boxed_header, foreign_header, labelled_header, one_line_header
from tlink.formats.mail.header import Header, MailLine, joined_text, next_filled, split_mail_lines
from tlink.formats.mail.stamps import settle_days

_CLOCK = re.compile(r"\d[:.h]\d\d")
# "-----Original Message-----", Notes' "--- Forwarded by Ann on 03/20/2024 ---", or a plain rule.
_BANNER = re.compile(r"-{2,}+.{1,200}--|(?i:begin forwarded message:)|[-_=]{5,}")
_BANNER_LINES = 3
_OPENING_CHARACTERS = 3000
_PRINTOUT_LINES = 6
"""A printed e-mail's header stands under a few lines at most, such as its owner's name."""
# A letterhead may part this banner from its header. Its date must not date what follows.
_FORWARDING = re.compile(r"(?<!-)-{3,}+ ?Forwarded by (?s:.){1,160}?-{3,}")


@dataclass(slots=True)
class _Part:
    """A message's lines. `depth` is the number of quotation marks before its own words."""

    header: Header | None
    depth: int = 0
    lines: list[MailLine] = field(default_factory=list)


def split_thread(body: str, header: Header, order: DateOrder | None = None) -> list[Extract]:
    """The message with this header and body, and then those that it quotes."""
    lines = split_mail_lines(body)
    return _extracts(_parts(lines, header, list(find_headers(lines))), order)


def split_text(text: str, order: DateOrder | None = None) -> list[Extract]:
    """The messages in a text that may or may not hold any. One with none is left as it is."""
    parts = _parts_of_text(text)
    return _extracts(parts, order) if parts else [Extract(text)]


def split_printout(extract: Extract, order: DateOrder | None = None) -> list[Extract]:
    """The messages in a PDF, a page or a Word file that opens as an e-mail does.

    Any other is left whole: nothing would show where a message that it quotes ends.
    """
    if not _parts_of_text(extract.text[:_OPENING_CHARACTERS], _PRINTOUT_LINES):
        return [extract]
    parts = _parts_of_text(extract.text)
    messages = _extracts(parts, order)
    first_lines = list(
        accumulate(extract.text.count("\n", *span) for span in pairwise([0, *extract.pages]))
    )
    for part, message in zip(parts, messages, strict=True):
        message.pages = _page_starts(part, message.text, first_lines)
    if messages:
        messages[0].unread = extract.unread
    return messages or [extract]


def _parts_of_text(text: str, latest_start: float = math.inf) -> list[_Part]:
    """None at all, unless a header begins by the line `latest_start`."""
    lines = split_mail_lines(text) if ":" in text and _CLOCK.search(text) else []
    headers = list(find_headers(lines))
    # Memos and forms have From, To and Date too. Only a clock time shows that this is mail.
    if not any(header.message.time and header.start <= latest_start for header in headers):
        return []
    own = None
    if not headers[0].is_attribution and not joined_text(lines[: headers[0].start]):
        own = headers.pop(0)
    return _parts(lines, own, headers)


def _page_starts(part: _Part, text: str, first_lines: Sequence[int]) -> list[int]:
    """Where each page begins in a message's text, given the line that each begins with."""
    starts: list[int] = []
    position = 0
    for line in part.lines:
        position = max(text.find(line.text.strip(), position), position)
        starts += [position if starts else 0] * (
            bisect_right(first_lines, line.number) - len(starts)
        )
    return starts


def find_headers(lines: Sequence[MailLine]) -> Iterator[Header]:
    """The headers in order, each with the banner above it."""
    floor = 0
    for index, line in enumerate(lines):
        if index < floor or not (":" in line.text or "：" in line.text or ">>>" in line.text):
            continue
        for find in (labelled_header, one_line_header, boxed_header, foreign_header, attribution):
            if header := find(lines, index, floor):
                header.start = _above_banners(lines, header.start, floor)
                floor = header.end
                yield header
                break


def _above_banners(lines: Sequence[MailLine], start: int, floor: int) -> int:
    while True:
        end = start
        while end > floor and lines[end - 1].is_blank:
            end -= 1
        tops = range(max(floor, end - _BANNER_LINES), end)
        banners = (top for top in tops if _is_banner(lines[top:end]))
        if (top := next(banners, None)) is None:
            return start
        start = top


def _is_banner(lines: Sequence[MailLine]) -> bool:
    # Of several lines, the first opens the banner: it is no rule under a signature.
    is_whole = len(lines) == 1 or re.match(r"\s*--+ ?\w.{30}", lines[0].text)
    return bool(is_whole and _BANNER.fullmatch(joined_text(lines)))


def _parts(lines: Sequence[MailLine], own: Header | None, headers: Sequence[Header]) -> list[_Part]:
    """Gives each line to the latest message at its depth of quotation.

    So an answer between or below quoted lines is the answerer's.
    """
    parts = [_Part(own)]
    open_parts = [parts[0]]
    position = own.end if own else 0
    ends = [*(header.start for header in headers), len(lines)]
    for header, end in zip([None, *headers], ends, strict=True):
        if header:
            position = header.end
            is_mail = own is not None
            parts.append(_Part(header, _body_depth(lines, header, end, is_mail)))
            open_parts = [part for part in open_parts if part.depth < parts[-1].depth]
            open_parts.append(parts[-1])
        for line in lines[position:end]:
            owners = (part for part in reversed(open_parts) if part.depth <= line.depth)
            next(owners, parts[0]).lines.append(line)
    return parts


def _body_depth(lines: Sequence[MailLine], header: Header, end: int, is_mail: bool) -> int:
    """How deep the lines under a header are quoted. An indent counts as a mark."""
    depth = lines[header.end - 1].depth
    if header.is_attribution:  # one that is wrapped inside "<address>" may end in "> wrote:"
        depth = min(line.depth for line in lines[header.start : header.end] if not line.is_blank)
    first = next_filled(lines, header.end)
    if first is None or (is_mail and not header.is_attribution):
        return depth
    if lines[first].depth > depth:
        return depth + 1
    paragraph = next(groupby(lines[first:end], lambda line: line.is_blank), (True, ()))[1]
    if first >= end or not all(map(_is_indented, paragraph)):
        return depth
    margin = len(lines[first].text) - len(lines[first].text.lstrip())
    for line in lines[first:end]:
        if _is_indented(line):
            cut = min(margin, len(line.text) - len(line.text.lstrip()))
            line.text, line.depth = line.text[cut:], line.depth + 1
    return depth + 1


def _is_indented(line: MailLine) -> bool:
    return line.text.startswith(("  ", "\t", "\xa0\xa0"))


def _extracts(parts: Sequence[_Part], order: DateOrder | None) -> list[Extract]:
    stamps = [part.header.stamp if part.header else None for part in parts]
    extracts = list(map(_extract, parts))
    for number, day in enumerate(settle_days(stamps, order)):
        extracts[number].part = f"quoted-{number}" if number else ""
        if stamp := stamps[number]:
            extracts[number].published = day.isoformat() if day else stamp.spelling
    return extracts


def _extract(part: _Part) -> Extract:
    """The subject, as a heading, and the body. What it quotes with no header is a block."""
    message = part.header.message if part.header else None
    passages = [message.subject] if message and message.subject else []
    length = len(passages[0]) + 2 if passages else 0
    blocks = [Block(BlockKind.HEADING, 0, length - 2, depth=1)] if passages else []
    for depth, run in _runs(part):
        passage = _FORWARDING.sub("", "\n".join(line.text for line in run))
        if passage := re.sub(r"\A\s*\n", "", passage.rstrip()):
            if depth > part.depth:
                blocks.append(Block(BlockKind.QUOTED_MESSAGE, length, length + len(passage)))
            passages.append(passage)
            length += len(passage) + 2
    return Extract("\n\n".join(passages), message=message, blocks=blocks)


def _runs(part: _Part) -> Iterator[tuple[int, list[MailLine]]]:
    """The stretches of lines that follow one another in the text, at one depth."""
    run: list[MailLine] = []
    for line in part.lines:
        if run and (line.depth != run[-1].depth or line.number != run[-1].number + 1):
            yield run[-1].depth, run
            run = []
        run.append(line)
    if run:
        yield run[-1].depth, run
