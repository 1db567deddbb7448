"""Whether a sentence states that its event happened."""

from collections import defaultdict
from collections.abc import Iterator

from tlink.document.model import ROOT, Status
from tlink.english import lexicon
from tlink.english.lexicon import GOVERNORS, IMPLYING, MODIFIERS, REPORTING
from tlink.english.syntax import Syntax

_MODIFYING = frozenset({"aux", "advmod", "mark", "case", "det", "amod", "cc", "discourse"})
_NOBODY = frozenset({"nobody", "nothing", "none", "neither"})
_UNCONFIRMED = frozenset({"unconfirmed", "unverified"})
_CUES = frozenset({*MODIFIERS, *_NOBODY, *_UNCONFIRMED, "would", "'d"})
_UNREAL = frozenset({"may", "might", "will", "'ll", "shall", "should", "must"})
_TAKING_BACK = frozenset(verb for verb, *_ in lexicon.TAKING_BACK)
_RANKS = {status: rank for rank, status in enumerate(Status)}


class Statuses:
    """The status of each event of a sentence, from its own clause and from those around it."""

    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._own: defaultdict[int, set[Status]] = defaultdict(set)
        self._denied_subjects: set[int] = set()
        self._known: dict[int, Status] = {}
        for word, form in enumerate(syntax.forms):
            if form in _CUES and syntax.heads[word] != ROOT:
                self._note_cue(word, form)
        for clause in syntax.clauses:
            self._note_clause(clause)

    def of(self, event: int) -> Status:
        word = self._syntax.predicate(event)
        if word not in self._known:
            found = self._whole(word)
            if said := self._just_before(word):
                found.add(said)
            if self._syntax.is_question:
                found.add(Status.POSSIBLE)
            self._known[word] = min(found, key=_RANKS.__getitem__) if found else Status.FACT
        return self._known[word]

    def has_modal(self, event: int) -> bool:
        """Whether its own auxiliary, unlike "could" or "would", never tells of what took place."""
        syntax = self._syntax
        return not _UNREAL.isdisjoint(syntax.forms_below(syntax.predicate(event), "aux"))

    def vouches(self, word: int) -> bool:
        """Whether the word passes its complement on as true: "said", but not "did not say"."""
        return self._syntax.lemmas[word] in REPORTING and not self._own[word]

    def is_planning(self, word: int) -> bool:
        lemma = self._syntax.lemmas[word]
        return GOVERNORS.get(lemma) is Status.PLANNED or lemma == "set"

    def is_governed(self, noun: int) -> bool:
        """Whether the noun's verb takes back what it names: "cancelled the vote"."""
        syntax = self._syntax
        is_patient = syntax.deprels[noun] in ("obj", "nsubj:pass")
        return is_patient and self._governed(syntax.heads[noun]) is not None

    def _note_cue(self, cue: int, form: str) -> None:
        syntax = self._syntax
        head, relation = syntax.heads[cue], syntax.relations[cue]
        if form in ("would", "'d"):
            if syntax.tags[cue] == "MD":
                self._own[head].add(Status.PLANNED if self._is_said(head) else Status.CONDITIONAL)
        elif form in _UNCONFIRMED:
            self._own[syntax.heads[head]].add(Status.ALLEGED)
        elif form in _NOBODY and relation in ("nsubj", "obj"):
            self._note_absent(cue)
        elif relation in _MODIFYING and form in MODIFIERS and self._counts(cue):
            self._own[head].add(MODIFIERS[form])
            if form in ("no", "neither", "not"):
                self._note_absent(head)

    def _note_absent(self, word: int) -> None:
        """ "No one", "no damage" and "no longer" negate their clause."""
        syntax = self._syntax
        if syntax.relations[word] in ("nsubj", "obj") or syntax.forms[word] in ("longer", "means"):
            self._own[syntax.heads[word]].add(Status.NEGATED)
        if syntax.relations[word] == "nsubj":
            self._denied_subjects.add(syntax.heads[word])

    def _note_clause(self, word: int) -> None:
        syntax = self._syntax
        head, relation = syntax.heads[word], syntax.relations[word]
        if syntax.is_condition(word):
            for clause in (word, head) if relation == "advcl" else (word,):
                self._own[clause].add(Status.CONDITIONAL)
        # An imperative, or a headline's "Council to close bridge"; but not "saw it fall".
        if syntax.tags[word] == "VB" and word not in syntax.finite:
            is_quoted = relation == "ccomp" and syntax.lemmas[head] not in IMPLYING
            if is_quoted or relation in ("root", "parataxis"):
                self._own[word].add(Status.PLANNED)
        elif syntax.lemmas[word] in ("expect", "plan") and syntax.has(word, "aux:pass"):
            self._own[word].add(Status.PLANNED)

    def _counts(self, modifier: int) -> bool:
        """Rules out "not only", "not until", "nearly a year" and "instead" without "of"."""
        syntax = self._syntax
        form, following = syntax.forms[modifier], syntax.forms[modifier + 1 : modifier + 2]
        if form in ("almost", "nearly"):
            return syntax.tags[syntax.heads[modifier]].startswith("VB")
        if form == "instead":
            return following == ["of"]
        if form in ("not", "n't") and self.is_only_delayed(syntax.heads[modifier]):
            return False
        return form != "not" or lexicon.NOT_NEGATING.isdisjoint(following)

    def is_only_delayed(self, verb: int) -> bool:
        """Whether this is "sail" in "did not sail until May", which says that it sailed then."""
        syntax = self._syntax
        markers = (syntax.markers[child] for child in syntax.below(verb, "obl", "advcl", "advmod"))
        is_negated = not {"not", "n't"}.isdisjoint(syntax.forms_below(verb, "advmod"))
        return is_negated and any(marker in ("until", "till") for marker in markers)

    def _is_said(self, word: int) -> bool:
        syntax = self._syntax
        while syntax.relations[word] == "conj":
            word = syntax.heads[word]
        return syntax.relations[word] in ("ccomp", "acl") or syntax.has(word, "parataxis")

    def _just_before(self, word: int) -> Status | None:
        """What the preceding words say, which holds even where the tree is wrong."""
        forms, last = self._syntax.forms, word - 1
        while last >= 0 and forms[last] in ("be", "been", "have", "being"):
            last -= 1
        if last < 0:
            return None
        if forms[last] == "to" and not forms[word].endswith("ing"):
            return Status.PLANNED if last and forms[last - 1] in lexicon.BEFORE_A_PLAN else None
        is_modal = forms[last] in lexicon.BEFORE_A_VERB and self._syntax.tags[last] in ("MD", "RB")
        return MODIFIERS[forms[last]] if is_modal and not self.is_only_delayed(word) else None

    def _governed(self, word: int) -> Status | None:
        """What the word says of its complement."""
        lemma = self._syntax.lemmas[word]
        if lemma in _TAKING_BACK and (
            (lemma, *self._syntax.forms_below(word, "compound")) in lexicon.TAKING_BACK
        ):
            return Status.NEGATED
        if lemma == "true" and Status.NEGATED in self._own[word]:
            return Status.DENIED
        return GOVERNORS.get(lemma)

    def _whole(self, word: int) -> set[Status]:
        return {*self._own[word], *self._inherited(word)}

    def _inherited(self, word: int) -> Iterator[Status]:
        """What the clauses around the event's own say."""
        syntax = self._syntax
        head, relation = syntax.heads[word], syntax.relations[word]
        for aside in syntax.below(word, "parataxis"):  # "He left, they claimed."
            if syntax.lemmas[aside] in GOVERNORS and syntax.is_attribution(aside):
                yield GOVERNORS[syntax.lemmas[aside]]
        if head == ROOT:
            return
        if relation == "conj":
            yield from self._of_conjunct(word, head)
        elif word not in syntax.clauses:
            yield from self._of_noun(word, head)
        elif syntax.is_relative(word):
            # "Any firm that pays" is as unreal as the clause that it is in.
            is_generic = syntax.tags[head] in ("NN", "NNS") and not syntax.is_definite(head)
            if is_generic and syntax.tense(word) == "present":
                yield from self._inherited(head)
        elif relation == "ccomp" or (word in syntax.finite and not self._is_participle(word)):
            yield from self._of_tensed(word, head)
        else:
            yield from self._of_tenseless(word, head)

    def _is_participle(self, word: int) -> bool:
        """In "the treaty, signed in May", the verb only looks like a past tense."""
        return self._syntax.relations[word] == "acl" and word not in self._syntax.with_subject

    def _of_conjunct(self, word: int, first: int) -> Iterator[Status]:
        syntax = self._syntax
        if syntax.shares_auxiliaries(word) and "but" not in syntax.forms_below(word, "cc"):
            yield from self._own[first]
        elif first in self._denied_subjects and word not in syntax.with_subject:
            yield Status.NEGATED
        elif syntax.is_condition(first):
            yield Status.CONDITIONAL
        yield from self._inherited(first)

    def _of_tensed(self, word: int, head: int) -> Iterator[Status]:
        syntax = self._syntax
        if syntax.relations[word] in ("ccomp", "csubj", "acl"):
            if governed := self._governed(head):
                yield governed
            elif Status.DENIED in self._own[head]:
                yield Status.DENIED
            elif not self.vouches(head) and not self._own[word]:
                yield Status.POSSIBLE
            yield from self._inherited(head)
        # "It will open when the work ends"
        elif syntax.tense(word) == "present" and (
            syntax.forms_below(word, "mark", "advmod") & lexicon.TIME_CLAUSES
        ):
            yield from self._whole(head) - {Status.NEGATED}

    def _of_tenseless(self, word: int, head: int) -> Iterator[Status]:
        syntax = self._syntax
        lemma, relation, marker = syntax.lemmas[head], syntax.relations[word], syntax.markers[word]
        infinitive = marker.split()[-1:] == ["to"] and syntax.tags[word] != "VBG"
        complement = relation == "xcomp" or infinitive or marker in ("of", "from", "with", "about")
        adverbs = syntax.forms_below(word, "advmod") & {"only"}
        if complement and (governed := self._governed(head)):
            yield governed
        # "Managed to cross", "the first ship to cross" and "only to cross" did cross.
        elif infinitive and IMPLYING.isdisjoint(
            {lemma, *syntax.forms_below(head, "amod"), *adverbs}
        ):
            is_hearsay = "have" in syntax.forms_below(word, "aux") or lemma in ("say", "report")
            yield Status.ALLEGED if is_hearsay else Status.PLANNED
        is_done = "having" in syntax.forms_below(word, "aux")  # "did not stay, having paid"
        if complement or (relation == "advcl" and not marker and not is_done):
            yield from self._whole(head)
        elif "by" in (marker, syntax.markers[head]):  # "alleges it was harmed by banks dealing"
            yield from self._whole(head) & {Status.ALLEGED, Status.DENIED}

    def _of_noun(self, word: int, head: int) -> Iterator[Status]:
        """ "The attack" took place whatever is said of it; "an attack" only if its clause did."""
        syntax = self._syntax
        lemma, relation, marker = syntax.lemmas[head], syntax.relations[word], syntax.markers[word]
        is_object = self.is_governed(word) and lemma not in lexicon.OF_CLAUSES_ONLY
        if (is_object or marker in ("of", "with", "for")) and (governed := self._governed(head)):
            yield governed
        if (lemma, marker) == ("call", "for") or any(
            map(self.is_planning, syntax.below(word, "acl"))
        ):
            yield Status.PLANNED
        if relation in ("nsubj", "obj", "obl", "nmod") and (
            lemma in lexicon.TAKING_PLACE or not syntax.is_definite(word)
        ):
            yield from self._whole(head)
