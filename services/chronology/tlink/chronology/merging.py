"""Makes one entry of those that tell one happening: its words, its date and its disagreements."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tlink.chronology.copies import count_sources, wording
from tlink.chronology.happenings.dates import CLOCK_SLACK, Extent, extent_of
from tlink.chronology.happenings.restating import DENIALS
from tlink.document.model import Basis
from tlink.protocols.chronology import Conflict, ConflictKind, Entry, EntryKind, Section, Side

_SECTIONS = list(Section)
_WEIGHT_OF_CONTEXT = 0.4
"""A date that was inferred from the context counts so much, beside one that the text gives."""
_UNNAMED = re.compile(r"(?i)(?:he|she|it|they|we|i|you|this|that|his|her|their|its)\b(?! \[)")
_A_CROWD = 4
_FULL_PHRASE = 14
"""A phrase is the better for each word up to so many, and the worse from twice as many."""


def joined(entries: Sequence[Entry]) -> Entry:
    """The entries have one mention each, and the earliest comes first."""
    if len(entries) == 1:
        return entries[0]
    is_message = entries[0].kind is EntryKind.MESSAGE
    lead = max(entries, key=_has_zone) if is_message else _lead(entries)
    mentions = [entry.mentions[0] for entry in entries if entry is not lead]
    happening = replace(lead, id=entries[0].id, mentions=[lead.mentions[0], *mentions])
    if not is_message:
        happening.sources = count_sources(happening.mentions)
        happening.conflict = _denial(lead, entries) or _other_dates(lead, entries)
    if lead.section is Section.DATED and lead.when:
        # Its evidence lies in the lead's document.
        lent = replace(lead.when, basis=Basis.CONTEXT, evidence=[], uses_document_date=False)
        for entry in entries:
            if entry.section is not Section.DATED and not _has_another_date(entry, lead):
                entry.mentions[0].when, entry.mentions[0].label = lent, lead.label
    return happening


def _has_zone(message: Entry) -> bool:
    """A message itself has one, and a quotation of it seldom has."""
    return bool(message.when and message.when.zone)


def _lead(entries: Sequence[Entry]) -> Entry:
    """The clearest of the entries that give the best-supported date."""
    best = min((entry.section for entry in entries), key=_SECTIONS.index)
    rivals = [entry for entry in entries if entry.section is best]
    rivals = [entry for entry in rivals if entry.statement.status not in DENIALS] or rivals
    if best is Section.DATED:
        by_days: defaultdict[Extent, list[Entry]] = defaultdict(list)
        for entry in rivals:
            by_days[_extent(entry).in_days()].append(entry)
        votes = {days: _support(some) for days, some in by_days.items()}
        # "In May" is a vote for 3 May too.
        support = {days: sum(votes[each] for each in votes if days.within(each)) for days in votes}
        rivals = by_days[max(support, key=support.__getitem__)]
    if len(entries) < _A_CROWD:
        return max(rivals, key=_clarity)
    users = Counter(word for entry in entries for word in _words(entry))
    return max(rivals, key=lambda each: _clarity(each) + _usage(each, users) / len(entries))


def _words(entry: Entry) -> set[str]:
    return set(wording(entry.statement.phrase))


def _usage(entry: Entry, users: Counter[str]) -> float:
    """How many other phrases have each of its words, on average. An odd one is often misread."""
    words = _words(entry)
    return sum(users[word] - 1 for word in words) / max(len(words), 1)


def _support(entries: Sequence[Entry]) -> float:
    told = [each.mentions[0] for each in entries if _is_claimed(each)]
    sources, stating = count_sources([each.mentions[0] for each in entries]), count_sources(told)
    confidence = max(each.statement.confidence for each in entries)
    return confidence * (stating + max(sources - stating, 0) * _WEIGHT_OF_CONTEXT)


def _clarity(entry: Entry) -> float:
    """Prefers a whole clause that names its subject, and a date that its own sentence gives."""
    statement, when = entry.statement, entry.when
    words = statement.phrase.split()
    return (
        statement.importance
        + 0.03 * (min(len(words), _FULL_PHRASE) - max(len(words) - 2 * _FULL_PHRASE, 0))
        + 0.4 * _is_claimed(entry)
        + 0.2 * (_is_claimed(entry) and when is not None and when.start_time is not None)
        - 0.3 * bool(_UNNAMED.match(statement.phrase))
        - 0.3 * (2 * sum(word[0].isupper() for word in words) > len(words))  # a headline
        - 3.0 * (statement.confidence == 0)
    )


def _denial(lead: Entry, entries: Sequence[Entry]) -> Conflict | None:
    denying = [entry for entry in entries if entry.statement.status in DENIALS]
    others = [entry for entry in entries if entry.statement.status not in DENIALS]
    if not denying or not others:
        return None
    sides = (denying, others) if lead.statement.status in DENIALS else (others, denying)
    return Conflict(ConflictKind.DENIAL, [_side(s[0].statement.status.value, s) for s in sides])


def _other_dates(lead: Entry, entries: Sequence[Entry]) -> Conflict | None:
    """A date that was only inferred from the context is not held against its source."""
    by_date: dict[str, list[Entry]] = {lead.label: []}
    for entry in entries:
        if _has_another_date(entry, lead):
            by_date.setdefault(entry.label, []).append(entry)
        elif entry.section is lead.section and not _clashes(entry, lead):
            by_date[lead.label].append(entry)
    sides = [_side(label, some) for label, some in by_date.items()]
    return Conflict(ConflictKind.DATE, sides) if len(sides) > 1 else None


def _has_another_date(entry: Entry, lead: Entry) -> bool:
    """Whether its text gives one. That is shown even if the mention is doubtful."""
    return _is_claimed(entry) and _clashes(entry, lead)


def _clashes(entry: Entry, lead: Entry) -> bool:
    own, shown = (extent_of(each.when, each.mentions[0].document) for each in (entry, lead))
    if own is None or shown is None:
        return False
    return (shown if _is_claimed(lead) else shown.in_days()).clashes(own, CLOCK_SLACK)


def _is_claimed(entry: Entry) -> bool:
    """Whether its date is the text's own, and was not just inferred from the context."""
    return entry.when is not None and entry.when.basis is not Basis.CONTEXT


def _side(label: str, entries: Sequence[Entry]) -> Side:
    return Side(label, [entry.mentions[0].id for entry in entries])


def _extent(dated: Entry) -> Extent:
    extent = extent_of(dated.when, dated.mentions[0].document)
    assert extent is not None
    return extent
