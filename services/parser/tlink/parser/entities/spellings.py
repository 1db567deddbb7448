"""Gathers the mentions of each name, and decides whether it is a person's or a body's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from tlink.english.names import (
    BODIES,
    ENDINGS,
    MEN,
    PARTIES,
    TITLES,
    WOMEN,
    Name,
    read_name,
)
from tlink.parser.entities.mentions import EntityMention, Referent
from tlink.parser.entities.sexes import FEMALE_CHANCES
from tlink.parser.entities.weights import FEMALE, ORGANISATION, OTHER, PERSON

_SURE = 0.6
_WITH_A_FIRST_NAME = 0.2
_WITH_A_BODY = 0.1
_SURE_ALONE = 0.85
"""A single word must be this sure to be a name, unless it does something."""
_ACTING = frozenset({"nsubj", "nsubj:pass", "nmod:poss", "obl:agent", "iobj"})
_PLAIN_TITLES = frozenset({"mr", "mrs", "ms", "miss", "dr"})
_ROLES = frozenset(
    """borrower lender buyer seller purchaser tenant landlord licensee
    licensor employer employee executive trustee guarantor contractor customer client supplier
    owner registrant issuer subsidiary member holder shareholder staff patient pilot treasurer
    solicitor associate assistant administrator supervisor engineer analyst writer affiliate obligor
    receiver controller partner representative salesman personnel coroner consultant mp""".split()
)
_OFFICES = _ROLES | PARTIES | (TITLES - MEN - WOMEN)
_BODIES = (
    BODIES
    | ENDINGS
    | frozenset("firm partnership government state circuit district national".split())
)
_COMMON = _OFFICES | TITLES | _BODIES
_KNOWN_ALONE = frozenset({"congress", "senate"})


@dataclass(slots=True, eq=False)
class Spelling:
    """All the mentions of one name. Those of "Mr Lee" and of "Mrs Lee" are kept apart."""

    name: Name
    sex: str
    text: str
    mentions: list[EntityMention] = field(default_factory=list)
    chances: Sequence[float] = ()
    kind: int = OTHER
    referent: Referent | None = None
    is_sender: bool = False

    @property
    def female(self) -> float:
        """The chance that it is a woman's. A surname alone tells nothing."""
        if self.sex:
            return float(self.sex == "female")
        first, *others = self.name.words
        return FEMALE_CHANCES.get(first, self.chances[FEMALE] if others else 0.5)


def is_common(name: Name) -> bool:
    """Whether these are words for a role, in capitals: "the Company", "Vice President"."""
    last = name.words[-1]
    if name.ending or last in _KNOWN_ALONE:
        return False
    if len(name.words) == 1:
        return last in _COMMON or last.removesuffix("s") in _COMMON
    is_office = last.removesuffix("s") in _OFFICES or last in _OFFICES
    has_first_name = name.words[0] in FEMALE_CHANCES or name.initials  # "Ann Bishop"
    return (is_office and not has_first_name) or set(name.words) <= _COMMON


def spellings_of(names: Iterable[EntityMention]) -> list[Spelling]:
    """Groups the mentions of names by spelling, and decides the kind of each."""
    found: dict[tuple[Name, str], Spelling] = {}
    for mention in names:
        name = read_name(mention.text)
        sex = "male" if mention.title in MEN else "female" if mention.title in WOMEN else ""
        if name.words:
            if (spelling := found.get((name, sex))) is None:
                spelling = found[name, sex] = Spelling(name, sex, mention.text)
            spelling.mentions.append(mention)
            if spelling.text.isupper():
                spelling.text = mention.text
    for spelling in found.values():
        rows = [mention.chances for mention in spelling.mentions]
        spelling.chances = rows[0] if len(rows) == 1 else _mean(rows)
        spelling.kind = _kind(spelling)
    return list(found.values())


def _mean(rows: list[Sequence[float]]) -> list[float]:
    return [sum(column) / len(rows) for column in zip(*rows, strict=True)]


def _kind(spelling: Spelling) -> int:
    name, chances = spelling.name, spelling.chances
    if name.ending:
        if name.ending in ENDINGS:
            return ORGANISATION
        return PERSON if chances[PERSON] > 1 - _SURE else OTHER
    if any(mention.title in _PLAIN_TITLES for mention in spelling.mentions):
        return PERSON
    if chances[PERSON] > _WITH_A_FIRST_NAME and _has_first_name(name):
        return PERSON
    if chances[ORGANISATION] > _WITH_A_BODY and _names_a_body(name):
        return ORGANISATION
    if is_common(name) or chances[OTHER] > 1 - _SURE or len(spelling.text) < 2:
        return OTHER
    if len(name.words) == 1 and chances[OTHER] > 1 - _SURE_ALONE and not acts(spelling):
        return OTHER
    is_titled = any(mention.title in TITLES for mention in spelling.mentions)
    if chances[PERSON] < chances[ORGANISATION] and not is_titled:
        return ORGANISATION
    return OTHER if _is_a_class(spelling) else PERSON


def _names_a_body(name: Name) -> bool:
    """Such as "Harrow School" and "Bank of Ireland", which are places too."""
    head = name.words[name.words.index("of") - 1] if "of" in name.words else name.words[-1]
    return head in BODIES and not is_common(name)


def _has_first_name(name: Name) -> bool:
    first, *others = name.words
    return first in FEMALE_CHANCES and len(others) == 1 and _COMMON.isdisjoint(name.words)


def _is_a_class(spelling: Spelling) -> bool:
    """ "The Americans", "a Democrat" and "German Catholics" are nobody's names."""
    mentions, (first, *others) = spelling.mentions, spelling.name.words
    if first in FEMALE_CHANCES or any(mention.title for mention in mentions):
        return False
    has_article = all(mention.word_before() in ("the", "a", "an") for mention in mentions)
    is_plural = all(m.sentence.xpos[m.words[-1]] in ("NNPS", "NNS", "JJ") for m in mentions)
    return is_plural or (has_article and not others) or spelling.text[0].islower()


def acts(spelling: Spelling) -> bool:
    """Whether a mention of the name has a title, or is a subject, an owner or a recipient."""
    return any(m.title or m.relation in _ACTING for m in spelling.mentions)


def new_referent(spelling: Spelling) -> Referent:
    """A referent for a name that shortens no other."""
    if spelling.mentions and not spelling.mentions[0].title and is_common(spelling.name):
        kind = ORGANISATION if spelling.name.words[-1] in _BODIES else PERSON
        return Referent(f"the {spelling.text}", kind, is_named=False)
    return Referent(_shown(spelling), spelling.kind, True, spelling.female)


def _shown(spelling: Spelling) -> str:
    """A surname keeps its "Mr" or "Mrs", which may be all that tells two people apart."""
    title = next((m.title for m in spelling.mentions if m.title in _PLAIN_TITLES), "")
    is_surname = len(spelling.name.words) == 1
    return f"{title.title()} {spelling.text}" if title and is_surname else spelling.text
