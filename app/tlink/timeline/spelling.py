"""Writes some of a sentence's words as a phrase."""

import re
from collections.abc import Collection, Iterable
from itertools import pairwise

from tlink.timeline.syntax import Syntax

_PAIRS = (("(", ")"), ("[", "]"), ("“", "”"), ("``", "''"))


def spell(syntax: Syntax, words: set[int], cut: Collection[int] = ()) -> str:
    """The words as the text spaces and punctuates them, with "…" where words in `cut` were."""
    parts = [_run(syntax, sorted(part), cut) for part in _speaker_first(syntax, words)]
    phrase = _without_unpaired(": ".join(parts))
    if syntax.is_question and any(syntax.relations[word] == "root" for word in words):
        phrase += "?"
    return phrase[:1].upper() + phrase[1:] if phrase.split(" ")[0].islower() else phrase


def _speaker_first(syntax: Syntax, words: set[int]) -> Iterable[set[int]]:
    """ "The dam held, officials said" is told as "Officials said: The dam held"."""
    for word in sorted(words):
        head, relation = syntax.heads[word], syntax.relations[word]
        if head in words and relation == "ccomp" and word < head:
            said = words.intersection(syntax.subtree(word))
            return words - said, said
        if head in words and relation == "parataxis" and syntax.is_attribution(word):
            speaker = words.intersection(syntax.subtree(word))
            return speaker, words - speaker
    return [words]


def _run(syntax: Syntax, words: list[int], cut: Collection[int]) -> str:
    first, *rest = words
    is_inverted = not set(rest).isdisjoint(syntax.below(first, "nsubj"))
    if is_inverted and syntax.is_attribution(first):  # "said the mayor"
        return f"{_run(syntax, rest, ())} {syntax.sentence.words[first]}"
    parts = [syntax.sentence.words[first]]
    for previous, word in pairwise(words):
        parts += _joint(syntax, range(previous + 1, word), cut), syntax.sentence.words[word]
    following = range(words[-1] + 1, min(words[-1] + 3, len(syntax.forms)))
    if following and syntax.forms[following[0]] in (")", "]", "”", '"', "''"):
        parts.append(syntax.sentence.words[following[0]])
    return "".join(parts) + " …" * any(word in cut for word in following)


def _joint(syntax: Syntax, between: range, cut: Collection[int]) -> str:
    sentence = syntax.sentence

    def space(word: int) -> str:
        return " " * (sentence.starts[word] != sentence.ends[word - 1])

    if all(syntax.relations[word] == "punct" for word in between):
        return "".join(space(w) + sentence.words[w] for w in between) + space(between.stop)
    if any(word in cut for word in between):
        return " … "
    # A comma stays unless it closed the aside that was left out.
    if syntax.forms[between[-1]] == "," != syntax.forms[between[0]]:
        return ", "
    return "" if syntax.tags[between.stop] == "POS" else " "


def _without_unpaired(phrase: str) -> str:
    for opening, closing in _PAIRS:
        if phrase.count(opening) != phrase.count(closing):
            phrase = phrase.replace(opening, "").replace(closing, "")
    if phrase.count('"') % 2 or re.match(r'[^"]*[^\s"]"(?!\w)', phrase):
        phrase = phrase.replace('"', "")
    return " ".join(phrase.split())
