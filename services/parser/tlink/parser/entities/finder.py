"""From a parsed document to its people and organisations."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tlink.document import Document
from tlink.document.model import Entity, EntityKind, Span
from tlink.parser.entities.citations import cited_names
from tlink.parser.entities.correspondents import resolve_correspondents
from tlink.parser.entities.mentions import NAME, PAIR, PRONOUN, EntityMention, Referent
from tlink.parser.entities.naming import assign_referents
from tlink.parser.entities.nouns import refer_nouns
from tlink.parser.entities.pronouns import resolve_pronouns
from tlink.parser.entities.terms import apply_terms
from tlink.parser.entities.weights import ORGANISATION, PERSON, EntityWeights

_KINDS = {PERSON: EntityKind.PERSON, ORGANISATION: EntityKind.ORGANISATION}


def find_entities(
    document: Document, found: Sequence[EntityMention], weights: EntityWeights
) -> list[Entity]:
    """Finds the entities, in the order of first mention. `found` is a `MentionFinder`'s.

    Someone who has no name is listed only if a pronoun stands for them.
    """
    mentions = referring_mentions(document, found)
    resolve_pronouns(document.text, mentions, weights)
    groups: dict[Referent, list[EntityMention]] = defaultdict(list)
    for mention in mentions:
        if (referent := mention.referent) and referent.kind in _KINDS and mention.form is not PAIR:
            for each in _members(referent) if referent.members else (referent,):
                groups[each].append(mention)
    entities: list[Entity] = []
    for referent, group in groups.items():
        if referent.is_named or any(each.form is PRONOUN for each in group):
            spans = [Span(mention.start, mention.end) for mention in group]
            kind, identifier = _KINDS[referent.kind], f"p{len(entities) + 1}"
            entities.append(Entity(identifier, referent.name, spans, kind, referent.is_named))
    return entities


def referring_mentions(document: Document, found: Sequence[EntityMention]) -> list[EntityMention]:
    """The document's mentions, with the referents of all but the third-person pronouns."""
    cited = cited_names(document.text, found)
    mentions = [mention for mention in found if mention not in cited]
    names = (mention for mention in mentions if mention.form is NAME)
    spellings = assign_referents(names, document.message)
    apply_terms(document.text, mentions, spellings, cited)
    resolve_correspondents(document, mentions, spellings)
    refer_nouns(mentions)
    return mentions


def _members(pair: Referent) -> Iterator[Referent]:
    """Each member of a pair, if they all have names."""
    members = [member.referent for member in pair.members]
    if all(member and member.is_named and member.kind in _KINDS for member in members):
        yield from dict.fromkeys(filter(None, members))
