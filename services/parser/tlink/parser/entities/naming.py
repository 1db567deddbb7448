"""Decides which of a document's names are of the same person or organisation."""

from collections import defaultdict
from collections.abc import Iterable

from tlink.document.model import Message
from tlink.english.names import (
    Name,
    fullest,
    read_name,
)
from tlink.parser.entities.mentions import EntityMention
from tlink.parser.entities.spellings import Spelling, acts, is_common, new_referent, spellings_of
from tlink.parser.entities.weights import ORGANISATION, OTHER, PERSON

_SURE_OF_SEX = 0.8
_BEFORE_A_PLACE = frozenset({"the", "in", "near", "outside"})
_NOT_A_SURNAME = 0.95
_NOT_A_SHORT_NAME = 0.85
"""A word with this chance of naming a place or a thing is not short for a longer name."""


def assign_referents(names: Iterable[EntityMention], message: Message | None) -> list[Spelling]:
    """Gives each name its referent. The people in a message's header count as named."""
    spellings = spellings_of(names)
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
            spelling.referent = new_referent(spelling)
            index.add(spelling)
        elif spelling.sex:
            spelling.referent.female = spelling.female
        elif full and full.name.words == spelling.name.words and _is_quieter(spelling, full):
            spelling.referent.name = spelling.text
        for mention in spelling.mentions:
            mention.referent = spelling.referent
    return spellings


def _is_quieter(spelling: Spelling, full: Spelling) -> bool:
    """Whether it spells in small letters what a caption has in capitals."""
    return full.text.isupper() and not spelling.text.isupper() and not full.name.initials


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
            if "of" in words[2:] and "court" not in words:  # "Key Bank of Maine"
                shorter.add(words[: words.index("of", 2)])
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
        return bool(short.sex) or (is_first_name and not (full.is_sender and acts(short)))
    if short.text.isupper() and full.kind == ORGANISATION:
        return True
    if full.kind == PERSON and short.name.words[-1] == full.name.words[-1]:
        # Surnames are often places and things too: "Hill" is not "the Hill".
        placed = sum(mention.word_before() in _BEFORE_A_PLACE for mention in short.mentions)
        return short.chances[OTHER] < _NOT_A_SURNAME and 2 * placed <= len(short.mentions)
    is_later = not full.mentions or full.mentions[0].start < short.mentions[-1].start
    is_someone = short.chances[OTHER] < (_NOT_A_SHORT_NAME if acts(short) else 0.5)
    return is_someone and (is_later or full.kind == PERSON)
