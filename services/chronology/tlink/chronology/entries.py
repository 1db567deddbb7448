"""Makes the entry of one mention."""

from tlink.document.model import Relation, When
from tlink.protocols.chronology import Entry, EntryKind, Mention, Section

BOUNDS = {
    Relation.BEFORE: "before ",
    Relation.BEFORE_OR_OVERLAP: "up to ",
    Relation.OVERLAP_OR_AFTER: "from ",
    Relation.AFTER: "after ",
    Relation.VAGUE: "unclear against ",
}


def entry_of(kind: EntryKind, mention: Mention, when: When | None, min_confidence: float) -> Entry:
    """`when` is the statement's, with the options applied. It is written on the mention too."""
    statement = mention.statement
    doubt = statement.doubt or ("low confidence" if statement.confidence < min_confidence else None)
    if when is None:
        section = Section.UNDATED
        words = f"{BOUNDS.get(statement.relation, '')}“{mention.time}”"
        label = words if mention.time else "no date"
    else:
        is_placed = when.start or when.end or when.day is not None or when.end_day is not None
        section, label = Section.DATED if is_placed else Section.UNDATED, when.label
    section = Section.DOUBTFUL if doubt else section
    mention.when, mention.label = when, label
    return Entry(mention.id, kind, section, label, [mention], when, doubt)
