"""Joins the names of a collection's documents, and finds the entries of one name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from tlink.english.names import TITLES, Name, fullest, plain_words, read_name
from tlink.protocols.chronology import Entry, Mention

_SHORTEST_ACRONYM = 3
_MOST_NAMED = 5
_NEAR = 0.7


def joined_names(counts: Counter[str]) -> dict[str, str]:
    """For each of a collection's names, one spelling for its person or organisation.

    Names are joined that differ only in case, accents, middle initials or a legal form. A surname
    is never joined with another document's full name, which may be another person's.
    """
    names = {text: read_name(text) for text in counts}
    full = fullest(set(names.values()))
    spellings: dict[Name, str] = {}
    for text in sorted(counts, key=lambda text: (text.isupper(), -counts[text], text)):
        spellings.setdefault(names[text], text)
    return {text: spellings[full[name]] if name.words else text for text, name in names.items()}


def people_of(mentions: Iterable[Mention]) -> list[str]:
    """An entry's `who`. "Lee" is left out where another of its mentions says "Ann Lee"."""
    names = [name for mention in mentions for name in mention.who]
    if len(names) < 2:
        return names
    names = list(dict.fromkeys(names))
    surnames = {read_name(name).words[-1:] for name in names if len(read_name(name).words) > 1}
    return [name for name in names if read_name(name).words not in surnames]


def entries_of(entries: Sequence[Entry], wanted: str) -> tuple[list[int], list[str]]:
    """The places of the entries in which the name takes part or is the source, and any warning."""
    names = [_names_of(entry) for entry in entries]
    known = Counter(name for own in names for name in own)
    query = _Query(wanted, known)
    matched = [name for name, _ in known.most_common() if query.matches(name)]
    chosen = set(matched)
    kept = [
        place
        for place, (entry, own) in enumerate(zip(entries, names, strict=True))
        if not chosen.isdisjoint(own) or query.is_spelled_in(entry)
    ]
    if not kept:
        near = _listed(_near_names(query.words, known))
        others = f"the nearest names are {near}" if near else f"it has {_listed(known)}"
        return [], [f"no entry of the timeline names {wanted!r}" + f"; {others}" * bool(known)]
    if len({read_name(name).words for name in matched}) > 1:
        return kept, [f"{wanted!r} fits {len(matched)} names: {_listed(matched)}"]
    return kept, []


class _Query:
    """A name as a user types it. Its title, initials and legal form need not be in the text."""

    def __init__(self, text: str, known: Counter[str]) -> None:
        self._name = read_name(text)
        self._typed = " ".join(plain_words(text))
        self._is_upper = text.isupper() or text.upper() in known
        first, *rest = self._name.words
        self._title = first if rest and first in TITLES else ""
        self.words = self._name.words[bool(self._title) :]

    def matches(self, text: str) -> bool:
        name, own = read_name(text), self._name
        if name.initials and own.initials not in ("", name.initials):
            return False
        if name.ending and own.ending not in ("", name.ending):
            return False
        if self._title and name.words[:1] != (self._title,) and TITLES.intersection(name.words[:1]):
            return False
        if (self._is_upper and _abbreviates(own, name)) or (
            text.isupper() and _abbreviates(name, own)
        ):
            return True
        return set(self.words) <= {*plain_words(text), *name.words}

    def is_spelled_in(self, entry: Entry) -> bool:
        """Whether a phrase has the name in capitals, though it was not taken for anyone's."""
        for mention in entry.mentions:
            pieces = mention.statement.phrase.split()
            words = (word for p in pieces for word in (("",) if p.islower() else plain_words(p)))
            if f" {self._typed} " in f" {' '.join(words)} ":
                return True
        return False


def _abbreviates(short: Name, full: Name) -> bool:
    return len(full.acronym) >= _SHORTEST_ACRONYM and short.words == (full.acronym,)


def _names_of(entry: Entry) -> list[str]:
    names = [name for mention in entry.mentions for name in mention.who]
    sources = (mention.statement.according_to for mention in entry.mentions)
    return list(dict.fromkeys([*names, *filter(None, sources)]))


def _near_names(words: tuple[str, ...], known: Counter[str]) -> list[str]:
    """The names that have the most words like these, and then the commonest."""
    having: dict[str, list[str]] = defaultdict(list)
    for name in known:
        for word in set(read_name(name).words):
            having[word].append(name)
    near = Counter(
        name
        for word in words
        for close in get_close_matches(word, having, _MOST_NAMED, _NEAR)
        for name in having[close]
    )
    return sorted(near, key=lambda name: (-near[name], -known[name]))


def _listed(names: Iterable[str]) -> str:
    every = [name for name, _ in names.most_common()] if isinstance(names, Counter) else [*names]
    return ", ".join(map(repr, every[:_MOST_NAMED])) + " and others" * (len(every) > _MOST_NAMED)
