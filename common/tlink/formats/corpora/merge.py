"""Knowing a document again in another corpus, whose ids and tokens differ."""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from hashlib import blake2b

from tlink.document import Document, Link
from tlink.document.spans import Mention
from tlink.formats.corpora.alignment import WORD, Alignment
from tlink.formats.notes import Notes
from tlink.protocols.audit import Problem

_EXTENSIONS = re.compile(r"(?:\.(?:tml|xml|txt|sgml?|conllu|te3input))*(?:~[0-9]+)?$")
_MOST_NAMESAKES = 20  # keeps a corpus whose documents all share one id from taking quadratic time


def document_name(identifier: str) -> str:
    """An id or file name without its letter case, folder or extension."""
    name = unicodedata.normalize("NFC", identifier.strip().lower())  # macOS decomposes accents
    return _EXTENSIONS.sub("", re.split(r"[/\\]", name)[-1])


def plain_words(text: str) -> list[str]:
    """The runs of letters and digits, in lower case."""
    return WORD.findall(text.lower())


def only_place(words: str, text: str) -> tuple[int, int] | None:
    """The offsets of these whole words, if they stand in the text just once."""
    found = list(re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text)) if words else []
    return found[0].span() if len(found) == 1 else None


def fingerprint(text: str) -> str:
    """A hash of the letters and digits, which is the same for every tokenisation."""
    return blake2b("".join(plain_words(text)).encode(), digest_size=8).hexdigest()


def merge_documents(
    corpora: Iterable[Iterable[Document]], notes: Notes | None = None
) -> list[Document]:
    """Each document once, with a unique id. A later copy adds the links of its new pairs only.

    Copies have the same name and nearly the same text or, in different corpora, the same text.
    Links in text that the first copy lacks stay in their own copy, whose id gains `~` and a number.
    """
    merged: dict[str, Document] = {}
    by_name: dict[str, list[Document]] = defaultdict(list)
    by_text: dict[str, Document] = {}
    for corpus in corpora:
        texts = {}
        for document in corpus:
            name, text = document_name(document.id), fingerprint(document.text)
            twins = by_name[name][:_MOST_NAMESAKES]
            if (twin := by_text.get(text)) and len({twin.date, document.date} - {None}) < 2:
                twins = [twin, *(other for other in twins if other is not twin)]
            if rest := _absorb_all(twins, document, notes or Notes()):
                unique = f"{rest.id}~{len(by_name[name]) + 1}" if rest.id in merged else rest.id
                merged[unique] = texts[text] = replace(rest, id=unique)
                by_name[name].append(merged[unique])
        by_text.update((text, new) for text, new in texts.items() if text not in by_text)
    return list(merged.values())


def _absorb_all(twins: list[Document], copy: Document, notes: Notes) -> Document | None:
    """What is left of `copy`, if anything, once the twins have taken their share."""
    for twin in twins:
        if (alignment := Alignment(copy.text, twin.text)).similar:
            left = _absorb(twin, copy, alignment, notes)
            copy = replace(_absorb_other_links(twin, copy, alignment, notes), links=left)
            if not copy.links:
                notes.skip("further copies of documents")
                detail = f"the corpus holds this text again, as {copy.id}"
                notes.problems.append(Problem("shared-document", twin.id, detail))
                return None
    return copy


def _absorb(first: Document, copy: Document, alignment: Alignment, notes: Notes) -> list[Link]:
    """Add the new pairs of `copy` to `first`. Returns the links that have no place there."""
    first.date = first.date or copy.date
    first.events, first.times, first.links = [*first.events], [*first.times], [*first.links]
    # A copy without annotations of a kind takes them all; otherwise, those that new links need.
    needed = {end for link in copy.links for end in (link.event, link.time)}
    events = [event for event in copy.events if event.id in needed or not first.events_given]
    times = [time for time in copy.times if time.id in needed or not first.times_given]
    event_ids = _place(events, first.events, first.text, alignment, "e")
    time_ids = _place(times, first.times, first.text, alignment, "t")
    first.events_given |= copy.events_given
    first.times_given |= copy.times_given
    pairs, left = {(link.event, link.time) for link in first.links}, []
    for link in copy.links:
        if link.event not in event_ids or link.time not in time_ids:
            left.append(link)
        elif (pair := (event_ids[link.event], time_ids[link.time])) in pairs:
            notes.skip("pairs that an earlier corpus labels")
        else:
            pairs.add(pair)
            first.links.append(replace(link, event=pair[0], time=pair[1]))
    return left


def _absorb_other_links(
    first: Document, copy: Document, alignment: Alignment, notes: Notes
) -> Document:
    """Add the new date links and event links of `copy` to `first`. Returns `copy` without them.

    They add no events, which would change the Levels of the pairs that `first` labels.
    """
    ids = {}
    for event in copy.events:
        if (span := alignment.span(event.start, event.end)) and (own := _at(first.events, *span)):
            ids[event.id] = own.id
    dated = {link.event for link in first.date_links}
    ordered = {frozenset((link.source, link.target)) for link in first.event_links}
    first.date_links, first.event_links = [*first.date_links], [*first.event_links]
    before = len(dated) + len(ordered)
    for link in copy.date_links:
        if (event_id := ids.get(link.event)) and event_id not in dated:
            dated.add(event_id)
            first.date_links.append(replace(link, event=event_id))
    for pair in copy.event_links:
        source, target = ids.get(pair.source), ids.get(pair.target)
        if source and target and source != target and frozenset((source, target)) not in ordered:
            ordered.add(frozenset((source, target)))
            first.event_links.append(replace(pair, source=source, target=target))
    left = len(copy.date_links) + len(copy.event_links) - (len(dated) + len(ordered) - before)
    notes.skip("date links and event links that an earlier corpus has, or has no events for", left)
    return replace(copy, date_links=[], event_links=[])


def _at(known: list[Mention], start: int, end: int) -> Mention | None:
    """The first of the mentions, which are in text order, that overlaps this span."""
    place = bisect_right(known, start, key=lambda other: other.end)
    return known[place] if place < len(known) and known[place].start < end else None


def _place(
    mentions: list[Mention], known: list[Mention], text: str, alignment: Alignment, prefix: str
) -> dict[str, str]:
    """Each mention's id among the `known`, to which it is added unless it overlaps one."""
    ids, number = {}, highest_number(mention.id for mention in known)
    for mention in mentions:
        if span := alignment.span(mention.start, mention.end):
            start, end = span
            if (own := _at(known, start, end)) is None:
                number += 1
                own = replace(
                    mention, id=f"{prefix}{number}", start=start, end=end, text=text[start:end]
                )
                known.insert(bisect_right(known, start, key=lambda other: other.end), own)
            ids[mention.id] = own.id
    return ids


def highest_number(ids: Iterable[str]) -> int:
    """The highest number that ends one of the ids, or 0. Ids numbered above it are free."""
    return max((int(end[0]) for i in ids if (end := re.search(r"[0-9]{1,18}$", i))), default=0)
