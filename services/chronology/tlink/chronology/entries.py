"""Makes the entry of one mention."""

from tlink.chronology.labels import BOUND_WORDS
from tlink.document.model import When
from tlink.protocols.chronology import Entry, EntryKind, Mention, Section


def entry_of(kind: EntryKind, mention: Mention, when: When | None, min_confidence: float) -> Entry:
    """`when` is the statement's, with the options applied. It is written on the mention too."""
    section, label, doubt = placing(mention, when, min_confidence)
    mention.when, mention.label = when, label
    return Entry(mention.id, kind, section, label, [mention], when, doubt)


def placing(
    mention: Mention, when: When | None, min_confidence: float
) -> tuple[Section, str, str | None]:
    """The section, the label and the doubt of its entry."""
    statement = mention.statement
    doubt = statement.doubt or ("low confidence" if statement.confidence < min_confidence else None)
    if when is None:
        section = Section.UNDATED
        words = f"{BOUND_WORDS.get(statement.relation, '')}“{mention.time}”"
        label = words if mention.time else "no date"
    else:
        is_placed = when.start or when.end or when.day is not None or when.end_day is not None
        section, label = Section.DATED if is_placed else Section.UNDATED, when.label
    return Section.DOUBTFUL if doubt else section, label, doubt
