"""The one mapping between other schemes' relations and ours. docs/corpora.md explains it."""

import re

from tlink.document import Relation

# Each name is read "event NAME time".
_NAMES = {
    Relation.BEFORE: "IBEFORE",
    Relation.AFTER: "IAFTER",
    Relation.OVERLAP: "IS_INCLUDED INCLUDES CONTAINS DURING DURING_INV SIMULTANEOUS IDENTITY "
    "BEGINS ENDS OVERLAPS",
    Relation.BEFORE_OR_OVERLAP: "ENDED_BY",
    Relation.OVERLAP_OR_AFTER: "BEGUN_BY",
    Relation.VAGUE: "",
    Relation.NOT_RELATED: "NON_RELATED UNRELATED",
}
_RELATIONS = {name: ours for ours, names in _NAMES.items() for name in (ours.name, *names.split())}

_OPPOSITES = [
    ("BEFORE", "AFTER"),
    ("IBEFORE", "IAFTER"),
    ("INCLUDES", "IS_INCLUDED"),
    ("DURING", "DURING_INV"),
    ("BEGINS", "BEGUN_BY"),
    ("ENDS", "ENDED_BY"),
    ("BEFORE_OR_OVERLAP", "OVERLAP_OR_AFTER"),
]
_INVERSES = dict(_OPPOSITES) | {second: first for first, second in _OPPOSITES}

TIMEML_NAMES = {
    Relation.BEFORE: "BEFORE",
    Relation.AFTER: "AFTER",
    Relation.OVERLAP: "IS_INCLUDED",
    Relation.BEFORE_OR_OVERLAP: "ENDED_BY",
    Relation.OVERLAP_OR_AFTER: "BEGUN_BY",
}
"""How ours are written in TimeML, which has no VAGUE or NOT-RELATED."""

_ALLOWS = {
    Relation.BEFORE_OR_OVERLAP: {Relation.BEFORE, Relation.OVERLAP},
    Relation.OVERLAP_OR_AFTER: {Relation.OVERLAP, Relation.AFTER},
    Relation.VAGUE: set(Relation),
}


def parse_relation(name: str, *, inverse: bool = False) -> Relation | None:
    """The relation of that name in any spelling, or None. `inverse` reads "time NAME event"."""
    name = re.sub(r"[-\s]+", "_", name.strip().upper())
    return _RELATIONS.get(_INVERSES.get(name, name) if inverse else name)


def contradict(first: Relation, second: Relation) -> bool:
    """Whether the two cannot both hold of one pair."""
    return _ALLOWS.get(first, {first}).isdisjoint(_ALLOWS.get(second, {second}))
