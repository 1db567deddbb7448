"""Writes some of a sentence's words as a phrase."""

import re
from collections.abc import Collection, Iterable
from itertools import pairwise

from tlink.document import Sentence
from tlink.english.syntax import Syntax

_PAIRS = (("(", ")"), ("[", "]"), ("“", "”"), ("``", "''"))
_CLOSES_FIRST = re.compile(r'[^"]*[^\s"]"(?!\w)')


def spell(syntax: Syntax, words: set[int], cut: Collection[int] = ()) -> str:
    """The words as the text spaces and punctuates them, with "…" where words in `cut` were."""
    parts = [_run(syntax, sorted(part), cut) for part in _speaker_first(syntax, words)]
    phrase = _without_unpaired(": ".join(parts))
    if syntax.is_question and any(syntax.relations[word] == "root" for word in words):
        phrase += "?"
    return phrase[:1].upper() + phrase[1:] if phrase.split(" ")[0].islower() else phrase


def _speaker_first(syntax: Syntax, words: set[int]) -> Iterable[set[int]]:
    """ "The dam held, officials said" is told as "Officials said: The dam held"."""
    for word in sorted(words & syntax.clauses):
        head, relation = syntax.heads[word], syntax.relations[word]
        if relation == "ccomp" and word < head and head in words:
            said = words.intersection(syntax.subtree(word))
            return words - said, said
        if relation == "parataxis" and head in words and syntax.is_attribution(word):
            speaker = words.intersection(syntax.subtree(word))
            return speaker, words - speaker
    return [words]


def _run(syntax: Syntax, words: list[int], cut: Collection[int]) -> str:
    first, *rest = words
    spelled, starts, ends = syntax.sentence.words, syntax.sentence.starts, syntax.sentence.ends
    is_inverted = first in syntax.with_subject and syntax.is_attribution(first)
    if is_inverted and rest:  # "said the mayor"
        return f"{_run(syntax, rest, ())} {spelled[first]}"
    parts = [spelled[first]]
    for previous, word in pairwise(words):
        if word > previous + 1:
            parts.append(_joint(syntax, range(previous + 1, word), cut))
        elif starts[word] != ends[previous]:
            parts.append(" ")
        parts.append(spelled[word])
    following = range(words[-1] + 1, min(words[-1] + 3, len(spelled)))
    if following and syntax.forms[following[0]] in (")", "]", "”", '"', "''"):
        parts.append(spelled[following[0]])
    return "".join(parts) + " …" * bool(cut and any(word in cut for word in following))


def _joint(syntax: Syntax, between: range, cut: Collection[int]) -> str:
    relations, sentence = syntax.relations[between.start : between.stop], syntax.sentence
    if relations.count("punct") == len(relations):
        marks = [_space_before(sentence, word) + sentence.words[word] for word in between]
        return "".join(marks) + _space_before(sentence, between.stop)
    if cut and any(word in cut for word in between):
        return " … "
    # A comma stays unless it closed the aside that was left out.
    if syntax.forms[between[-1]] == "," != syntax.forms[between[0]]:
        return ", "
    return "" if syntax.tags[between.stop] == "POS" else " "


def _space_before(sentence: Sentence, word: int) -> str:
    return " " * (sentence.starts[word] != sentence.ends[word - 1])


def _without_unpaired(phrase: str) -> str:
    for opening, closing in _PAIRS:
        if phrase.count(opening) != phrase.count(closing):
            phrase = phrase.replace(opening, "").replace(closing, "")
    if '"' in phrase and (phrase.count('"') % 2 or _CLOSES_FIRST.match(phrase)):
        phrase = phrase.replace('"', "")
    return " ".join(phrase.split())
