"""Whether a sentence states that its event happened."""

from collections.abc import Iterator
from enum import StrEnum

from tlink.document.model import ROOT
from tlink.timeline.syntax import Syntax


class Status(StrEnum):
    """Where several apply, the first of them here is shown."""

    DENIED = "denied"
    CONDITIONAL = "conditional"
    NEGATED = "negated"
    ALLEGED = "alleged"
    POSSIBLE = "possible"
    ATTEMPTED = "attempted"
    PLANNED = "planned"
    FACT = "fact"


def _table(**words: str) -> dict[str, Status]:
    return {word: Status(status) for status, listed in words.items() for word in listed.split()}


# Auxiliaries, adverbs, determiners, adjectives and conjunctions that depend on the event.
_MODIFIERS = _table(
    negated="""not n't nt never no neither nor without cannot almost nearly instead cancelled
        canceled aborted abandoned postponed foiled""",
    denied="wrongly falsely mistakenly incorrectly erroneously",
    conditional="if unless provided providing assuming lest",
    alleged="allegedly reportedly supposedly purportedly alleged suspected supposed rumored",
    possible="""may might could can ca maybe perhaps possibly probably likely unlikely apparently
        presumably whether possible potential probable""",
    attempted="attempted",
    planned="""will 'll wo shall should must ought please planned proposed scheduled expected
        upcoming forthcoming future pending""",
)
# What a word says of the event that is its complement: "denied paying", "plans a strike".
_GOVERNORS = _table(
    denied="deny denial dispute refute reject dismiss contest false untrue",
    negated="""fail failure refuse refusal decline forget neglect unable inability avoid avert
        prevent cancel scrap postpone abandon foil thwart block ban bar prohibit forbid pretend
        impossible yet""",
    alleged="""claim allege allegation accuse accusation charge indict suspect suspicion rumor
        rumour insist argue contend assert maintain""",
    possible="""believe belief think fear doubt suggest speculate seem appear likely unlikely
        possible possibility chance risk consider wonder assume imagine worry threaten
        threat warn""",
    attempted="try attempt seek effort bid struggle",
    planned="""plan schedule slate intend expect hope want wish propose proposal promise pledge vow
        aim prepare predict forecast anticipate demand urge request recommend await due suppose""",
)
_REPORTING = frozenset(
    """say tell announce report confirm add note state write explain show find reveal disclose admit
    acknowledge concede recall remember learn know discover realize realise conclude testify inform
    mention observe stress emphasize indicate mean see hear notice point quote declare rule regret
    reply continue comment determine establish prove news fact statement announcement""".split()
)
# "Managed to leave" says that someone left.
_IMPLYING = frozenset(
    """manage begin start continue resume happen come force compel cause help use get make see hear
    watch prove turn first last second third only cease finish stop keep end able lead
    let""".split()
)
# These say nothing of an event that is their object: "rejected the offer", "charged a fee".
_OF_CLAUSES_ONLY = frozenset(
    """reject dismiss contest dispute fail decline forget claim charge maintain appear seem argue
    try struggle refuse abandon block warn threaten insist think believe prepare bid
    assume""".split()
)
_TAKING_BACK = frozenset({("call", "off"), ("rule", "out"), ("put", "off"), ("give", "up")})
_NOBODY = frozenset({"nobody", "nothing", "none", "neither"})
_UNCONFIRMED = frozenset({"unconfirmed", "unverified"})
_BEFORE_A_PLAN = frozenset(
    "is are was were due about set scheduled expected meant supposed".split()
)
_BEFORE_A_VERB = frozenset("not n't never will shall should must may might could".split())
_NOT_NEGATING = frozenset({"only", "just", "least", "surprisingly"})
_TIME_CLAUSES = frozenset({"when", "once", "after", "before", "until", "while", "as"})
_ORDER = list(Status)


def status_of(syntax: Syntax, word: int) -> Status:
    word = syntax.predicate(word)
    found = [*_own(syntax, word), *_inherited(syntax, word), *_just_before(syntax, word)]
    if syntax.is_question:
        found.append(Status.POSSIBLE)
    return min(found, key=_ORDER.index, default=Status.FACT)


def vouches(syntax: Syntax, word: int) -> bool:
    """Whether the word passes on its complement as true, as "said" does and "did not say" not."""
    return syntax.lemmas[word] in _REPORTING and not any(_own(syntax, word))


def is_reporting(syntax: Syntax, word: int) -> bool:
    return syntax.lemmas[word] in _REPORTING and syntax.is_clause(word)


def is_planning(syntax: Syntax, word: int) -> bool:
    return _GOVERNORS.get(syntax.lemmas[word]) is Status.PLANNED or syntax.lemmas[word] == "set"


def is_governed(syntax: Syntax, noun: int) -> bool:
    """Whether the noun's verb takes back what it names: "cancelled the vote"."""
    is_patient = syntax.relations[noun] == "obj" or syntax.sentence.deprels[noun] == "nsubj:pass"
    return is_patient and _governed(syntax, syntax.heads[noun]) is not None


def _governed(syntax: Syntax, word: int) -> Status | None:
    lemma = syntax.lemmas[word]
    if (lemma, *syntax.forms_below(word, "compound")) in _TAKING_BACK:
        return Status.NEGATED
    if lemma == "true" and Status.NEGATED in _own(syntax, word):
        return Status.DENIED
    return _GOVERNORS.get(lemma)


def _own(syntax: Syntax, word: int) -> Iterator[Status]:
    """What the words of the event's own clause say."""
    for child in syntax.below(
        word, "aux", "advmod", "mark", "case", "det", "amod", "cc", "discourse"
    ):
        form = syntax.forms[child]
        if form in ("would", "'d") and syntax.tags[child] == "MD":
            yield Status.PLANNED if _is_reported(syntax, word) else Status.CONDITIONAL
        elif form in _MODIFIERS and _counts(syntax, child):
            yield _MODIFIERS[form]
        elif form in ("longer", "means") and "no" in syntax.forms_below(child, "advmod", "det"):
            yield Status.NEGATED
    for argument in syntax.below(word, "nsubj", "obj"):
        determiners = syntax.forms_below(argument, "det", "cc", "advmod")
        if syntax.forms[argument] in _NOBODY or determiners & {"no", "neither", "not"}:
            yield Status.NEGATED
    if is_condition(syntax, word) or any(
        is_condition(syntax, clause) for clause in syntax.below(word, "advcl")
    ):
        yield Status.CONDITIONAL
    if any(
        syntax.forms_below(source, "amod") & _UNCONFIRMED for source in syntax.below(word, "obl")
    ):
        yield Status.ALLEGED
    is_passive = any(syntax.sentence.deprels[w] == "aux:pass" for w in syntax.children[word])
    if _is_order(syntax, word) or (is_passive and syntax.lemmas[word] in ("expect", "plan")):
        yield Status.PLANNED


def _just_before(syntax: Syntax, word: int) -> Iterator[Status]:
    """What the preceding words say, which holds even where the tree is wrong."""
    if not syntax.tags[word].startswith("VB") and syntax.forms[word - 1] != "to":
        return
    before = syntax.forms[:word]
    while before and before[-1] in ("be", "been", "have", "being"):
        before.pop()
    if before[-1:] == ["to"] and not syntax.forms[word].endswith("ing"):
        if _BEFORE_A_PLAN.intersection(before[-2:-1]):
            yield Status.PLANNED
    elif before and before[-1] in _BEFORE_A_VERB and syntax.tags[len(before) - 1] != "NNP":
        yield _MODIFIERS[before[-1]]


def _counts(syntax: Syntax, modifier: int) -> bool:
    """Rules out "not only", "nearly a year" and "instead" without "of"."""
    form, following = syntax.forms[modifier], syntax.forms[modifier + 1 : modifier + 2]
    if form in ("almost", "nearly"):
        return syntax.tags[syntax.heads[modifier]].startswith("VB")
    if form == "instead":
        return following == ["of"]
    return form != "not" or not _NOT_NEGATING.intersection(following)


def is_condition(syntax: Syntax, word: int) -> bool:
    marker = syntax.marker(word)
    if marker in ("if", "unless", "even if", "in case", "as long as", "provided that"):
        return True
    # "Had it rained", "should it rain"
    verb, subjects = syntax.finite(word), syntax.below(word, "nsubj")
    inverted = verb is not None and bool(subjects) and verb < subjects[0]
    is_auxiliary = verb != word and syntax.forms[verb or 0] in ("had", "should", "were")
    return inverted and is_auxiliary and syntax.relations[word] == "advcl"


def _is_order(syntax: Syntax, word: int) -> bool:
    """An imperative, or a headline's "Council to close bridge"."""
    if syntax.tags[word] != "VB" or syntax.relations[word] not in ("root", "parataxis", "ccomp"):
        return False
    is_seen = syntax.relations[word] == "ccomp" and syntax.lemmas[syntax.heads[word]] in _IMPLYING
    return syntax.finite(word) is None and not is_seen


def _is_reported(syntax: Syntax, word: int) -> bool:
    while syntax.relations[word] == "conj":
        word = syntax.heads[word]
    return syntax.relations[word] in ("ccomp", "acl") or bool(syntax.below(word, "parataxis"))


def _inherited(syntax: Syntax, word: int) -> Iterator[Status]:
    """What the clauses around the event's own say."""
    head, relation = syntax.heads[word], syntax.relations[word]
    for aside in syntax.below(word, "parataxis"):  # "He left, they claimed."
        if syntax.lemmas[aside] in _GOVERNORS and not syntax.below(aside, "obj", "ccomp", "xcomp"):
            yield _GOVERNORS[syntax.lemmas[aside]]
    if head == ROOT:
        return
    if relation == "conj":
        if syntax.shares_auxiliaries(word) and "but" not in syntax.forms_below(word, "cc"):
            yield from _own(syntax, head)
        elif is_condition(syntax, head):
            yield Status.CONDITIONAL
        yield from _inherited(syntax, head)
    elif not syntax.is_clause(word):
        yield from _of_noun(syntax, word, head)
    elif syntax.is_relative(word):
        # "Any firm that pays" is as unreal as the clause that it is in.
        is_present = syntax.tags[syntax.finite(word) or 0] in ("VBZ", "VBP")
        if is_present and syntax.tags[head] in ("NN", "NNS") and not _is_definite(syntax, head):
            yield from _inherited(syntax, head)
    elif syntax.finite(word) is None and relation != "ccomp":
        yield from _of_tenseless(syntax, word, head)
    else:
        yield from _of_tensed(syntax, word, head)


def _of_tensed(syntax: Syntax, word: int, head: int) -> Iterator[Status]:
    if syntax.relations[word] in ("ccomp", "csubj", "acl"):
        if governed := _governed(syntax, head):
            yield governed
        elif Status.DENIED in _own(syntax, head):
            yield Status.DENIED
        elif not vouches(syntax, head) and not any(_own(syntax, word)):
            yield Status.POSSIBLE
        yield from _inherited(syntax, head)
        return
    # "It will open when the work ends"
    is_present = syntax.tags[syntax.finite(word) or 0] in ("VBZ", "VBP")
    if is_present and syntax.forms_below(word, "mark", "advmod") & _TIME_CLAUSES:
        around = (*_own(syntax, head), *_inherited(syntax, head))
        yield from (status for status in around if status is not Status.NEGATED)


def _of_tenseless(syntax: Syntax, word: int, head: int) -> Iterator[Status]:
    lemma, relation, marker = syntax.lemmas[head], syntax.relations[word], syntax.marker(word)
    infinitive = marker.split()[-1:] == ["to"] and syntax.tags[word] != "VBG"
    complement = relation == "xcomp" or infinitive or marker in ("of", "from", "with", "about")
    ranked = syntax.forms_below(head, "amod") & _IMPLYING  # "the first ship to cross"
    if complement and (governed := _governed(syntax, head)):
        yield governed
    elif infinitive and lemma not in _IMPLYING and not ranked:
        perfect = "have" in syntax.forms_below(word, "aux")
        yield Status.ALLEGED if perfect or lemma in ("say", "report") else Status.PLANNED
    if complement or (relation == "advcl" and not marker):
        yield from _own(syntax, head)
        yield from _inherited(syntax, head)


def _of_noun(syntax: Syntax, word: int, head: int) -> Iterator[Status]:
    """ "The attack" took place whatever is said of it; "an attack" only if its clause did."""
    lemma, relation = syntax.lemmas[head], syntax.relations[word]
    is_topic = relation in ("obl", "nmod") and syntax.marker(word) in ("of", "with", "for")
    is_object = is_governed(syntax, word) and lemma not in _OF_CLAUSES_ONLY
    if (is_topic or is_object) and (governed := _governed(syntax, head)):
        yield governed
    if lemma == "call" and syntax.marker(word) == "for":
        yield Status.PLANNED
    for clause in syntax.below(word, "acl"):  # "the vote planned for May"
        if is_planning(syntax, clause):
            yield Status.PLANNED
    takes_place = lemma in ("take", "happen", "occur", "hold", "begin", "start", "go")
    if relation in ("nsubj", "obj", "obl", "nmod") and (
        takes_place or not _is_definite(syntax, word)
    ):
        yield from _own(syntax, head)
        yield from _inherited(syntax, head)


def _is_definite(syntax: Syntax, noun: int) -> bool:
    has_owner = any(syntax.sentence.deprels[word] == "nmod:poss" for word in syntax.children[noun])
    return has_owner or bool(syntax.forms_below(noun, "det") & {"the", "this", "that", "these"})
