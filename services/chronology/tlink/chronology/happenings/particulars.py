"""The people, places, things and amounts of a group of tellings, and whether two groups' differ."""

from collections.abc import Callable
from typing import TypeVar

from tlink.chronology.happenings.signing import AGENT, CLAUSE, INSTANCE, THEME
from tlink.chronology.happenings.tellings import Telling
from tlink.chronology.happenings.words import WORD, stem_of, word_table

Words = tuple[str, ...]
Value = TypeVar("Value")

_NO_PART_OF_A_NAME = frozenset("mr mrs ms dr inc corp co ltd llc plc the s".split())
_OF_THINGS = (AGENT, THEME, CLAUSE, INSTANCE)
_PRONOUNS = frozenset("i we you he she it they his her its their our my this that who".split())
_MOST_KEPT = 8
_SYNONYMS = 0.55


class Particulars:
    """By role, the `names` and the other `things` that fill it; and by unit, the `amounts`."""

    def __init__(self, telling: Telling) -> None:
        signature = telling.signature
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
        """Whether both say who, what, where or how much, and say nothing alike."""
        return (
            _differ(self.amounts, other.amounts, str.__eq__)
            or _differ(self.names, other.names, _same_name)
            or _differ(self.things, other.things, _same_thing)
        )

    def share_a_party(self, other: "Particulars") -> bool:
        return any(
            role in self.names.keys() & other.names.keys()
            or role in self.things.keys() & other.things.keys()
            for role in (AGENT, THEME)
        )

    def absorb(self, other: "Particulars") -> None:
        _absorb(self.names, other.names)
        _absorb(self.things, other.things)
        _absorb(self.amounts, other.amounts)


def _differ(
    own: dict[str, set[Value]], others: dict[str, set[Value]], same: Callable[[Value, Value], bool]
) -> bool:
    return any(
        not any(same(one, other) for one in own[key] for other in others[key])
        for key in own.keys() & others.keys()
    )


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
