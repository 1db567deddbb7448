"""Questions about a sentence's dependency tree."""

from tlink.document import Sentence
from tlink.document.model import ROOT
from tlink.english.lexicon import GOVERNORS, REPORTING
from tlink.english.signals import Tense, tense_of
from tlink.runtime.memo import remembered

SUBJECTS = ("nsubj", "csubj", "expl")
_VERB_TAGS = frozenset({"VB", "VBD", "VBG", "VBN", "VBP", "VBZ"})
_FINITE_TAGS = frozenset({"VBD", "VBZ", "VBP", "MD"})
_STRUCTURAL = frozenset({"case", "mark", "fixed", "aux", "cop", "xcomp", *SUBJECTS})
_HEADING_NO_CLAUSE = frozenset({"amod", "aux", "case", "cop", "fixed", "mark"})


@remembered
def _without_subtype(deprel: str) -> str:
    return deprel.partition(":")[0]


class Syntax:
    """A parsed sentence, whose words are named by their indices.

    `relations` have no subtypes. `markers` holds the preposition or conjunction that introduces
    each word, such as "on" or "prior to". `finite` maps each clause that has a tense to the word
    that carries it. `clauses` and `with_subject` are the words that head those.
    """

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.heads, self.tags, self.deprels = sentence.heads, sentence.xpos, sentence.deprels
        self.forms = [word.lower().replace("’", "'") for word in sentence.words]
        self.lemmas = sentence.lemmas
        self.relations = list(map(_without_subtype, sentence.deprels))
        self.is_question = "?" in self.forms[-2:]
        self.children: list[list[int]] = [[] for _ in sentence.words]
        self.markers = [""] * len(sentence.words)
        self.finite: dict[int, int] = {}
        self.clauses: set[int] = set()
        self.with_subject: set[int] = set()
        relations, children, tags = self.relations, self.children, self.tags
        for word, head in enumerate(sentence.heads):
            if head == ROOT:
                relations[word] = "root"
            else:
                children[head].append(word)
            if relations[word] in _STRUCTURAL or tags[word] in _VERB_TAGS:
                self._note(word, head, relations[word], tags[word])

    def _note(self, word: int, head: int, relation: str, tag: str) -> None:
        if relation in ("case", "mark"):
            marker, form = self.markers[head], self.forms[word]
            self.markers[head] = f"{marker} {form}" if marker else form
        elif relation == "fixed" and self.relations[head] in ("case", "mark"):
            self.markers[self.heads[head]] += f" {self.forms[word]}"
        elif relation in SUBJECTS:
            self.with_subject.add(head)
            self.clauses.add(head)
        elif relation in ("aux", "cop"):
            self.clauses.add(head)
            if tag in _FINITE_TAGS:
                self.finite.setdefault(head, word)
        if relation == "xcomp" or (tag in _VERB_TAGS and relation not in _HEADING_NO_CLAUSE):
            self.clauses.add(word)
            if tag in _FINITE_TAGS:
                self.finite.setdefault(word, word)

    def below(self, word: int, *relations: str) -> list[int]:
        """The word's dependents that have one of these relations."""
        found = []  # the rules ask this of nearly every word, and a comprehension is slower
        for child in self.children[word]:
            if self.relations[child] in relations:
                found.append(child)
        return found

    def forms_below(self, word: int, *relations: str) -> set[str]:
        return {self.forms[c] for c in self.children[word] if self.relations[c] in relations}

    def has(self, word: int, deprel: str) -> bool:
        return deprel in [self.deprels[child] for child in self.children[word]]

    def subtree(self, word: int) -> list[int]:
        words = [word]
        for each in words:
            words += self.children[each]
        return words

    def predicate(self, word: int) -> int:
        """The word that heads the clause, for an auxiliary or a copula; or else the word."""
        return self.heads[word] if self.relations[word] in ("aux", "cop") else word

    def tense(self, word: int) -> Tense | None:
        """The tense of the clause that the word heads. None for a noun or an infinitive."""
        return tense_of(self.sentence, self.finite[word]) if word in self.finite else None

    def shares_auxiliaries(self, word: int) -> bool:
        """Whether this is "leave" in "will pack and leave"."""
        is_whole = word in self.finite or word in self.with_subject
        return self.relations[word] == "conj" and not is_whole

    def is_attribution(self, word: int) -> bool:
        """Whether this is "said" in "The dam held, officials said"."""
        said = self.below(word, "ccomp")
        if self.relations[word] == "parataxis" and not said:
            lemma, complements = self.lemmas[word], self.below(word, "xcomp", "cop", "obj")
            speaks = word in self.with_subject and (lemma in REPORTING or lemma in GOVERNORS)
            return speaks and (not complements or lemma == "tell")
        return bool(said) and said[0] < word

    def is_condition(self, word: int) -> bool:
        marker = self.markers[word]
        if marker in ("if", "unless", "even if", "in case", "as long as", "provided that"):
            return True
        verb = self.finite.get(word, word)
        if self.relations[word] != "advcl" or self.forms[verb] not in ("had", "should", "were"):
            return False
        return any(verb < subject for subject in self.below(word, "nsubj"))  # "Had it rained"

    def is_definite(self, noun: int) -> bool:
        determiners = self.forms_below(noun, "det")
        return bool(determiners & {"the", "this", "that", "these"}) or self.has(noun, "nmod:poss")

    def is_relative(self, word: int) -> bool:
        return self.deprels[word].endswith(":relcl")
