"""Who did what: the words of a sentence that tell one event, in their own order."""

import re
from collections.abc import Collection, Iterator

from tlink.document.model import ROOT
from tlink.timeline.status import vouches
from tlink.timeline.syntax import RELATIVE_PRONOUNS, SUBJECTS, Syntax

MAX_WORDS = 22
"""Optional parts of a longer phrase are dropped, the last first."""

_ASIDES = frozenset({"parataxis", "discourse", "vocative", "list", "dep", "reparandum", "punct"})
_OPTIONAL = frozenset({"obl", "nmod", "acl", "advcl", "appos"})
_CONNECTIVES = frozenset(
    """however meanwhile also then so yet therefore thus moreover nevertheless instead when where
    while whereupon though too""".split()
)
_PRONOUNS = frozenset({"he", "she", "it", "they", "i", "we"})
_KEPT_MARKERS = frozenset({"if", "unless", "whether", "to", "without"})


def phrase_words(syntax: Syntax, event: int, time: Collection[int]) -> set[int]:
    """The event's clause or noun phrase, with what it needs of the clauses around it."""
    top = _top(syntax, syntax.predicate(event), time)
    words = {*_core(syntax, top), *_context(syntax, top), event}
    outermost = min(words, key=lambda word: len(list(_ancestors(syntax, word))))
    words -= set(_introduction(syntax, outermost, words))
    needed = {event, *_ancestors(syntax, event), *time}
    needed.update(above for word in time for above in _ancestors(syntax, word))
    for word in sorted(words, reverse=True):
        if len(words) <= MAX_WORDS:
            break
        if word in words and word not in needed and _is_optional(syntax, word):
            words.difference_update(syntax.subtree(word))
    return words


def spell(syntax: Syntax, words: Collection[int]) -> str:
    """The words with the spacing and punctuation that the text has between them."""
    sentence, parts, previous = syntax.sentence, [], None
    for word in sorted(words):
        between = range(word if previous is None else previous + 1, word)
        if previous is not None and any(syntax.relations[w] != "punct" for w in between):
            parts.append(" " * (syntax.tags[word] != "POS") + sentence.words[word])
        else:
            for w in (*between, word):
                touching = w > 0 and sentence.starts[w] == sentence.ends[w - 1]
                parts.append(" " * (not touching) + sentence.words[w])
        previous = word
    phrase = _without_unpaired("".join(parts))
    return phrase[:1].upper() + phrase[1:] if phrase.split(" ")[0].islower() else phrase


def _without_unpaired(phrase: str) -> str:
    for opening, closing in ("()", "[]", "“”", ("``", "''")):
        if phrase.count(opening) != phrase.count(closing):
            phrase = phrase.replace(opening, "").replace(closing, "")
    if phrase.count('"') % 2 or re.match(r'[^"]*[^\s"]"(?!\w)', phrase):
        phrase = phrase.replace('"', "")
    return " ".join(phrase.split())


def _ancestors(syntax: Syntax, word: int) -> Iterator[int]:
    while (word := syntax.heads[word]) != ROOT:
        yield word


def _top(syntax: Syntax, word: int, time: Collection[int]) -> int:
    """A noun that has the time in its phrase stands alone. Another is told by its clause."""
    while syntax.relations[word] in ("amod", "compound", "flat", "case", "advmod", "nummod"):
        word = syntax.heads[word]
    if syntax.is_clause(word) or not set(time).isdisjoint(syntax.subtree(word)):
        return word
    if syntax.relations[word] in ("nsubj", "obj") or len(list(_core(syntax, word))) < 4:
        clause = next((up for up in _ancestors(syntax, word) if syntax.is_clause(up)), word)
        if word in _core(syntax, clause):
            return clause
    return word


def _core(syntax: Syntax, word: int, without: int | None = None) -> Iterator[int]:
    """The word's subtree, less asides and the clauses that tell other events."""
    yield word
    for child in syntax.children[word]:
        if child != without and _belongs(syntax, child, word):
            yield from _core(syntax, child)


def _belongs(syntax: Syntax, child: int, head: int) -> bool:
    relation = syntax.relations[child]
    if relation in _ASIDES:
        return False
    if relation == "conj":
        return not syntax.is_clause(child)
    if relation == "advcl":
        marker = syntax.marker(child)
        return marker in ("if", "unless") or (
            syntax.finite(child) is None and child > head and not _is_set_off(syntax, child)
        )
    if relation in ("acl", "appos"):
        is_name = relation == "appos" and syntax.tags[child] == "NNP" != syntax.tags[head]
        return is_name or not _is_set_off(syntax, child)
    return True


def _is_set_off(syntax: Syntax, word: int) -> bool:
    first = min(syntax.subtree(word))
    return any(syntax.forms[w] in ",(—–--" for w in (first, max(first - 1, 0)))


def _context(syntax: Syntax, word: int) -> Iterator[int]:
    """The subject that a clause leaves unsaid, and the words that govern it."""
    head, relation = syntax.heads[word], syntax.relations[word]
    if head == ROOT or not syntax.is_clause(word):
        return
    if relation == "conj":
        yield from _shared(syntax, word, head)
    elif relation == "acl":
        if not _stands_alone(syntax, word):
            yield from _core(syntax, head, word)
    elif _needs_governor(syntax, word, head):
        yield from _core(syntax, head, word)
        yield from _context(syntax, head)


def _shared(syntax: Syntax, word: int, first: int) -> Iterator[int]:
    """What "left" takes from "packed" in "they had packed and left"."""
    if not syntax.has_subject(word):
        for subject in syntax.below(first, *SUBJECTS):
            yield from _core(syntax, subject)
    if syntax.shares_auxiliaries(word):
        if not syntax.below(word, "aux"):
            yield from syntax.below(first, "aux", "cop")
            yield from (w for w in syntax.below(first, "advmod") if syntax.lemmas[w] == "not")
        if not syntax.below(word, "mark"):
            yield from syntax.below(first, "mark")
    if not syntax.has_subject(word) or syntax.relations[first] == "ccomp":
        yield from _context(syntax, first)


def _stands_alone(syntax: Syntax, clause: int) -> bool:
    """Whether a clause that depends on a noun is whole without it: "where the ship sank"."""
    if not syntax.has_subject(clause):
        return False
    if syntax.is_relative(clause):
        return bool(syntax.forms_below(clause, "advmod") & {"when", "where"})
    return vouches(syntax, syntax.heads[clause])


def _needs_governor(syntax: Syntax, word: int, head: int) -> bool:
    relation, subjects = syntax.relations[word], syntax.forms_below(word, *SUBJECTS)
    if relation in ("ccomp", "csubj"):
        return not subjects or bool(subjects & _PRONOUNS) or not vouches(syntax, head)
    if relation == "parataxis":  # "The dam held, officials said."
        return bool(subjects) and not syntax.below(word, "obj", "ccomp", "xcomp", "cop")
    return not subjects or subjects <= RELATIVE_PRONOUNS


def _introduction(syntax: Syntax, outermost: int, words: set[int]) -> Iterator[int]:
    """The words that tie the phrase to the rest of its sentence."""
    for child in syntax.below(outermost, "mark", "case", "advmod"):
        if syntax.relations[child] == "advmod":
            joins = syntax.forms[child] in _CONNECTIVES
        else:
            is_complement = syntax.relations[child] == "case" and syntax.below(outermost, "cop")
            joins = syntax.forms[child] not in _KEPT_MARKERS and not is_complement
        if joins or syntax.tags[child] == "POS":
            yield from syntax.subtree(child)
    for word in words:
        head = syntax.heads[word]
        if syntax.relations[word] == "cc" and (
            head == outermost or syntax.heads[head] not in words
        ):
            yield word
        # "the dam, which opened" is told as "the dam opened"
        elif syntax.relations[word] == "nsubj" and syntax.forms[word] in RELATIVE_PRONOUNS:
            if syntax.is_relative(head) and syntax.heads[head] == outermost:
                yield word


def _is_optional(syntax: Syntax, word: int) -> bool:
    if syntax.relations[word] not in _OPTIONAL or syntax.sentence.deprels[word] == "nmod:poss":
        return False
    return syntax.marker(word) not in ("of", "if", "unless")
