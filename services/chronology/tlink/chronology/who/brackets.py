"""Says in a phrase whom its pronouns and terms stand for: "He [Tom Vale] resigned"."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from tlink.chronology.who.cast import Cast, Naming, listed
from tlink.english.names import BODIES, ENDINGS, plain_words

_MOST_BRACKETS = 2
_SAYS_NO_MORE = re.compile(
    r"(?i)(?:the |an? |this |that )?(?:(?:fe)?male|(?:wo)?man|lady|gentleman|person|individual)"
)
"""Names that tell no more than "he" or "she" does."""
_CLITIC = re.compile(r"['’](?:s|d|ll|m|re|ve)\b")


def namings_in(cast: Cast, phrase: str, words: Collection[int]) -> Iterator[tuple[Naming, int]]:
    """The namings that the phrase spells, each with the place in it where the naming ends.

    `words` are those from which the phrase was made. It may have left some out, or moved them.
    """
    spelled, forms = cast.syntax.sentence.words, cast.syntax.forms
    lower = phrase.lower() if len(phrase.lower()) == len(phrase) else phrase
    for naming in cast.namings:
        last = naming.words[-1]
        if last not in words:
            continue
        ends, form = list(_ends(lower, spelled[last].lower())), forms[last]
        is_repeated = forms.count(form) > 1 and [forms[word] for word in words].count(form) > 1
        if is_repeated and last + 1 < len(spelled):
            following = spelled[last + 1].lower()
            ends = [end for end in ends if lower[end:].lstrip().startswith(following)]
            if len(ends) > 1 and not _stands_for_one(cast, naming, words):
                continue
        if ends:
            yield naming, ends[0]


def with_brackets(cast: Cast, phrase: str, namings: list[tuple[Naming, int]]) -> str:
    """Adds the name of each entity that the phrase does not otherwise name, once."""
    told = {e.id for naming, _ in namings for e in naming.entities if _is_clear(cast, naming)}
    brackets = []
    for naming, end in sorted(namings, key=lambda each: each[1]):
        ids = {entity.id for entity in naming.entities}
        if ids <= told or phrase.startswith("-", end):
            continue
        if not _SAYS_NO_MORE.fullmatch(names := listed(naming.entities)):
            told |= ids
            clitic = _CLITIC.match(phrase, end)
            is_owner = cast.syntax.deprels[naming.words[-1]] == "nmod:poss"
            owning = ("'" if names.endswith("s") else "'s") * is_owner
            brackets.append((clitic.end() if clitic else end, f" [{names}{owning}]"))
    for end, bracket in reversed(brackets[:_MOST_BRACKETS]):
        phrase = phrase[:end] + bracket + phrase[end:]
    return phrase


def _ends(phrase: str, word: str) -> Iterator[int]:
    start = phrase.find(word)
    while start >= 0:
        end = start + len(word)
        if not phrase[max(start - 1, 0) : start].isalnum() and not phrase[end : end + 1].isalnum():
            yield end
        start = phrase.find(word, end)


def _stands_for_one(cast: Cast, naming: Naming, words: Collection[int]) -> bool:
    """Whether each "he" among the words stands for the same as this one."""
    forms, own = cast.syntax.forms, naming.words[-1]
    return all(cast.at(word) == naming.entities for word in words if forms[word] == forms[own])


def _is_clear(cast: Cast, naming: Naming) -> bool:
    """Whether the words say who is meant by themselves, as a surname or an acronym does."""
    sentence, entity = cast.syntax.sentence, naming.entities[0]
    if sentence.upos[naming.words[-1]] == "PRON":
        return False
    text = " ".join(sentence.words[naming.words.start : naming.words.stop])
    return not entity.is_named or _spells(text, entity.name)


@lru_cache(maxsize=4096)
def _spells(text: str, name: str) -> bool:
    own, full = set(plain_words(text)), set(plain_words(name))
    return text.isupper() or own == full or not full.isdisjoint(own - BODIES - ENDINGS)
