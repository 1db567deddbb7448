"""From a parsed document to its people and organisations."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tlink.document import Document
from tlink.document.model import Entity, EntityKind, Span
from tlink.parser.entities.citations import cited_names
from tlink.parser.entities.correspondents import resolve_correspondents
from tlink.parser.entities.mentions import EntityMention, MentionForm, Referent, find_mentions
from tlink.parser.entities.naming import assign_referents
from tlink.parser.entities.nouns import refer_nouns
from tlink.parser.entities.pronouns import resolve_pronouns
from tlink.parser.entities.terms import apply_terms
from tlink.parser.entities.weights import ORGANISATION, PERSON, EntityWeights, Floats

_KINDS = {PERSON: EntityKind.PERSON, ORGANISATION: EntityKind.ORGANISATION}


def find_entities(
    document: Document, kinds: Sequence[Floats], weights: EntityWeights
) -> list[Entity]:
    """Finds the entities, in the order of first mention. `kinds` has each sentence's scores.

    Someone who has no name is listed only if a pronoun stands for them.
    """
    mentions = referring_mentions(document, kinds)
    resolve_pronouns(document.text, mentions, weights)
    groups: dict[Referent, list[EntityMention]] = defaultdict(list)
    for mention in mentions:
        if mention.form is not MentionForm.PAIR:
            for referent in _referents(mention):
                groups[referent].append(mention)
    entities: list[Entity] = []
    for referent, group in groups.items():
        is_listed = referent.is_named or any(each.form is MentionForm.PRONOUN for each in group)
        if is_listed and referent.kind in _KINDS:
            spans = [Span(mention.start, mention.end) for mention in group]
            kind, identifier = _KINDS[referent.kind], f"p{len(entities) + 1}"
            entities.append(Entity(identifier, referent.name, spans, kind, referent.is_named))
    return entities


def referring_mentions(document: Document, kinds: Sequence[Floats]) -> list[EntityMention]:
    """The document's mentions, with the referents of all but the third-person pronouns."""
    mentions = find_mentions(document, kinds)
    cited = cited_names(document.text, mentions)
    mentions = [mention for mention in mentions if mention not in cited]
    names = (mention for mention in mentions if mention.form is MentionForm.NAME)
    spellings = assign_referents(names, document.message)
    apply_terms(document.text, mentions, spellings, cited)
    resolve_correspondents(document, mentions, spellings)
    refer_nouns(mentions)
    return mentions


def _referents(mention: EntityMention) -> Iterator[Referent]:
    """One, or none; or each member of a pair, if they all have names."""
    if (referent := mention.referent) is None:
        return
    members = [member.referent for member in referent.members]
    if not members:
        yield referent
    elif all(member and member.is_named and member.kind in _KINDS for member in members):
        yield from dict.fromkeys(filter(None, members))
