"""Finds where the names in a sentence start and end, whatever they are the names of."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from tlink.document import Sentence
from tlink.english.names import BODIES, ENDINGS, GENERATIONS, PARTICLES, PARTIES, TITLES
from tlink.runtime.memo import remembered

_PROPER = frozenset({"NNP", "NNPS"})
_CAPITALISED = frozenset({"NN", "NNS", "JJ"})
_BEFORE_ITS_HEAD = frozenset({"compound", "amod", "nmod:desc", "flat"})
_NEVER_NAMES = frozenset({"v", "vs", "id", "see", "re", "esq", "et", "al", "cc", "i", "md", "phd"})
_LEADING = TITLES | PARTIES | {f"{party}s" for party in PARTIES}
_AFTER_A_COMMA = (ENDINGS - {"company", "limited"}) | GENERATIONS
_LINKS = PARTICLES | frozenset(", - . & ' ’ and for of on".split())
_PLACES = frozenset({"district", "state", "commonwealth", "city", "county", "republic"})
_TRADES = frozenset(
    """bank gas light power electric trust savings loan paper steel iron oil life fire telephone
    research health food water marine casualty""".split()
)
_RANKS = frozenset(
    """prime vice assistant associate senior foreign home executive acting former special staff
    circuit district majority minority""".split()
)
_MOST_WORDS = 14


class NameSpan(NamedTuple):
    """A name's `words`, and the `title` before them in lower case: "mrs", "plaintiff" or ""."""

    words: range
    title: str


@remembered
def listed_form(word: str) -> str:
    """The word as the lists of titles and endings spell it."""
    return word.lower().replace(".", "")


def name_spans(sentence: Sentence, times: Collection[int] = ()) -> Iterator[NameSpan]:
    """The names, in order. `times` are the words of the sentence's times, which name nobody."""
    tags = sentence.xpos
    named = {
        place
        for place, word in enumerate(sentence.words)
        if not word.islower()
        and (
            tags[place] in _PROPER or (tags[place] in _CAPITALISED and (place or _is_shouted(word)))
        )
        and word[0].isalpha()
        and place not in times
        and (listed_form(word) not in _NEVER_NAMES or word == "Al")
    }
    stop = 0
    for start in sorted(named):
        if start >= stop:
            stop = start + 1
            while stop - start < _MOST_WORDS and (more := _continued(sentence, named, start, stop)):
                stop = more
            if stop - start == 1:
                yield NameSpan(range(start, stop), "")
                continue
            for words in _split_by_tree(sentence, range(start, stop)):
                yield from _split_at_title(sentence, words)


def _is_shouted(word: str) -> bool:
    return len(word) > 1 and word.isupper()


def _continued(sentence: Sentence, named: set[int], start: int, stop: int) -> int | None:
    """Where the name so far stops if it takes in its next part."""
    words = sentence.words
    if stop == len(words):
        return None
    if (link := words[stop].lower()) not in _LINKS and stop not in named:
        return None
    last = listed_form(words[stop - 1])
    after = listed_form(words[stop + 1]) if stop + 1 < len(words) else ""
    if stop in named:
        return stop + 1 if last not in GENERATIONS else None
    if link == "," and _lists_partners(words, named, start, stop):
        return stop + 2
    if link == ",":
        is_closing = after in _AFTER_A_COMMA
        return stop + 2 if is_closing and words[stop + 1][0].isupper() else None
    if (link in ("of", "for", "on") and last in BODIES) or (link == "of" and last in _PLACES):
        following = stop + 1 + (after == "the")
        return following + 1 if following in named else None
    if link in PARTICLES and after == "-" and stop + 2 in named:
        return stop + 3
    if stop + 1 not in named:  # but for the last part of "Wong Yuk-man"
        return (
            stop + 2 if link == "-" and after.isalpha() and _is_given_name(sentence, stop) else None
        )
    is_attached = sentence.ends[stop - 1] == sentence.starts[stop]
    is_hyphen = is_attached and (link == "-" or (link in ("'", "’") and not last.endswith("s")))
    is_initial = link == "." and len(last) == 1
    if link == "&" or link in PARTICLES or is_hyphen or is_initial:
        return stop + 2
    return stop + 2 if link == "and" and _is_one_name(sentence, named, start, stop) else None


def _lists_partners(words: list[str], named: set[int], start: int, comma: int) -> bool:
    """Whether the comma lies inside "Kidder, Peabody & Co.": single words, and then "&"."""
    link = comma
    while link + 2 < len(words) and words[link] == "," and link + 1 in named:
        link += 2
    return link > comma and words[link] == "&" and set(words[start + 1 : comma + 1 : 2]) == {","}


def _is_given_name(sentence: Sentence, hyphen: int) -> bool:
    is_unspaced = sentence.ends[hyphen - 1] + 1 == sentence.starts[hyphen + 1]
    return is_unspaced and sentence.xpos[hyphen + 1] == "NNP"


def _is_one_name(sentence: Sentence, named: set[int], start: int, link: int) -> bool:
    """Whether "and" lies inside a name, as in "Securities and Exchange Commission"."""
    left, end = [listed_form(word) for word in sentence.words[start:link]], link + 1
    while end + 1 in named:
        end += 1
    right = listed_form(sentence.words[end])
    if left[-1] in _TRADES and listed_form(sentence.words[link + 1]) in _TRADES - {"bank"}:
        return True
    if left[-1] in ENDINGS or left[-1] in BODIES:
        return False
    if right in ENDINGS or right in BODIES:
        return "of" not in left and (sentence.deprels[link - 1] == "compound" or end == link + 1)
    return "of" in left and sentence.heads[end] == link - 1 and end == link + 1


def _split_by_tree(sentence: Sentence, words: range) -> Iterator[range]:
    """Parts the two names of "sent Ann Acme's offer"."""
    start = words.start
    tops = [word for word in words if sentence.heads[word] not in words]
    for top in tops[:-1]:
        if top >= start and sentence.deprels[top] not in _BEFORE_ITS_HEAD:
            stop = top + 1
            while stop in words and start <= sentence.heads[stop] < stop:
                stop += 1
            if stop in words and _may_part(sentence, stop):
                yield range(start, stop)
                start = stop
    yield range(start, words.stop)


def _may_part(sentence: Sentence, place: int) -> bool:
    left, right = sentence.words[place - 1 : place + 1]
    is_plain = left.istitle() and right.istitle() and left.isalpha() and right.isalpha()
    return is_plain and not any(
        listed_form(right) in kind for kind in (ENDINGS, BODIES, GENERATIONS)
    )


def _split_at_title(sentence: Sentence, words: range) -> Iterator[NameSpan]:
    """ "Acme President Ann Lee" gives "Acme", and "Ann Lee" with its title."""
    forms = list(map(listed_form, sentence.words[words.start : words.stop]))
    if _LEADING.isdisjoint(forms):
        yield NameSpan(words, "")
        return
    is_body = forms[-1] in ENDINGS or not BODIES.isdisjoint(forms[-2:]) or "of" in forms
    leading = [
        place
        for place, form in enumerate(forms[:-1])
        if form in _LEADING
        and (not is_body or form not in TITLES)
        and sentence.words[words.start + place + 1][0].isalpha()
        and forms[place + 1] not in GENERATIONS
    ]
    if not leading or forms[-1] in PARTIES:
        yield NameSpan(words, "")
        return
    first, last = words.start + leading[0], words.start + leading[-1]
    is_rank = _RANKS.issuperset(forms[: leading[0]])
    if not is_rank and sentence.words[first - 1][0].isupper():
        yield NameSpan(range(words.start, first), "")
    yield NameSpan(range(last + 1, words.stop), forms[leading[-1]])
