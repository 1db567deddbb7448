"""Which way a time lies, from the words around it and the tense of its clause."""

from tlink.document import Sentence
from tlink.document.pairs import lineage
from tlink.parser.times.periods import Direction

_LOOKING_AHEAD = frozenset(
    """due schedule expect plan slate upcoming deadline payable effective postpone delay reschedule
    adjourn forecast hope intend propose likely delivery""".split()
)
# These look ahead only with "for", "to" or "until": "was set for Friday", "gave them until May".
_APPOINTING = _LOOKING_AHEAD | {"set", "call", "book", "give", "extend", "move", "push", "remand"}
# What these govern comes later: "agreed to leave", unlike "managed to leave".
_PROMISING = _LOOKING_AHEAD | frozenset(
    """agree promise vow pledge want aim decide offer threaten order ask be set go need have
    prepare summon subpoena invite urge""".split()
)
_REPORTING = frozenset("say tell announce report add".split())
_ENDS = frozenset("until till by for to through before".split())


def direction_of(sentence: Sentence, words: range, head: int) -> tuple[Direction, bool]:
    """The direction for the time with these words and this head word, and whether it is certain."""
    before = [word.lower() for word in sentence.words[max(words.start - 3, 0) : words.start]]
    prepositions = _prepositions(sentence, head) | _ENDS.intersection(before[-1:])
    if "since" in prepositions:
        return Direction.PAST, True
    if before[-1:] in (["due"], ["effective"], ["payable"]) or before == ["as", "soon", "as"]:
        return Direction.FUTURE, False
    above = lineage(sentence.heads, head)
    if not _children(sentence, head, "cop"):  # in "it is on Friday" the time heads its own clause
        del above[0]
    if prepositions & {"'s", "’s"} and above:  # "Monday's vote" is past unless said to lie ahead
        if before[-2:] == ["ahead", "of"]:
            return Direction.FUTURE, False
        if not _owner_may_lie_ahead(sentence, above):
            return Direction.PAST, False
    return _of_clause(sentence, above, prepositions)


def _owner_may_lie_ahead(sentence: Sentence, above: list[int]) -> bool:
    return bool(_prepositions(sentence, above[0]) & {"before", "for", "until"}) or any(
        _has_will(sentence, word) or sentence.lemmas[word] in _LOOKING_AHEAD for word in above[:2]
    )


def _of_clause(
    sentence: Sentence, above: list[int], prepositions: set[str]
) -> tuple[Direction, bool]:
    bound = bool(prepositions & _ENDS)
    own = (
        True  # whether the time tells when the word above it happens, and not some noun on the way
    )
    for word in above:
        tense, lemma = _tense(sentence, word), sentence.lemmas[word]
        # "scheduled it on Monday" tells when the scheduling was done
        done = tense is Direction.PAST and own and not bound and sentence.upos[word] == "VERB"
        if lemma in _LOOKING_AHEAD and not done:
            return Direction.FUTURE, False
        if tense is Direction.PAST and prepositions & {"for", "to", "until", "till"}:
            return Direction.FUTURE if lemma in _APPOINTING else Direction.NEAREST, False
        if tense is Direction.PAST:
            return tense, own and not bound
        if tense is Direction.FUTURE and _has_will(sentence, word):
            return tense, True
        if tense is not None:  # the present looks ahead only for its own time: "it opens on Friday"
            return tense if own or bound else Direction.NEAREST, False
        own = own and sentence.deprels[word].startswith(("conj", "obl", "xcomp", "advcl"))
    return Direction.NEAREST, False


def _children(sentence: Sentence, word: int, *deprels: str) -> list[int]:
    return [
        child
        for child, head in enumerate(sentence.heads)
        if head == word and sentence.deprels[child].startswith(deprels)
    ]


def _prepositions(sentence: Sentence, word: int) -> set[str]:
    return {sentence.words[child].lower() for child in _children(sentence, word, "case")}


def _has_will(sentence: Sentence, word: int) -> bool:
    return any(sentence.lemmas[w] in ("will", "shall") for w in _children(sentence, word, "aux"))


def _tense(sentence: Sentence, word: int) -> Direction | None:
    """The direction of the clause that `word` heads, or None if it takes its parent's."""
    helpers = _children(sentence, word, "aux", "cop")
    if not helpers and sentence.upos[word] not in ("VERB", "AUX"):
        return None
    lemma, lemmas = sentence.lemmas[word], {sentence.lemmas[helper] for helper in helpers}
    tags = [sentence.xpos[w] for w in (*helpers, word)]
    if "MD" in tags:
        perfect = "have" in lemmas and not lemmas & {"will", "shall"}
        return Direction.PAST if perfect else Direction.FUTURE
    if "VBD" in tags or "have" in lemmas:
        return Direction.PAST
    if "VBZ" in tags or "VBP" in tags:
        stative = lemma in _REPORTING or (tags[-1] == "VBN" and lemma != "set")
        return Direction.NEAREST if stative else Direction.FUTURE
    if any(sentence.lemmas[mark] == "after" for mark in _children(sentence, word, "mark")):
        return Direction.PAST
    if sentence.deprels[word] == "conj":
        return None
    if tags[-1] == "VBN":
        return Direction.PAST
    governor = sentence.heads[word]
    headline = not any(
        tag in ("VBD", "VBZ", "VBP") for tag in sentence.xpos
    )  # "City to close road"
    if tags[-1] == "VB" and (headline or governor < 0 or sentence.lemmas[governor] in _PROMISING):
        return Direction.FUTURE
    return None
