"""The people, places, things and amounts of a group of tellings, and whether two groups' differ."""

from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from tlink.chronology.happenings.signing import AGENT, CLAUSE, INSTANCE, THEME
from tlink.chronology.happenings.telling import Telling
from tlink.chronology.happenings.words import (
    WORD,
    read_word,
    stem_of,
    stems_in,
    stems_of,
    word_table,
)
from tlink.english.names import ENDINGS, TITLES

Words = tuple[str, ...]
Value = TypeVar("Value")

_NO_PART_OF_A_NAME = TITLES | ENDINGS | {"the", "s"}
PRONOUNS = frozenset("i we you he she it they his her its their our my this that who".split())
_PARTIES = (AGENT, THEME, "to", "from")
_OF_PLACES = ("in", "at", "into", "near", "off", "outside", "inside", "across")
_OF_THINGS = (AGENT, THEME, CLAUSE, INSTANCE)
_MOST_KEPT = 12
_AGREEING = 0.2
_SHORTEST = 4
_SYNONYMS = 0.55


class Particulars:
    """By role, the `names` and the other `things` that fill it; and by unit, the `amounts`."""

    def __init__(self, telling: Telling) -> None:
        self._said = set(stems_in(telling.sentence))
        self.names: dict[str, Counter[Words]] = {}
        self.things: dict[str, Counter[Words]] = {}
        self.amounts = {unit: Counter([number]) for unit, number in telling.amounts.items()}
        for role, text in telling.arguments.items():
            words = WORD.findall(text)
            name = [word.lower() for word in words if word[0].isupper()]
            if name := [word for word in name if word not in _NO_PART_OF_A_NAME]:
                self.names[role] = Counter([tuple(name)])
            if text in ("he", "she"):
                self.amounts[role] = Counter([text])  # as unlike each other as two numbers
            if role in _OF_THINGS and words and words[0].islower() and words[0] not in PRONOUNS:
                self.things[role] = Counter([tuple(words)])

    def differ(self, other: "Particulars", is_widely_told: bool) -> bool:
        """Whether both say who, what, where or how much, and say nothing alike.

        A place or a thing has many names, so it is enough that the other's sentences mention it.
        A person must have the same role, since "Ann sued Bo" is not "Bo sued Ann". What is widely
        told has many descriptions, so there the mention of a thing's noun is enough.
        """
        if _differing(self.amounts, other.amounts, str.__eq__):
            return True
        for role in _differing(self.names, other.names, _same_name):
            if role in _PARTIES or not self._mention(other, self.names[role], other.names[role]):
                return True
        both_named = self.names.keys() & other.names.keys()
        return any(
            role not in both_named
            and not (is_widely_told and self._mention_a_head(other, role))
            and not self._mention(other, self.things[role], other.things[role])
            for role in _differing(self.things, other.things, _same_thing)
        )

    def are_elsewhere(self, other: "Particulars") -> bool:
        """Whether both name places, with whatever prepositions, and neither has the other's."""
        own, theirs = self._places(), other._places()
        return (
            bool(own and theirs) and own.isdisjoint(other._said) and theirs.isdisjoint(self._said)
        )

    def share_a_role(self, other: "Particulars") -> bool:
        own, others = self.names | self.things, other.names | other.things
        return not own.keys().isdisjoint(others)

    def absorb(self, other: "Particulars") -> None:
        self._said |= other._said
        _absorb(self.names, other.names)
        _absorb(self.things, other.things)
        _absorb(self.amounts, other.amounts)

    def _places(self) -> set[int]:
        names = (name for role in _OF_PLACES for name in self.names.get(role, ()))
        return {stem for name in names for stem in stems_of(name)}

    def _mention_a_head(self, other: "Particulars", role: str) -> bool:
        """Whether one group's sentences have a noun that fills this role in the other."""
        return any(
            read_word(words[0]).stem in one._said
            for one, rival in ((self, other), (other, self))
            for words in rival.things[role]
        )

    def _mention(self, other: "Particulars", own: Counter[Words], theirs: Counter[Words]) -> bool:
        """Whether one group's sentences have what the other says once."""
        return any(
            phrases.total() == 1 and stems and said.issuperset(stems)
            for said, phrases in ((self._said, theirs), (other._said, own))
            for stems in map(stems_of, phrases)
        )


def _differing(
    own: dict[str, Counter[Value]],
    others: dict[str, Counter[Value]],
    same: Callable[[Value, Value], bool],
) -> list[str]:
    """The keys under which few of one group's values agree with the other's."""

    def agreement(values: Counter[Value], rivals: Counter[Value]) -> float:
        agreeing = (values[a] * rivals[b] for a in values for b in rivals if same(a, b))
        return sum(agreeing) / (values.total() * rivals.total())

    shared = own.keys() & others.keys()
    return [key for key in shared if agreement(own[key], others[key]) < _AGREEING]


def _absorb(own: dict[str, Counter[Value]], others: dict[str, Counter[Value]]) -> None:
    for key, values in others.items():
        if len(own.setdefault(key, Counter())) < _MOST_KEPT:
            own[key].update(values)


def _same_name(one: Words, other: Words) -> bool:
    """One is part of the other, or its initials."""
    short, long = sorted((one, other), key=len)
    is_part = all(any(_shortens(word, other) for other in long) for word in short)
    return is_part or sorted("".join(short)) == sorted(word[0] for word in long)


def _shortens(one: str, other: str) -> bool:
    """The same word, or as "Calif" is to "California"."""
    short, long = sorted((one, other), key=len)
    return short == long or (long.startswith(short) and _SHORTEST <= len(short) < len(long) - 2)


def _same_thing(one: Words, other: Words) -> bool:
    if not set(map(stem_of, one)).isdisjoint(map(stem_of, other)):
        return True
    table = word_table()
    heads = table.vectors[[table.rows.get(one[0], 0), table.rows.get(other[0], 0)]]
    return bool(heads[0] @ heads[1] >= _SYNONYMS)
