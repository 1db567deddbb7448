"""The one mapping between other schemes' relations and ours. docs/corpora.md explains it."""

import re
import unicodedata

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

# Ours do not tell these apart, but no interval both holds another and lies within it.
_EXCLUSIVE = [{"INCLUDES", "IS_INCLUDED"}, {"BEGINS", "BEGUN_BY"}, {"ENDS", "ENDED_BY"}]
_ALLOWS = {
    Relation.BEFORE_OR_OVERLAP: {Relation.BEFORE, Relation.OVERLAP},
    Relation.OVERLAP_OR_AFTER: {Relation.OVERLAP, Relation.AFTER},
    Relation.VAGUE: set(Relation),
}


def parse_relation(name: str, *, inverse: bool = False) -> Relation | None:
    """The relation of that name in any spelling, or None. `inverse` reads "time NAME event"."""
    return _RELATIONS.get(standard_name(name, inverse=inverse))


def standard_name(name: str, *, inverse: bool = False) -> str:
    """A relation's name in capitals, with underscores. `inverse` gives its opposite's."""
    name = typed_label(name).replace("-", "_")
    return _INVERSES.get(name, name) if inverse else name


def typed_label(typed: str) -> str:
    """A label as we spell it, from one as a person types it: "Not related." is NOT-RELATED."""
    plain = unicodedata.normalize("NFKC", typed).strip().rstrip(".")
    return re.sub(r"[-–_\s]+", "-", plain).upper()


def contradict(first: str, second: str) -> bool:
    """Whether the relations with these standard names cannot both hold of one pair."""
    ours = _RELATIONS[first], _RELATIONS[second]
    one, other = (_ALLOWS.get(relation, {relation}) for relation in ours)
    return one.isdisjoint(other) or {first, second} in _EXCLUSIVE
