"""The part that each person or organisation has in an event, by its place in the tree."""

from collections.abc import Iterator

from tlink.chronology.who.cast import Cast, is_passive, subject_of
from tlink.document.model import Participant
from tlink.english.syntax import Syntax

AGENT, PATIENT, RECIPIENT, OTHER = "agent", "patient", "recipient", "other"
_BY_RELATION = {"obj": PATIENT, "iobj": RECIPIENT}
_BY_MARKER = {"by": AGENT, "to": RECIPIENT}


def participants(cast: Cast, event: int) -> list[Participant]:
    """Those of the event that this word names."""
    found = (
        Participant(role, entity.id)
        for role, noun in _arguments(cast.syntax, cast.syntax.predicate(event))
        for entity in cast.all_at(noun)
    )
    return list(dict.fromkeys(found))


def _arguments(syntax: Syntax, word: int) -> Iterator[tuple[str, int]]:
    if word in syntax.clauses and (subject := subject_of(syntax, word)) is not None:
        yield PATIENT if is_passive(syntax, word) else AGENT, subject
    for child in syntax.below(word, "obj", "iobj", "obl", "nmod"):
        marker = syntax.markers[child]
        if marker != "according to":
            # "Lee's arrest" and "Lee's offer" do not say which way the act went.
            yield _BY_RELATION.get(syntax.relations[child]) or _BY_MARKER.get(marker, OTHER), child
