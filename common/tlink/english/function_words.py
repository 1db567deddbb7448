"""The auxiliaries, prepositions and adverbs that depend on each word of a parsed sentence."""

from collections import defaultdict

from tlink.document import Sentence
from tlink.english.signals import Tense, tense_of

_AUXILIARIES = frozenset({"aux", "aux:pass", "cop"})
_MARKERS = frozenset({"mark", "case"})


class FunctionWords:
    """A sentence's function words, by their heads.

    Each table gives a word's dependents of one kind, in the order of the text.

    `auxiliaries` holds their indices, and includes a copula. `markers` (prepositions and
    conjunctions) and `adverbs` hold the words themselves, in lower case.
    """

    def __init__(self, sentence: Sentence) -> None:
        self._sentence = sentence
        self.auxiliaries: defaultdict[int, list[int]] = defaultdict(list)
        self.markers: defaultdict[int, list[str]] = defaultdict(list)
        self.adverbs: defaultdict[int, list[str]] = defaultdict(list)
        for word, deprel in enumerate(sentence.deprels):
            if deprel in _AUXILIARIES:
                self.auxiliaries[sentence.heads[word]].append(word)
            elif deprel in _MARKERS:
                self.markers[sentence.heads[word]].append(sentence.words[word].lower())
            elif deprel == "advmod":
                self.adverbs[sentence.heads[word]].append(sentence.words[word].lower())

    def tense(self, word: int) -> Tense | None:
        """The tense of the word's first auxiliary that has one, or else its own."""
        for verb in (*self.auxiliaries[word], word):
            if tense := tense_of(self._sentence, verb):
                return tense
        return None

    def has_marker(self, word: int, *markers: str) -> bool:
        """Whether one of these prepositions or conjunctions introduces the word."""
        return any(marker in markers for marker in self.markers[word])
