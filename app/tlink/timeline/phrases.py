"""Who did what: the words of a sentence that tell one event."""

from collections.abc import Collection, Iterator

from tlink.document.model import ROOT
from tlink.timeline.status import is_condition, is_governed, vouches
from tlink.timeline.syntax import RELATIVE_PRONOUNS, SUBJECTS, Syntax

MAX_WORDS = 26

_ASIDES = frozenset({"parataxis", "discourse", "vocative", "list", "dep", "reparandum", "punct"})
# A noun that is a predicate has these for its clause's sake, and not for its own.
_OF_THE_CLAUSE = (*SUBJECTS, "cop", "aux", "mark", "case", "advcl", "obl", "advmod", "cc")
_CONNECTIVES = frozenset({"however", "meanwhile", "moreover", "nevertheless", "lastly", "thus"})
_OPENERS = frozenset({"also", "then", "so", "yet", "therefore", "when", "where", "while", "though"})
_PRONOUNS = frozenset({"he", "she", "it", "they", "i", "we"})
_KEPT_MARKERS = frozenset({"if", "unless", "whether", "to", "without"})


def phrase_words(syntax: Syntax, event: int, time: Collection[int]) -> set[int]:
    """The event's clause or noun phrase, with what it needs of the clauses around it."""
    top = _top(syntax, syntax.predicate(event), time)
    words = {*_core(syntax, top), *_context(syntax, top), event}
    return words - set(_ties(syntax, words)) | {event}


def surplus(syntax: Syntax, words: set[int], needed: Collection[int]) -> set[int]:
    """What to cut from a phrase of more than MAX_WORDS: its last optional parts."""
    cut: set[int] = set()
    if len(words) > MAX_WORDS:
        kept = {*needed, *(above for word in needed for above in syntax.ancestors(word))}
        for word in sorted(words - kept, key=lambda w: (max(syntax.subtree(w)), w), reverse=True):
            if len(words) - len(cut) > MAX_WORDS and _is_optional(syntax, word):
                cut |= words.intersection(syntax.subtree(word))
    return cut


def _top(syntax: Syntax, word: int, time: Collection[int]) -> int:
    """A noun that has the time in its phrase stands alone. Another is told by its clause."""
    while syntax.relations[word] in ("amod", "compound", "flat", "case", "advmod", "nummod"):
        word = syntax.heads[word]
    has_time = not set(time).isdisjoint(_core(syntax, word))
    if syntax.is_clause(word) or (has_time and not is_governed(syntax, word)):
        return word
    clause = next((above for above in syntax.ancestors(word) if syntax.is_clause(above)), word)
    return clause if word in _core(syntax, clause) else word


def _core(syntax: Syntax, word: int, without: Collection[int] = ()) -> Iterator[int]:
    """The word's subtree, less asides and the clauses that tell other events."""
    yield word
    for child in syntax.children[word]:
        if child not in without and _belongs(syntax, child, word):
            yield from _core(syntax, child)


def _belongs(syntax: Syntax, child: int, head: int) -> bool:
    relation = syntax.relations[child]
    if relation in _ASIDES or (relation == "advmod" and syntax.forms[child] in _CONNECTIVES):
        return False
    if relation == "conj":
        return not (syntax.is_clause(child) and syntax.is_clause(head))
    if relation == "advcl":
        if is_condition(syntax, child):
            return True
        return syntax.finite(child) is None and child > head and not _is_set_off(syntax, child)
    if relation in ("acl", "appos"):
        is_name = relation == "appos" and syntax.tags[child] == "NNP" != syntax.tags[head]
        return is_name or not _is_set_off(syntax, child)
    return True


def _is_set_off(syntax: Syntax, word: int) -> bool:
    first = min(syntax.subtree(word))
    return any(syntax.forms[w] in (",", "(", "—", "–", "--") for w in (first, max(first - 1, 0)))


def _context(syntax: Syntax, word: int) -> Iterator[int]:
    """The subject that a clause leaves unsaid, and the words that govern it."""
    head, relation = syntax.heads[word], syntax.relations[word]
    if head == ROOT or not syntax.is_clause(word):
        return
    if relation == "conj":
        yield from _shared(syntax, word, head)
    elif relation == "acl":
        if is_governed(syntax, head) and not syntax.is_relative(word):
            yield from _core(syntax, syntax.heads[head])
            yield from _context(syntax, syntax.heads[head])
        elif not _stands_alone(syntax, word):
            later = [child for child in syntax.children[head] if child > word]
            yield from _core(syntax, head, later + syntax.below(head, "acl", *_OF_THE_CLAUSE))
    elif _needs_governor(syntax, word, head):
        is_quoted = relation == "ccomp" and word < head
        others = syntax.below(head, "ccomp", "advcl", "obl") if is_quoted else []
        yield from _core(syntax, head, [word, *others])
        yield from _context(syntax, head)


def _shared(syntax: Syntax, word: int, first: int) -> Iterator[int]:
    """What "left" takes from "packed" in "they had packed and left"."""
    if not syntax.has_subject(word):
        for subject in syntax.below(first, *SUBJECTS):
            yield from _core(syntax, subject)
    if syntax.shares_auxiliaries(word):
        if not syntax.below(word, "aux"):
            yield from syntax.below(first, "aux", "cop")
            if "but" not in syntax.forms_below(word, "cc"):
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
    if relation == "parataxis":
        return not subjects or syntax.is_attribution(word)
    if is_condition(syntax, word) or (relation in ("ccomp", "csubj") and not vouches(syntax, head)):
        return True
    # The clause above usually names whom a pronoun means.
    return not subjects or bool(subjects & (_PRONOUNS | RELATIVE_PRONOUNS))


def _ties(syntax: Syntax, words: set[int]) -> Iterator[int]:
    """The words that join the phrase to the rest of its sentence."""
    outermost = min(words, key=lambda word: len(list(syntax.ancestors(word))))
    for child in syntax.below(outermost, "mark", "case", "advmod"):
        if syntax.relations[child] == "advmod":
            joins = syntax.forms[child] in _OPENERS and child == min(words)
        else:
            is_complement = syntax.relations[child] == "case" and syntax.below(outermost, "cop")
            joins = syntax.forms[child] not in _KEPT_MARKERS and not is_complement
        if joins:
            yield from syntax.subtree(child)
    for word in words:
        head, relation = syntax.heads[word], syntax.relations[word]
        if relation == "cc" and (head == outermost or syntax.heads[head] not in words):
            yield word
        # "The dam, which opened" is told as "The dam opened".
        is_pronoun = relation == "nsubj" and syntax.forms[word] in RELATIVE_PRONOUNS
        if is_pronoun and syntax.relations[head] == "acl" and syntax.heads[head] == outermost:
            yield word


def _is_optional(syntax: Syntax, word: int) -> bool:
    if syntax.relations[word] not in ("obl", "nmod", "acl", "advcl", "appos", "conj"):
        return False
    is_possessor = syntax.sentence.deprels[word] == "nmod:poss"
    return not is_possessor and syntax.marker(word) not in ("of", "if", "unless")
