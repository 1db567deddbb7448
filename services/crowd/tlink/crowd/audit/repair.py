"""Applies the crowd's scores to a corpus."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from tlink.batching.parsing import Progress, parsed_batches
from tlink.document import Document, Event, Time
from tlink.document.model import DOCUMENT_DATE, Span
from tlink.document.unmarked import unmarked
from tlink.formats.corpora.judged import with_judged
from tlink.formats.corpora.timeml import from_timeml
from tlink.formats.notes import Notes
from tlink.formats.relations import TIMEML_NAMES
from tlink.formats.timeml_editor import first_free_number, rewrite_timeml
from tlink.formats.timeml_writer import write_timeml
from tlink.formats.xml import parse_xml
from tlink.protocols.audit import Change, Repaired
from tlink.protocols.items import Kind
from tlink.protocols.parser import DocumentParser
from tlink.protocols.scores import ROUNDING
from tlink.protocols.verdicts import Verdict, trimmed

_Key = tuple[bool, int, int]
"""Whether a mention is a time, and its first and last letter."""


class _Scored(NamedTuple):
    score: float
    mention: Event | Time


def repair_documents(
    documents: Sequence[Document],
    verdicts: Mapping[str, Sequence[Verdict]],
    threshold: float,
    sources: Mapping[str, bytes],
    parser: DocumentParser,
    progress: Progress,
) -> list[Repaired]:
    """Keeps, adds, resizes and removes mentions by the crowd's scores, and writes TimeML."""
    classes = _usual_classes(documents)
    repairs = [_Repair(document, sources.get(document.id)) for document in documents]
    for repair in repairs:
        repair.apply(verdicts.get(repair.document.id, ()), threshold - ROUNDING, classes)
    # The parser gives the new times their values, and the new events their tense and aspect.
    changed = [repair.document for repair in repairs]
    parsed = parsed_batches(changed, parser, progress, all_trees=True, vectors=False)
    return list(map(_Repair.write, repairs, chain.from_iterable(parsed)))


def _usual_classes(documents: Iterable[Document]) -> dict[str, str]:
    counts = Counter((e.text.lower(), e.kind) for d in documents for e in d.events if e.kind)
    return {text: kind for (text, kind), _ in reversed(counts.most_common())}


class _Repair:
    """One document on its way from the experts' mentions to the crowd's."""

    def __init__(self, document: Document, source: bytes | None) -> None:
        root = parse_xml(source, document.id) if source else None
        own = None if root is None else from_timeml(root, Path(document.id), Notes())
        if own and own.text == document.text:
            document = replace(own, id=document.id)
        else:
            root = source = None
        # The bytes are kept, and not the tree, since a whole corpus waits here for the parser.
        self._source, self._original = source, document
        self._numbers = count(first_free_number(document, root))
        self._changes: list[Change] = []
        self._verdicts: Sequence[Verdict] = ()
        self.document = replace(
            unmarked(document),  # its links wait in the original until the mentions are settled
            events=document.events,
            times=document.times,
            events_given=True,
            times_given=True,
        )

    def apply(self, verdicts: Sequence[Verdict], threshold: float, classes: dict[str, str]) -> None:
        """A mention that the crowd was not asked about stays."""
        text = self.document.text
        self._verdicts, judged = verdicts, _judged_mentions(verdicts, text)
        own = [(_key(mention, text), mention) for mention in self._mentions()]
        kept: list[Event | Time] = []
        rejected: dict[tuple[type, str], _Scored] = {}
        for key, mention in own:
            if key in judged and judged[key].score < threshold:
                rejected[type(mention), mention.id] = _Scored(judged[key].score, mention)
            else:
                kept.append(mention)

        taken = {offset for mention in kept for offset in _offsets(mention)}
        vacated = {(name[0], at): name for name, (_, m) in rejected.items() for at in _offsets(m)}
        others = judged.keys() - {key for key, _ in own}
        for key in sorted(others, key=lambda key: (-judged[key].score, key)):
            score, new = judged[key]
            if score < threshold:
                break
            if not taken.isdisjoint(_offsets(new)):
                self._note("refused", new, score)
                continue
            taken.update(_offsets(new))
            beneath = (vacated.get((type(new), offset)) for offset in _offsets(new))
            old = next((rejected.pop(name) for name in beneath if name in rejected), None)
            kept.append(
                self._resize(old.mention, new, score) if old else self._add(new, score, classes)
            )
        for score, mention in rejected.values():
            self._note("removed", mention, score)
        kept.sort(key=lambda mention: mention.start)
        self.document.events = [mention for mention in kept if isinstance(mention, Event)]
        self.document.times = [mention for mention in kept if isinstance(mention, Time)]

    def write(self, parsed: Document) -> Repaired:
        # The experts' own times are as they were, even those without a value.
        old = {time.id for time in self._original.times}
        own = {time.id: time for time in self.document.times if time.id in old}
        parsed.times = [own.get(time.id, time) for time in parsed.times]
        if self._source:
            timeml, lost = rewrite_timeml(parse_xml(self._source, parsed.id), parsed)
        else:
            lost, standing = [], {mention.id for mention in self._mentions()}
            for link in self._original.links:
                if {link.event, link.time} <= standing and link.relation in TIMEML_NAMES:
                    parsed.links.append(link)
                else:
                    lost.append(("", f"{link.event} {link.relation} {link.time}"))
            lost += self._restore_other_links(parsed)
            timeml = write_timeml(parsed)
        timeml = self._with_judged(timeml)
        changes = sorted(self._changes, key=lambda change: change.start or 0)
        changes += [Change("removed", "link", identifier, text) for identifier, text in lost]
        return Repaired(parsed.id, timeml, changes)

    def _with_judged(self, timeml: str) -> str:
        """Of a text that was not wholly annotated, the rest must not pass for having no events."""
        original, kinds = self._original, {verdict.kind for verdict in self._verdicts}
        is_whole = (original.events or original.times) and not original.judged
        if is_whole or not (kinds or original.judged):
            return timeml
        kinds |= {Kind.EVENTS} if original.events else set()
        kinds |= {Kind.TIMES} if original.times else set()
        asked = [{v.sentence for v in self._verdicts if v.kind is kind} for kind in kinds]
        # With answers on both events and times, a sentence is done once it has both.
        done = set.intersection(*asked) or set.union(*asked) if asked else set()
        spans = [*original.judged, *(Span(span.start, span.end) for span in done)]
        return with_judged(timeml, [kind.value for kind in kinds or [Kind.EVENTS]], spans)

    def _restore_other_links(self, parsed: Document) -> list[tuple[str, str]]:
        """Gives back the date links and event links that can be written. Returns the others."""
        lost, events = [], {event.id for event in parsed.events}
        for dated in self._original.date_links:
            if dated.event in events and dated.relation in TIMEML_NAMES and parsed.date:
                parsed.date_links.append(dated)
            else:
                lost.append(("", f"{dated.event} {dated.relation} {DOCUMENT_DATE}"))
        for pair in self._original.event_links:
            if {pair.source, pair.target} <= events and pair.relation in TIMEML_NAMES:
                parsed.event_links.append(pair)
            else:
                lost.append(("", f"{pair.source} {pair.relation} {pair.target}"))
        return lost

    def _mentions(self) -> list[Event | Time]:
        return [*self.document.events, *self.document.times]

    def _resize(self, old: Event | Time, new: Event | Time, score: float) -> Event | Time:
        """A span that overlaps a rejected mention takes over its id, attributes and links."""
        resized = replace(old, start=new.start, end=new.end, text=new.text)
        self._note("resized", resized, score)
        return resized

    def _add(self, new: Event | Time, score: float, classes: dict[str, str]) -> Event | Time:
        new.id = f"{'e' if isinstance(new, Event) else 't'}{next(self._numbers)}"
        if isinstance(new, Event):
            new.kind = classes.get(new.text.lower())
        self._note("added", new, score)
        return new

    def _note(self, action: str, mention: Event | Time, score: float) -> None:
        kind = "event" if isinstance(mention, Event) else "time"
        place = (mention.start, mention.end)
        self._changes.append(Change(action, kind, mention.id, mention.text, *place, score))


def _judged_mentions(verdicts: Iterable[Verdict], text: str) -> dict[_Key, _Scored]:
    """Of the spans that differ only in punctuation, the one that scores best. None has an id."""
    judged: dict[_Key, _Scored] = {}
    for verdict in verdicts:
        kind = Time if verdict.kind is Kind.TIMES else Event
        for given, score in verdict.scores.items():
            span = trimmed(given, text)
            mention = kind("", span.start, span.end, text[span.start : span.end])
            if (key := _key(mention, text)) not in judged or score > judged[key].score:
                judged[key] = _Scored(score, mention)
    return judged


def _key(mention: Event | Time, text: str) -> _Key:
    """It leaves out the punctuation at the ends, which another tokeniser would have split off."""
    inside = [offset for offset in _offsets(mention) if text[offset].isalnum()] or _offsets(mention)
    return isinstance(mention, Time), inside[0], inside[-1]


def _offsets(mention: Event | Time) -> range:
    return range(mention.start, mention.end)
