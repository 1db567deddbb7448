"""Who did what: the words of a sentence that tell one event."""

from collections.abc import Collection, Iterator

from tlink.chronology.status import Statuses
from tlink.document.model import ROOT
from tlink.document.pairs import lineage
from tlink.english.syntax import SUBJECTS, Syntax

MAX_WORDS = 26

_ASIDES = frozenset("root parataxis discourse vocative list dep reparandum punct".split())
_SOMETIMES_ASIDES = frozenset({"advmod", "conj", "advcl", "acl", "appos"})
_OPTIONAL = frozenset({"obl", "nmod", "acl", "advcl", "appos", "conj"})
# A noun that is a predicate has these for its clause's sake, and not for its own.
_OF_THE_CLAUSE = (*SUBJECTS, "cop", "aux", "mark", "case", "advcl", "obl", "advmod", "cc")
_CONNECTIVES = frozenset({"however", "meanwhile", "moreover", "nevertheless", "lastly", "thus"})
_OPENERS = frozenset({"also", "then", "so", "yet", "therefore", "when", "where", "while", "though"})
_RELATIVE_PRONOUNS = frozenset({"who", "whom", "which", "that"})
_PRONOUNS = frozenset({"he", "she", "it", "they", "i", "we"}) | _RELATIVE_PRONOUNS
_KEPT_MARKERS = frozenset({"if", "unless", "whether", "to", "without"})


class Phrases:
    def __init__(self, syntax: Syntax, statuses: Statuses) -> None:
        self._syntax = syntax
        self._statuses = statuses
        self._by_top: dict[int, set[int]] = {}
        self._is_part = [
            self._stays(word) if relation in _SOMETIMES_ASIDES else relation not in _ASIDES
            for word, relation in enumerate(syntax.relations)
        ]
        """For each word, whether it belongs in the phrase of its head."""

    def words(self, event: int, time: Collection[int]) -> set[int]:
        """The event's clause or noun phrase, with what it needs of the clauses around it."""
        top = self._top(self._syntax.predicate(event), time)
        if top not in self._by_top:
            words = {*self._core(top), *self._context(top)}
            self._by_top[top] = words.difference(self._ties(words, top))
        return self._by_top[top] | {event}

    def surplus(self, words: set[int], needed: Collection[int]) -> set[int]:
        """What to cut from a phrase of more than MAX_WORDS: its last optional parts."""
        syntax = self._syntax
        cut: set[int] = set()
        if len(words) > MAX_WORDS:
            kept = {above for word in needed for above in lineage(syntax.heads, word)}
            parts = [syntax.subtree(word) for word in words - kept if self._is_optional(word)]
            parts.sort(key=lambda part: (max(part), -len(part)))
            while parts and len(words) - len(cut) > MAX_WORDS:
                cut |= words.intersection(parts.pop())
        return cut

    def first_twin(self, verb: int) -> int:
        """ "Shot" for either verb of "shot and killed a man". Any other verb is its own."""
        return self._syntax.heads[verb] if self._is_twin(verb) else verb

    def _top(self, word: int, time: Collection[int]) -> int:
        """A noun that has the time in its phrase stands alone. Another is told by its clause."""
        syntax = self._syntax
        while syntax.relations[word] in ("amod", "compound", "flat", "case", "advmod", "nummod"):
            word = syntax.heads[word]
        if word in syntax.clauses:
            return self.first_twin(word)
        has_time = time and not set(time).isdisjoint(self._core(word))
        if has_time and not self._statuses.is_governed(word):
            return word
        clause = next((up for up in lineage(syntax.heads, word) if up in syntax.clauses), word)
        return clause if word in self._core(clause) else word

    def _core(self, word: int, without: Collection[int] = ()) -> list[int]:
        """The word's subtree, less asides and the clauses that tell other events."""
        children, is_part, words = self._syntax.children, self._is_part, [word]
        for each in words:
            for child in children[each]:
                if is_part[child] and child not in without:
                    words.append(child)
        return words

    def _stays(self, word: int) -> bool:
        syntax = self._syntax
        head, relation = syntax.heads[word], syntax.relations[word]
        if relation == "advmod":
            return syntax.forms[word] not in _CONNECTIVES
        if relation == "conj":
            return not {word, head} <= syntax.clauses or self._is_twin(word)
        if relation == "advcl":
            is_tail = word > head and word not in syntax.finite
            return syntax.is_condition(word) or (is_tail and not self._is_set_off(word))
        is_name = relation == "appos" and syntax.tags[word] == "NNP" != syntax.tags[head]
        return is_name or not self._is_set_off(word)

    def _is_twin(self, verb: int) -> bool:
        """Whether this is "killed" in "shot and killed a man", where the two share what follows."""
        syntax = self._syntax
        is_joined = syntax.relations[verb] == "conj" and syntax.heads[verb] == verb - 2
        return (
            is_joined
            and syntax.forms[verb - 1] in ("and", "or")
            and verb not in syntax.with_subject
        )

    def _is_set_off(self, word: int) -> bool:
        first = min(self._syntax.subtree(word))
        edge = self._syntax.forms[max(first - 1, 0) : first + 1]
        return not {",", "(", "—", "–", "--"}.isdisjoint(edge)

    def _context(self, word: int) -> list[int]:
        """The subject that a clause leaves unsaid, and the words that govern it."""
        syntax = self._syntax
        head, relation = syntax.heads[word], syntax.relations[word]
        if head == ROOT or word not in syntax.clauses:
            return []
        if relation == "conj":
            return list(self._shared(word, head))
        if relation == "acl":
            if self._statuses.is_governed(head) and not syntax.is_relative(word):
                return self._core(syntax.heads[head]) + self._context(syntax.heads[head])
            if self._stands_alone(word):
                return []
            later = [child for child in syntax.children[head] if child > word]
            return self._core(head, later + syntax.below(head, "acl", *_OF_THE_CLAUSE))
        if not self._needs_governor(word, head):
            return []
        is_quoted = relation == "ccomp" and word < head
        others = syntax.below(head, "ccomp", "advcl", "obl") if is_quoted else []
        return self._core(head, [word, *others]) + self._context(head)

    def _shared(self, word: int, first: int) -> Iterator[int]:
        """What "left" takes from "packed" in "they had packed and left"."""
        syntax = self._syntax
        if word not in syntax.with_subject:
            for subject in syntax.below(first, *SUBJECTS):
                yield from self._core(subject)
        if syntax.shares_auxiliaries(word):
            if not syntax.below(word, "aux"):
                yield from syntax.below(first, "aux", "cop")
                if "but" not in syntax.forms_below(word, "cc"):
                    adverbs = syntax.below(first, "advmod")
                    yield from (w for w in adverbs if syntax.forms[w] in ("not", "n't", "never"))
            if not syntax.below(word, "mark"):
                yield from syntax.below(first, "mark")
        if word not in syntax.with_subject or syntax.relations[first] == "ccomp":
            yield from self._context(first)

    def _stands_alone(self, clause: int) -> bool:
        """Whether a clause that depends on a noun is whole without it: "where the ship sank"."""
        syntax = self._syntax
        if clause not in syntax.with_subject:
            return False
        if syntax.is_relative(clause):
            return bool(syntax.forms_below(clause, "advmod") & {"when", "where"})
        return self._statuses.vouches(syntax.heads[clause])

    def _needs_governor(self, word: int, head: int) -> bool:
        syntax = self._syntax
        if word not in syntax.with_subject or syntax.is_condition(word):
            return True
        if syntax.relations[word] == "parataxis":
            return syntax.is_attribution(word)
        if syntax.relations[word] in ("ccomp", "csubj") and not self._statuses.vouches(head):
            return True
        # The clause above usually names whom a pronoun means.
        return bool(syntax.forms_below(word, *SUBJECTS) & _PRONOUNS)

    def _ties(self, words: set[int], top: int) -> Iterator[int]:
        """The words that join the phrase to the rest of its sentence."""
        syntax = self._syntax
        spine = [word for word in lineage(syntax.heads, top) if word in words]
        for child in syntax.below(spine[-1], "mark", "case", "advmod"):
            if self._is_tie(child, spine[-1]):
                yield from syntax.subtree(child)
        for word in spine:
            if word == spine[-1] or syntax.heads[word] not in words:
                yield from syntax.below(word, "cc")
        # "The dam, which opened" is told as "The dam opened".
        for clause in syntax.below(spine[-1], "acl"):
            subjects = syntax.below(clause, "nsubj")
            yield from (word for word in subjects if syntax.forms[word] in _RELATIVE_PRONOUNS)

    def _is_tie(self, word: int, head: int) -> bool:
        syntax = self._syntax
        form, relation = syntax.forms[word], syntax.relations[word]
        if relation == "advmod":
            return form in _OPENERS and word < head
        if relation == "case":  # it stays in "was in Rome" and in "two days after the vote"
            parts = (child for child in syntax.children[head] if self._is_part[child])
            before = {syntax.relations[part] for part in parts if part < word}
            if syntax.has(head, "cop") or before - {"cc", "mark", "case"}:
                return False
        return form not in _KEPT_MARKERS

    def _is_optional(self, word: int) -> bool:
        syntax = self._syntax
        if syntax.relations[word] not in _OPTIONAL or syntax.deprels[word] == "nmod:poss":
            return False
        return syntax.markers[word] not in ("of", "if", "unless")
