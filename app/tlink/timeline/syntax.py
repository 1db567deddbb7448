"""Questions about a sentence's dependency tree."""

from collections.abc import Iterator

from tlink.document import Sentence
from tlink.document.model import ROOT

SUBJECTS = ("nsubj", "csubj", "expl")
RELATIVE_PRONOUNS = frozenset({"who", "whom", "which", "that"})
_FINITE_TAGS = frozenset({"VBD", "VBZ", "VBP", "MD"})


class Syntax:
    """A parsed sentence, whose words are named by their indices."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.heads = sentence.heads
        self.tags = sentence.xpos
        self.forms = [word.lower().replace("’", "'") for word in sentence.words]
        self.lemmas = [lemma.lower() for lemma in sentence.lemmas]
        self.relations = [deprel.partition(":")[0] for deprel in sentence.deprels]
        self.is_question = "?" in self.forms[-2:]
        self.children: list[list[int]] = [[] for _ in sentence.words]
        for word, head in enumerate(sentence.heads):
            if head == ROOT:
                self.relations[word] = "root"
            else:
                self.children[head].append(word)

    def below(self, word: int, *relations: str) -> list[int]:
        """The word's dependents that have one of these relations, whatever the subtype."""
        return [child for child in self.children[word] if self.relations[child] in relations]

    def forms_below(self, word: int, *relations: str) -> set[str]:
        return {self.forms[child] for child in self.below(word, *relations)}

    def subtree(self, word: int) -> Iterator[int]:
        yield word
        for child in self.children[word]:
            yield from self.subtree(child)

    def ancestors(self, word: int) -> Iterator[int]:
        while (word := self.heads[word]) != ROOT:
            yield word

    def marker(self, word: int) -> str:
        """The preposition or conjunction that introduces the word, such as "on" or "prior to"."""
        markers = self.below(word, "case", "mark")
        words = sorted(w for marker in markers for w in (marker, *self.below(marker, "fixed")))
        return " ".join(self.forms[w] for w in words)

    def predicate(self, word: int) -> int:
        """The word that heads the clause, for an auxiliary or a copula; or else the word."""
        return self.heads[word] if self.relations[word] in ("aux", "cop") else word

    def is_clause(self, word: int) -> bool:
        if self.tags[word].startswith("VB") and self.relations[word] not in ("amod", "case"):
            return True
        return self.relations[word] == "xcomp" or bool(self.below(word, "cop", *SUBJECTS))

    def has_subject(self, word: int) -> bool:
        return bool(self.below(word, *SUBJECTS))

    def finite(self, word: int) -> int | None:
        """The word that carries the clause's tense."""
        verbs = (*self.below(word, "aux", "cop"), word)
        return next((verb for verb in verbs if self.tags[verb] in _FINITE_TAGS), None)

    def shares_auxiliaries(self, word: int) -> bool:
        """Whether this is "leave" in "will pack and leave"."""
        return (
            self.relations[word] == "conj"
            and self.finite(word) is None
            and not self.has_subject(word)
        )

    def is_attribution(self, word: int) -> bool:
        """Whether this is "said" in "The dam held, officials said"."""
        said = self.below(word, "ccomp")
        if self.relations[word] == "parataxis" and not said:
            complements = self.below(word, "xcomp", "cop", "obj")
            return self.has_subject(word) and (not complements or self.lemmas[word] == "tell")
        return bool(said) and said[0] < word

    def is_relative(self, word: int) -> bool:
        return self.sentence.deprels[word].endswith(":relcl")
