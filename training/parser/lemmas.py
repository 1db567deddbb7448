"""Learn the lemmatizer's table of endings."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from os.path import commonprefix

from tlink.document import Sentence
from tlink.parser.bundled.lemmas import LemmaTable, normal_form

Edit = tuple[int, str]
KEEP: Edit = (0, "")


def learn_lemmas(sentences: Iterable[Sentence]) -> LemmaTable:
    lemmas: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for word, xpos, lemma in zip(sentence.words, sentence.xpos, sentence.lemmas, strict=True):
            if lemma != "_":
                lemmas[xpos, normal_form(word, xpos)][lemma] += 1
    edits: dict[str, dict[str, Edit]] = defaultdict(dict)
    for (xpos, form), counts in lemmas.items():
        lemma, seen = counts.most_common(1)[0]
        shared = len(commonprefix([form, lemma]))  # noqa: RUF071 - words, not paths
        edit = (len(form) - shared, lemma[shared:])
        inflected = xpos in ("NNS", "NNPS", "JJR", "JJS") or xpos.startswith("VB")
        # The treebanks correct typos in their lemmas; one sighting is not enough to copy that.
        edits[xpos]["^" + form] = edit if inflected or seen > 2 else KEEP
    return {xpos: _rules(words, "", KEEP) for xpos, words in edits.items()}


def _rules(words: dict[str, Edit], ending: str, inherited: Edit) -> dict[str, Edit]:
    """Rules for the words that share an ending, where they differ from a shorter ending's."""
    edit, votes = Counter(words.values()).most_common(1)[0]
    whole = ending.startswith("^")
    general = votes >= 2 and ending and edit[0] <= len(ending)
    rules = {ending: edit} if edit != inherited and (whole or general) else {}
    inherited = rules.get(ending, inherited)
    if whole or set(words.values()) == {inherited}:
        return rules
    groups: dict[str, dict[str, Edit]] = defaultdict(dict)
    for word, own in words.items():
        groups[word[-len(ending) - 1 :]][word] = own
    for longer, members in groups.items():
        rules |= _rules(members, longer, inherited)
    return rules
