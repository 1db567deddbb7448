"""What a sentence's function words say about its content words: tense, mood and markers.

The classifier hashes these into its models. Raise `Kernel.version` if they change.
"""

from typing import NamedTuple

from tlink.document import Sentence
from tlink.document.model import ROOT
from tlink.english.function_words import FunctionWords
from tlink.english.lexicon import NEGATIONS
from tlink.english.signals import tense_of

_MARKING_ADVERBS = frozenset(
    "when then later earlier already previously still yet again ago once soon".split()
)
_FORMS = {
    "VB": "infinitive",
    "VBG": "gerund",
    "VBN": "participle",
    "NN": "noun",
    "NNS": "noun",
    "NNP": "noun",
    "NNPS": "noun",
}
FINITE = frozenset({"past", "present", "future", "would", "modal", "perfect", "pluperfect"})


class Clause(NamedTuple):
    """One content word.

    `form` is its tense or, without one, its kind ("noun", "infinitive"). `tense` is its own or that
    of the nearest tensed word above it. `marker` is its preposition or conjunction.
    """

    auxiliaries: str
    form: str
    tense: str
    marker: str
    adverb: str


class Clauses(dict[int, Clause]):
    """The `Clause` of each word of a parsed sentence, worked out when it is first asked for."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self._functions = FunctionWords(sentence)

    def __missing__(self, word: int) -> Clause:
        sentence, functions = self.sentence, self._functions
        auxiliaries, markers = functions.auxiliaries[word], functions.markers[word]
        marker, adverb = markers[0] if markers else "", ""
        for text in functions.adverbs[word]:
            if text in NEGATIONS or text in _MARKING_ADVERBS:
                adverb = "not" if text in NEGATIONS else text
        form = self._form(word, auxiliaries)
        chain = " ".join([sentence.words[below].lower() for below in auxiliaries])
        # Stored before the head is asked, so that a caller's cyclic "tree" ends here.
        clause = self[word] = Clause(chain, form, form if form in FINITE else "", marker, adverb)
        if not clause.tense and sentence.heads[word] != ROOT:
            above = self[sentence.heads[word]]
            if sentence.deprels[word] == "conj" and form != "noun" and above.form in FINITE:
                form = above.form
            clause = self[word] = Clause(chain, form, above.tense, marker, adverb)
        return clause

    def _form(self, word: int, auxiliaries: list[int]) -> str:
        sentence = self.sentence
        first = auxiliaries[0] if auxiliaries else word
        form = tense_of(sentence, first) or _FORMS.get(sentence.xpos[first], "other")
        if auxiliaries and sentence.lemmas[first] == "have" and form in FINITE:
            return "pluperfect" if form == "past" else "perfect"
        return form
