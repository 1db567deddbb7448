"""The grammar of one event's word: its tense, aspect and modal verb, and whether it is negated."""

from typing import NamedTuple

from tlink.document.model import ROOT
from tlink.english.lexicon import NEGATIONS, NOBODY, NOT_NEGATING
from tlink.english.signals import Tense, tense_of
from tlink.english.syntax import Syntax

_NEGATING = NEGATIONS | {"no", "neither", "nor", "without", "cannot"}
_CONTRACTED = {"ca": "can", "wo": "will", "'ll": "will", "'d": "would", "sha": "shall"}


class VerbGroup(NamedTuple):
    """A word with its auxiliaries: "may have been waiting".

    `tense` is None for an infinitive, a participle or a noun. `tag` is the Penn tag of the first
    verb, and is empty if there is none. `modal` is a modal verb, spelled out.
    """

    tense: Tense | None
    tag: str
    modal: str | None
    is_infinitive: bool
    is_perfect: bool
    is_progressive: bool


def verb_group(syntax: Syntax, word: int) -> VerbGroup:
    """The group of the word. "Left" in "had packed and left" shares the auxiliaries before it."""
    clause = _with_auxiliaries(syntax, syntax.predicate(word))
    verbs = [verb for verb in syntax.below(clause, "aux", "cop") if verb != word]
    if syntax.predicate(word) != word:  # the event is itself the copula
        verbs = [verb for verb in verbs if verb < word]
    if syntax.tags[word].startswith(("VB", "MD")):
        verbs.append(word)
    tags = [syntax.tags[verb] for verb in verbs]
    form = syntax.forms[verbs[0]] if verbs else ""
    return VerbGroup(
        tense=tense_of(syntax.sentence, verbs[0]) if verbs else None,
        tag=tags[0] if verbs else "",
        modal=_CONTRACTED.get(form, form) if tags[:1] == ["MD"] else None,
        is_infinitive=tags[:1] == ["VB"] and "to" in syntax.forms_below(clause, "mark"),
        is_perfect=any(syntax.lemmas[verb] == "have" for verb in verbs[:-1])
        or (tags[-1:] == ["VBN"] and verbs[-1] != word and len(verbs) > 1),
        is_progressive="VBG" in tags[1:],
    )


def is_negated(syntax: Syntax, word: int) -> bool:
    """Whether its own clause or phrase says no: "did not go", "nobody died", "no vote"."""
    word = syntax.predicate(word)
    if _has_negation(syntax, word):
        return True
    for argument in syntax.below(word, "nsubj", "obj"):
        if (
            syntax.forms[argument] in NOBODY
            or syntax.forms_below(argument, "det", "cc") & _NEGATING
        ):
            return True
    first = _with_auxiliaries(syntax, word)
    return (
        first != word and "but" not in syntax.forms_below(word, "cc") and is_negated(syntax, first)
    )


def _has_negation(syntax: Syntax, word: int) -> bool:
    for child in syntax.below(word, "advmod", "det", "mark", "case", "cc", "aux"):
        form, following = syntax.forms[child], syntax.forms[child + 1 : child + 2]
        if form in _NEGATING and (form != "not" or NOT_NEGATING.isdisjoint(following)):
            return True
        if form == "longer" and "no" in syntax.forms_below(child, "advmod", "det"):
            return True
    return False


def _with_auxiliaries(syntax: Syntax, word: int) -> int:
    """The word itself, or the first of its conjuncts if it shares that one's auxiliaries."""
    head = syntax.heads[word]
    if head == ROOT or not syntax.shares_auxiliaries(word) or syntax.below(word, "aux", "cop"):
        return word
    return head if syntax.tags[head] == syntax.tags[word] and word in syntax.clauses else word
