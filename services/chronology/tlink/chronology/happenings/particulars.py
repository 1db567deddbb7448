"""The people, places, things and amounts of a group of tellings, and whether two groups' differ."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from tlink.chronology.happenings.signing import AGENT, CLAUSE, INSTANCE, THEME
from tlink.chronology.happenings.tellings import Telling
from tlink.chronology.happenings.words import WORD, Stems, stem_of, word_table
from tlink.english.names import ENDINGS, TITLES

Words = tuple[str, ...]
Value = TypeVar("Value")

_NO_PART_OF_A_NAME = TITLES | ENDINGS | {"the", "s"}
_PRONOUNS = frozenset("i we you he she it they his her its their our my this that who".split())
_PARTIES = (AGENT, THEME, "to", "from")
_OF_THINGS = (AGENT, THEME, CLAUSE, INSTANCE)
_MOST_KEPT = 12
_SYNONYMS = 0.55


class Particulars:
    """By role, the `names` and the other `things` that fill it; and by unit, the `amounts`."""

    def __init__(self, telling: Telling, sentence: Iterable[int], stems: Stems) -> None:
        signature = telling.signature
        self._stems, self._said = stems, set(sentence)
        self.names: dict[str, set[Words]] = {}
        self.things: dict[str, set[Words]] = {}
        self.amounts = {unit: {number} for unit, number in signature.amounts.items()}
        for role, text in signature.arguments.items():
            words = WORD.findall(text)
            name = [word.lower() for word in words if word[0].isupper()]
            if name := [word for word in name if word not in _NO_PART_OF_A_NAME]:
                self.names[role] = {tuple(name)}
            if text in ("he", "she"):
                self.amounts[role] = {text}  # as unlike each other as two numbers
            if role in _OF_THINGS and words and words[0].islower() and words[0] not in _PRONOUNS:
                self.things[role] = {tuple(words)}

    def differ(self, other: "Particulars") -> bool:
        """Whether both say who, what, where or how much, and say nothing alike.

        A place or a thing has many names, so it is enough that the other's sentences mention it.
        A person must have the same role, since "Ann sued Bo" is not "Bo sued Ann".
        """
        return (
            bool(_differing(self.amounts, other.amounts, str.__eq__))
            or any(
                role in _PARTIES
                or not (self._says(other.names[role]) or other._says(self.names[role]))
                for role in _differing(self.names, other.names, _same_name)
            )
            or any(
                not (self._says(other.things[role]) or other._says(self.things[role]))
                for role in _differing(self.things, other.things, _same_thing)
                if role not in self.names.keys() & other.names.keys()
            )
        )

    def share_a_role(self, other: "Particulars") -> bool:
        own, others = self.names | self.things, other.names | other.things
        return not own.keys().isdisjoint(others)

    def absorb(self, other: "Particulars") -> None:
        self._said |= other._said
        _absorb(self.names, other.names)
        _absorb(self.things, other.things)
        _absorb(self.amounts, other.amounts)

    def _says(self, phrases: set[Words]) -> bool:
        """Whether the group's sentences have all the words of one of the phrases."""
        stems = (self._stems.of(words) for words in phrases)
        return any(some and self._said.issuperset(some) for some in stems)


def _differing(
    own: dict[str, set[Value]], others: dict[str, set[Value]], same: Callable[[Value, Value], bool]
) -> list[str]:
    return [
        key
        for key in own.keys() & others.keys()
        if not any(same(one, other) for one in own[key] for other in others[key])
    ]


def _absorb(own: dict[str, set[Value]], others: dict[str, set[Value]]) -> None:
    for key, values in others.items():
        if len(own.setdefault(key, set())) < _MOST_KEPT:
            own[key] |= values


def _same_name(one: Words, other: Words) -> bool:
    """One is part of the other, or its initials."""
    short, long = sorted((one, other), key=len)
    return set(short) <= set(long) or sorted("".join(short)) == sorted(word[0] for word in long)


def _same_thing(one: Words, other: Words) -> bool:
    if not set(map(stem_of, one)).isdisjoint(map(stem_of, other)):
        return True
    table = word_table()
    heads = table.vectors[[table.rows.get(one[0], 0), table.rows.get(other[0], 0)]]
    return bool(heads[0] @ heads[1] >= _SYNONYMS)
