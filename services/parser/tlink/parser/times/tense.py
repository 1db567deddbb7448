"""Which way a time lies, from the words around it and the tense of its clause."""

import re

from tlink.document import Sentence
from tlink.document.model import ROOT
from tlink.document.pairs import lineage
from tlink.english.function_words import FunctionWords
from tlink.parser.times.periods import Direction

_LOOKING_AHEAD = frozenset(
    """due schedule expect plan slate upcoming deadline payable effective postpone delay reschedule
    adjourn forecast hope intend propose likely delivery promise pledge""".split()
)
# These look ahead only with "for", "to" or "until": "was set for Friday", "gave them until May".
_APPOINTING = _LOOKING_AHEAD | {"set", "call", "book", "give", "extend", "move", "push", "remand"}
# What these govern comes later: "agreed to leave", unlike "managed to leave".
_PROMISING = _LOOKING_AHEAD | frozenset(
    """agree vow want aim decide offer threaten order ask be set go need have
    prepare summon subpoena invite urge warn predict tell require request commit like""".split()
)
_REPORTING = frozenset("say tell announce report add".split())
# In the present tense these tell of what is over: nobody plans to die, or to be accused.
_UNPLANNED = frozenset("die kill crash win beat lose admit deny allege accuse compare".split())
# A headline's present tense is past, but for the verbs of a timetable.
_TIMETABLED = frozenset(
    """be open reopen close begin start kick resume continue return end expire come go arrive meet
    play face host visit take run launch premiere air move perform""".split()
)
_COMPARISON = re.compile(r"\b(?:than|(?:up|down) .*from .*) (?:in|on)$")
_NOT = (["not"], ["n't"], ["n’t"], ["never"])
_ENDS = frozenset("until till by for to through before".split())


class ClauseDirections:
    """The clauses of a parsed sentence, as far as they point to the past or the future."""

    def __init__(self, sentence: Sentence) -> None:
        self._sentence = sentence
        functions = FunctionWords(sentence)
        self._auxiliaries, self._markers = functions.auxiliaries, functions.markers
        self._tense, self._has_marker = functions.tense, functions.has_marker

    def direction(self, words: range, head: int) -> tuple[Direction, bool]:
        """Where the time with these words and this head word lies, and whether that is certain."""
        sentence = self._sentence
        before = [word.lower() for word in sentence.words[max(words.start - 3, 0) : words.start]]
        prepositions = {*self._markers[head], *_ENDS.intersection(before[-1:])}
        if "since" in prepositions:
            return Direction.PAST, True
        lead = " ".join(sentence.words[max(words.start - 8, 0) : words.start])
        if _COMPARISON.search(lead) and "MD" not in sentence.xpos[: words.start]:
            return Direction.PAST, False
        if before[-3:-1] in (["was", "due"], ["were", "due"]) and before[-1] in ("on", "by"):
            return Direction.PAST, False
        if before[-1:] in (["due"], ["effective"], ["payable"]) or before == ["as", "soon", "as"]:
            return Direction.FUTURE, False
        if before == ["as", "early", "as"]:
            prepositions.add("by")
        above = lineage(sentence.heads, head)
        if not self._auxiliaries[head]:  # in "it is on Friday" the time heads its own clause
            del above[0]
        # "Monday's vote" is past unless it is said to lie ahead.
        if prepositions & {"'s", "’s"} and above:
            if before[-2:] == ["ahead", "of"]:
                return Direction.FUTURE, False
            if not self._owner_may_lie_ahead(above):
                return Direction.PAST, False
        return self._of_nearest_clause(head, above, prepositions)

    def _owner_may_lie_ahead(self, above: list[int]) -> bool:
        return self._has_marker(above[0], "before", "for", "until") or any(
            self._tense(word) == "future" or self._sentence.lemmas[word] in _LOOKING_AHEAD
            for word in above[:2]
        )

    def _of_nearest_clause(
        self, head: int, above: list[int], prepositions: set[str]
    ) -> tuple[Direction, bool]:
        sentence = self._sentence
        bound = bool(prepositions & _ENDS)
        own = True  # the time tells when this word happens, and not some noun on the way
        after = False
        for word in above:
            way, lemma = self._way(word), sentence.lemmas[word]
            is_present = self._tense(word) == "present"
            # "Scheduled it on Monday" tells when the scheduling was done.
            done = way is Direction.PAST and own and not bound and self._tense(word) is not None
            if lemma in _LOOKING_AHEAD and not done:
                return Direction.FUTURE, own and is_present
            if prepositions & {"until", "till"} and self._had_not(word):
                return Direction.PAST, False  # "until Thursday, they had not called"
            if way is Direction.PAST and prepositions & {"for", "to", "until", "till"}:
                ends_a_range = "to" in prepositions and "from" in sentence.words[word:head]
                otherwise = Direction.PAST if ends_a_range else Direction.NEAREST
                return Direction.FUTURE if lemma in _APPOINTING else otherwise, False
            if way is Direction.PAST and "from" in prepositions and lemma in _APPOINTING:
                return Direction.NEAREST, False  # "was moved from 20 October"
            if way is Direction.PAST:
                return way, own and not bound
            if self._tense(word) == "future":
                is_topic = not own and head < word and prepositions <= {"for"}
                return Direction.FUTURE, not is_topic  # "sales for May will be published"
            if way is Direction.NEAREST and prepositions & {"until", "till", "through"}:
                return Direction.FUTURE, False  # "is closed until Monday"
            is_result = after and lemma not in _TIMETABLED  # "is ill after a fall on Monday"
            if is_present and not bound and (is_result or self._is_over(word)):
                return Direction.PAST, lemma in _UNPLANNED or lemma == "charge"
            if way is Direction.FUTURE and (own or bound):  # "opens on Friday"
                return way, own and is_present and (lemma in _TIMETABLED or word == head)
            if way is not None:
                return Direction.NEAREST, False
            own = own and sentence.deprels[word].startswith(("conj", "obl", "xcomp", "advcl"))
            after = after or self._has_marker(word, "after", "following")
        is_proposal = sentence.words[0] in ("How", "What", "Next")  # "How about Friday?"
        return Direction.FUTURE if is_proposal else Direction.NEAREST, False

    def _way(self, word: int) -> Direction | None:
        """Where the clause that the word heads looks, or None if it follows the one above."""
        sentence, auxiliaries = self._sentence, self._auxiliaries[word]
        if not auxiliaries and sentence.upos[word] not in ("VERB", "AUX"):
            return None
        tense, lemma, tag = self._tense(word), sentence.lemmas[word], sentence.xpos[word]
        is_perfect = any(sentence.lemmas[verb] == "have" for verb in auxiliaries)
        if tense == "past" and tag == "VB" and "to" in self._markers[word]:  # "was to open"
            return Direction.FUTURE
        if tense == "past" or (is_perfect and tense != "future"):
            return Direction.PAST
        if tense == "modal" and self._is_past_ability(word):
            return Direction.PAST
        if tense == "present" and (lemma in _REPORTING or (tag == "VBN" and lemma != "set")):
            return Direction.NEAREST
        return Direction.FUTURE if tense else self._way_without_tense(word)

    def _had_not(self, verb: int) -> bool:
        words = self._sentence.words
        return any(
            words[each] == "had" and words[each + 1 : each + 2] in _NOT
            for each in self._auxiliaries[verb]
        )

    def _is_over(self, verb: int) -> bool:
        """Whether a present tense tells of the past, as a headline's does: "Court frees man"."""
        sentence, lemma = self._sentence, self._sentence.lemmas[verb]
        if sentence.deprels[verb] not in ("root", "conj") or "ahead" in sentence.words:
            return False  # "if they win on Friday"
        if lemma in _UNPLANNED or sentence.words[verb] == "charged":
            return True
        # Headlines and captions speak of no "we" or "you", who would be telling of their plans.
        is_caption = "PRP" not in sentence.xpos and sentence.words[-1] != "?"
        return is_caption and not self._auxiliaries[verb] and lemma not in _TIMETABLED | _PROMISING

    def _is_past_ability(self, verb: int) -> bool:
        """ "Could not be reached" and "could be seen" are past, unlike "could be reached"."""
        words = self._sentence.words
        is_perceived = self._sentence.lemmas[verb] in ("see", "hear", "feel", "smell")
        return any(
            words[modal] == "could" and (is_perceived or words[modal + 1 : modal + 2] in _NOT)
            for modal in self._auxiliaries[verb]
        )

    def _way_without_tense(self, verb: int) -> Direction | None:
        sentence = self._sentence
        if "after" in self._markers[verb]:
            return Direction.PAST
        if sentence.deprels[verb] == "conj":
            return None
        if sentence.xpos[verb] == "VBN":
            return Direction.PAST
        governor = sentence.heads[verb]
        is_headline = {"VBD", "VBZ", "VBP"}.isdisjoint(sentence.xpos)  # "City to close road"
        is_ahead = (
            is_headline
            or "with" in self._markers[verb]
            or governor == ROOT
            or sentence.lemmas[governor] in _PROMISING
        )
        return Direction.FUTURE if sentence.xpos[verb] == "VB" and is_ahead else None
