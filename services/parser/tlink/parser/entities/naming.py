"""Decides which names are of people and organisations, and which are of the same one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from tlink.document.model import Message
from tlink.english.names import (
    BODIES,
    ENDINGS,
    MEN,
    PARTIES,
    TITLES,
    WOMEN,
    Name,
    fullest,
    read_name,
)
from tlink.parser.entities.mentions import Mention, Referent
from tlink.parser.entities.sexes import FEMALE_CHANCES
from tlink.parser.entities.weights import FEMALE, ORGANISATION, OTHER, PERSON

_SURE = 0.6
_SURE_ALONE = 0.85
"""A single word must be this sure to be a name, unless it does something."""
_ACTING = frozenset({"nsubj", "nsubj:pass", "nmod:poss", "obl:agent", "iobj"})
_SURE_OF_SEX = 0.8
_NOT_A_SHORT_NAME = 0.85
"""A word with this chance of naming a place or a thing is not short for a longer name."""
_PLAIN_TITLES = frozenset({"mr", "mrs", "ms", "miss", "dr"})
_ROLES = frozenset(
    """borrower lender buyer seller purchaser tenant landlord licensee
    licensor employer employee executive trustee guarantor contractor customer client supplier
    owner registrant issuer subsidiary member holder shareholder staff patient pilot treasurer
    solicitor associate assistant administrator supervisor engineer analyst writer affiliate obligor
    receiver controller partner representative salesman personnel""".split()
)
_OFFICES = _ROLES | PARTIES | (TITLES - MEN - WOMEN)
_BODIES = BODIES | ENDINGS | frozenset("firm government state circuit district parent".split())
_COMMON = _OFFICES | TITLES | _BODIES
_KNOWN_ALONE = frozenset({"congress", "senate"})


@dataclass(slots=True, eq=False)
class Spelling:
    """All the mentions of one name. Those of "Mr Lee" and of "Mrs Lee" are kept apart."""

    name: Name
    sex: str
    text: str
    mentions: list[Mention] = field(default_factory=list)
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
    is_office = last in _OFFICES and name.words[0] not in FEMALE_CHANCES  # not "Ann Bishop"
    return is_office or (last.removesuffix("s") in PARTIES) or set(name.words) <= _COMMON


def join_names(names: Iterable[Mention], message: Message | None) -> list[Spelling]:
    """Gives each name its referent. The people in a message's header count as named."""
    spellings = _spellings(names)
    known = {spelling.name for spelling in spellings}
    for place, text in enumerate([message.sender, *message.recipients] if message else []):
        if "@" not in text and (name := read_name(text)).words and name not in known:
            known.add(name)
            person = Spelling(name, "", text, [], (1, 0, 0, 0.5), PERSON, is_sender=place == 0)
            spellings.append(person)
    index = _Index(spellings)
    for spelling in sorted(spellings, key=_fullest_first):
        full = index.full_form(spelling)
        spelling.referent = full.referent if full else None
        if spelling.referent is None:
            spelling.referent = _new_referent(spelling)
            index.add(spelling)
        elif spelling.sex:
            spelling.referent.female = spelling.female
        for mention in spelling.mentions:
            mention.referent = spelling.referent
    return spellings


def _spellings(names: Iterable[Mention]) -> list[Spelling]:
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
        spelling.chances = [sum(column) / len(rows) for column in zip(*rows, strict=True)]
        spelling.kind = _kind(spelling)
    return list(found.values())


def _kind(spelling: Spelling) -> int:
    name, chances = spelling.name, spelling.chances
    if name.ending:
        if name.ending in ENDINGS:
            return ORGANISATION
        return PERSON if chances[PERSON] > 1 - _SURE else OTHER
    if any(mention.title in _PLAIN_TITLES for mention in spelling.mentions):
        return PERSON
    if is_common(name) or chances[OTHER] > 1 - _SURE or len(spelling.text) < 2:
        return OTHER
    if len(name.words) == 1 and chances[OTHER] > 1 - _SURE_ALONE and not _acts(spelling):
        return OTHER
    is_titled = any(mention.title in TITLES for mention in spelling.mentions)
    if chances[PERSON] < chances[ORGANISATION] and not is_titled:
        return ORGANISATION
    # "The Americans" and "a Democrat" are nobody's names.
    is_a_class = all(m.word_before() in ("the", "a", "an") for m in spelling.mentions)
    is_plural = all(
        m.sentence.xpos[m.words[-1]] in ("NNPS", "NNS", "JJ") for m in spelling.mentions
    )
    return OTHER if len(name.words) == 1 and (is_a_class or is_plural) else PERSON


def _acts(spelling: Spelling) -> bool:
    return any(m.title or m.relation in _ACTING for m in spelling.mentions)


def _new_referent(spelling: Spelling) -> Referent:
    if spelling.mentions and not spelling.mentions[0].title and is_common(spelling.name):
        kind = ORGANISATION if spelling.name.words[-1] in _BODIES else PERSON
        return Referent(f"the {spelling.text}", kind, is_named=False)
    return Referent(_shown(spelling), spelling.kind, True, spelling.female)


def _shown(spelling: Spelling) -> str:
    """A surname keeps its "Mr" or "Mrs", which may be all that tells two people apart."""
    title = next((m.title for m in spelling.mentions if m.title in _PLAIN_TITLES), "")
    is_surname = len(spelling.name.words) == 1
    return f"{title.title()} {spelling.text}" if title and is_surname else spelling.text


def _fullest_first(spelling: Spelling) -> tuple[int, ...]:
    name = spelling.name
    letters = sum(map(len, name.words))
    return -len(name.words), -letters, -len(name.initials), -len(name.ending), -len(spelling.sex)


class _Index:
    """The names that have a referent of their own, by each way in which they may be shortened."""

    def __init__(self, spellings: list[Spelling]) -> None:
        self._fullest = fullest({spelling.name for spelling in spellings})
        self._same: dict[Name, list[Spelling]] = defaultdict(list)
        self._longer: dict[tuple[str, ...], list[Spelling]] = defaultdict(list)
        self._acronyms: dict[str, list[Spelling]] = defaultdict(list)
        self._titles: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for spelling in spellings:
            if spelling.sex:
                self._titles[spelling.name.words].add(spelling.sex)

    def add(self, spelling: Spelling) -> None:
        name, words = spelling.name, spelling.name.words
        self._same[name].append(spelling)
        shorter = set()
        if spelling.kind == PERSON and len(words) > 1:
            surnames = {words[place:] for place in range(1, len(words))}
            shorter = {*surnames, words[:1], (words[0], words[-1]), (words[0][0], words[-1])}
        elif spelling.kind == ORGANISATION:
            if name.ending:
                shorter = {words[:length] for length in range(1, len(words))}
            for acronym in {name.acronym, name.acronym + name.ending[:1]}:
                self._acronyms[acronym].append(spelling)
        for each in shorter - {words}:
            self._longer[each].append(spelling)

    def full_form(self, short: Spelling) -> Spelling | None:
        """The one longer name that this stands for. None if there is none, or more than one."""
        name = short.name
        is_shared = not short.sex and len(self._titles.get(name.words, ())) > 1
        same = self._same.get(self._fullest[name], [])
        if is_shared or is_common(name):
            return None
        if options := [other for other in same if _agree(short, other)]:
            return options[0] if len(options) == 1 else None
        if name.ending:
            return None
        options = [other for other in self._longer.get(name.words, ()) if _agree(short, other)]
        if len(name.words) == 1 and len(name.words[0]) > 2 and short.text.isupper():
            options += self._acronyms.get(name.words[0], ())
        return options[0] if len(options) == 1 and _may_shorten(short, options[0]) else None


def _agree(short: Spelling, full: Spelling) -> bool:
    """Whether "Mrs Lee" may be this Lee."""
    return not short.sex or (full.kind == PERSON and abs(short.female - full.female) < _SURE_OF_SEX)


def _may_shorten(short: Spelling, full: Spelling) -> bool:
    if not short.mentions:
        return False
    if short.sex and not full.sex and short.name.words[-1] == full.name.words[-1]:
        # "Mrs Lee" is often the wife of a Lee whose first name could be a woman's too.
        needed = _SURE_OF_SEX if short.sex == "female" else 0.5
        return 1 - abs(short.female - full.female) >= needed
    if not full.mentions and len(short.name.words) == 1:
        # Colleagues go by their first names, and the sender is "I" but in the signature.
        is_first_name = short.name.words[0] == full.name.words[0]
        return bool(short.sex) or (is_first_name and not (full.is_sender and _acts(short)))
    if short.text.isupper() and full.kind == ORGANISATION:
        return True
    is_later = not full.mentions or full.mentions[0].start < short.mentions[-1].start
    is_someone = short.chances[OTHER] < (_NOT_A_SHORT_NAME if _acts(short) else 0.5)
    return is_someone and (is_later or full.kind == PERSON)
