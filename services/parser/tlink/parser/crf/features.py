"""What the CRF knows of a word: its form, its neighbours and its place in the tree.

The encoder's own events and vectors are left out, since they have learned one corpus's labels.
Saved taggers hold these strings, so a feature may be added but never respelled.
"""

import re
from functools import lru_cache

from tlink.document import Sentence
from tlink.document.model import ROOT

_CALENDAR = {
    word: group
    for group, words in {
        "month": """january february march april may june july august september october november
            december jan. feb. aug. sept. oct. nov. dec.""",
        "weekday": "monday tuesday wednesday thursday friday saturday sunday",
        "unit": "second minute hour day week weekend month quarter year decade century period",
        "part": "morning noon afternoon evening night midnight spring summer autumn fall winter",
        "day": "today yesterday tomorrow tonight now",
    }.items()
    for word in words.split()
}
_FUNCTION_WORDS = {"aux", "aux:pass", "cop", "mark", "case", "det", "compound:prt", "nmod:poss"}


def word_features(sentence: Sentence) -> list[list[str]]:
    """The names of the features that hold for each word of a parsed sentence."""
    edge = ["", ""]
    words = [*(word.lower() for word in sentence.words), *edge]
    lemmas = [*(lemma.lower() for lemma in sentence.lemmas), *edge]
    tags, deprels = [*sentence.xpos, *edge], [*sentence.deprels, *edge]
    kinds = [_CALENDAR.get(lemma, tag) for lemma, tag in zip(lemmas, tags, strict=True)]
    rows = []
    for index, head in enumerate(sentence.heads):
        word, lemma, tag, deprel = words[index], lemmas[index], tags[index], deprels[index]
        pos = tag[:2]
        rows.append(
            [
                f"word={word}",
                f"lemma={lemma}",
                f"lemma,pos={lemma} {pos}",
                f"lemma,deprel={lemma} {deprel}",
                f"stem={word[:5]}",
                f"ending={lemma[-3:]} {pos}",
                f"shape={_shape(sentence.words[index])}",
                f"pos={pos}",
                f"kind={kinds[index]}",
                f"deprel={deprel} {tag}",
                f"head={lemmas[head]} {deprel} {pos}",
                f"head.kind={kinds[head]} {deprel} {kinds[index]}",
                f"head.deprel={deprels[head]} {deprel} {pos}",
                f"word-1={words[index - 1]} {pos}",
                f"word+1={words[index + 1]} {pos}",
                f"word-2={words[index - 2]}",
                f"word+2={words[index + 2]}",
                f"kind-1={kinds[index - 1]} {kinds[index]}",
                f"kind+1={kinds[index]} {kinds[index + 1]}",
            ]
        )
    for index, head in enumerate(sentence.heads):
        if head != ROOT and (deprel := deprels[index]) != "punct":
            child = lemmas[index] if deprel in _FUNCTION_WORDS else kinds[index]
            rows[head].append(f"child={deprel} {child} {tags[head][:2]}")
            rows[head].append(f"lemma,child={lemmas[head]} {deprel}")
    return rows


@lru_cache(maxsize=2**14)
def _shape(word: str) -> str:
    """Such as "Xx" for "March" and "dddd" for "1994"."""
    letters = re.sub(r"[A-Z]+", "X", re.sub(r"[a-z]+", "x", word))
    return re.sub(r"\d", "d", letters)[:8]
